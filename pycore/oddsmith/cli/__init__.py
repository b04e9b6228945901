"""The `oddsmith` command."""

import io
import os
import sys
from argparse import Namespace
from collections.abc import Mapping, Sequence

from oddsmith.calculators import CALCULATORS
from oddsmith.calculators.form import Calculator, ProgramInNotationError
from oddsmith.calculators.report import Report
from oddsmith.cli.arguments import POSITIONAL, flag, parse_arguments
from oddsmith.cli.files import read_file, read_lines
from oddsmith.cli.prompts import ask_until_answered
from oddsmith.errors import OddsmithError
from oddsmith.games.contest import solve_contest
from oddsmith.render.data import as_csv, as_json, error_json
from oddsmith.render.numbers import fixed
from oddsmith.render.text import as_text, error_text

_REFUSED = 2
_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    options = parse_arguments(sys.argv[1:] if arguments is None else arguments)
    try:
        status = _run(CALCULATORS[options.calculator], options)
        sys.stdout.flush()
    except OddsmithError as error:
        _complain(error, options)
        sys.stdout.write(error_json(error) if options.json else "")
        return _REFUSED
    except KeyboardInterrupt:
        print(file=sys.stderr)
        return _INTERRUPTED
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return status


def _run(calculator: Calculator, options: Namespace) -> int:
    inputs = {field.name: value for field in calculator.fields if (value := getattr(options, field.name)) is not None}
    if getattr(options, "contest", None) is not None:
        return _contest(options.contest, inputs, options)
    if inputs.get("expression") == "-":
        del inputs["expression"]
        return _each_line(calculator, inputs, options)
    if "program" in inputs:
        inputs["program"] = read_file(inputs["program"])
    missing = [field for field in calculator.fields if field.required and field.name not in inputs]
    if missing and sys.stdin and sys.stdin.isatty():
        inputs, report = ask_until_answered(calculator, inputs)
    elif missing and calculator.name == "dice":
        return _each_line(calculator, inputs, options)
    elif missing:
        raise OddsmithError(
            f"This is needed. Give it, as in {flag(missing[0].name)} {missing[0].default}.", field=missing[0].name
        )
    else:
        report = calculator.solve(inputs)
    _print(calculator, inputs, report, options)
    return 0


def _contest(path: str, inputs: Mapping[str, str], options: Namespace) -> int:
    if inputs or options.json or options.csv:
        raise OddsmithError(
            "It reads the whole save from its file and prints only a number. Leave out the other flags.",
            field="contest",
        )
    success = solve_contest(read_file(path))
    print(fixed(success.numerator, success.denominator, 9))
    return 0


def _each_line(calculator: Calculator, inputs: Mapping[str, str], options: Namespace) -> int:
    """Answer each line of standard input as it comes. A bad line is reported, and the rest are still answered."""
    status, answered, seed = 0, 0, calculator.values(inputs)["seed"]
    for number, line in enumerate(read_lines(), 1):
        is_blank = not line.strip() or line.lstrip().startswith("#")
        if is_blank and not options.json:  # a program waits for one reply to each line
            continue
        own = {**inputs, "expression": line}
        if seed is not None:
            own["seed"] = str(seed + answered)  # or like rolls would all fall alike
        try:
            report = calculator.solve(own)
        except OddsmithError as error:
            sys.stdout.write(error_json(error) if options.json else "")
            if not is_blank:
                _complain(error, options, f"line {number}, ")
                status = _REFUSED
        else:
            _print(calculator, own, report, options, index=answered)
            answered += 1
        sys.stdout.flush()
    if not answered and not status:
        raise OddsmithError(
            'There is no roll. Give one, as in oddsmith dice "2d6+3", or pipe some in.', field="expression"
        )
    return status


def _print(
    calculator: Calculator, inputs: Mapping[str, str], report: Report, options: Namespace, index: int | None = None
) -> None:
    """`index` counts the answers so far, when there may be many."""
    if options.json:
        text = as_json(calculator.name, calculator.values(inputs), report, indent=2 if index is None else None)
    elif options.csv:
        text = as_csv(report.sections, header=not index)
    else:
        unicode = "utf" in (sys.stdout.encoding or "").lower()
        text = "\n" * bool(index) + as_text(report, bar="█" if unicode else "#")
        text = text if unicode else text.translate({ord("×"): "x", ord("−"): "-", ord("…"): "..."})
    sys.stdout.write(text)


def _complain(error: OddsmithError, options: Namespace, opening: str = "") -> None:
    field = error.field or ""
    from_file = getattr(options, "contest", None) is not None and field != "contest"
    name = field if not field or from_file or field in POSITIONAL else flag(field)
    print(f"oddsmith: {opening}{error_text(error, name)}", file=sys.stderr)
    if isinstance(error, ProgramInNotationError):
        print("Save it in a file and run: oddsmith anydice FILE", file=sys.stderr)
