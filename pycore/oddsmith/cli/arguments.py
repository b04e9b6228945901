"""The command line's flags and help, made from the calculators' fields."""

import re
import shlex
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Mapping, Sequence
from typing import NoReturn

from oddsmith import __version__
from oddsmith.calculators import CALCULATORS
from oddsmith.calculators.form import Calculator, Field
from oddsmith.render.numbers import printable

POSITIONAL = ("expression", "program")

_NEGATIVE = re.compile(r"-[^-]")
_MASK = "\0"  # no real argument can hold it


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"oddsmith: {printable(message.replace(_MASK, ''))}\nFor help, run: {self.prog} --help\n")


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def parse_arguments(arguments: Sequence[str]) -> Namespace:
    parser = _parser()
    # argparse would take a penalty die such as -d4 for a flag.
    masked = [
        _MASK + each if at and _NEGATIVE.match(each) and each != "-h" else each for at, each in enumerate(arguments)
    ]
    options, unknown = parser.parse_known_args(masked)
    if unknown:
        parser.prog = " ".join(filter(None, (parser.prog, options.calculator)))
        parser.error(f"not understood: {' '.join(unknown)}")
    if options.calculator is None:
        parser.exit(2, parser.format_help())
    for name, value in vars(options).items():
        if isinstance(value, list | str):
            words = [word.removeprefix(_MASK) for word in ([value] if isinstance(value, str) else value)]
            setattr(options, name, " ".join(words) if words else None)
    return options


def _parser() -> ArgumentParser:
    examples = [_command(each, each.examples[0].inputs) for each in CALCULATORS.values()]
    parser = _Parser(
        prog="oddsmith",
        description="Exact dice odds. Each calculator has its own --help.",
        epilog="examples:\n" + "\n".join(examples),
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"oddsmith {__version__}")
    commands = parser.add_subparsers(dest="calculator", metavar="CALCULATOR")
    for calculator in CALCULATORS.values():
        command = commands.add_parser(
            calculator.name,
            help=f"{calculator.title}. {calculator.summary}",
            description=calculator.summary,
            epilog="examples:\n"
            + "\n".join(dict.fromkeys(_command(calculator, each.inputs) for each in calculator.examples)),
            formatter_class=RawDescriptionHelpFormatter,
            # Or a later flag could break a script that shortens an earlier one.
            allow_abbrev=False,
        )
        for field in calculator.fields:
            _add(command, field)
        if calculator.name == "save":
            command.add_argument(
                "--contest",
                metavar="FILE",
                help="Read the contest format (- for standard input), and print only the chance.",
            )
        output = command.add_mutually_exclusive_group()
        output.add_argument("--json", action="store_true", help="Print the whole answer as JSON, with exact fractions.")
        output.add_argument("--csv", action="store_true", help="Print the chart's figures as CSV.")
    return parser


def _add(command: ArgumentParser, field: Field) -> None:
    hint = f", {field.placeholder}" if field.placeholder.startswith("such") else ""
    default = f"Default: {field.default}." if field.default and not field.required else ""
    words = " ".join(filter(None, (f"{field.label}{hint}.", field.help, default)))
    if field.name == "program":
        command.add_argument("program", metavar="FILE", help="The program's file, or - for standard input.")
    elif field.name in POSITIONAL:
        command.add_argument(field.name, nargs="*", help=f"{words} With none, reads one roll from each line of a pipe.")
    elif field.kind == "flag":
        command.add_argument(flag(field.name), action="store_const", const="yes", help=words)
    elif field.kind == "text":
        command.add_argument(flag(field.name), nargs="+", action="extend", metavar="DICE", help=words)
    else:
        command.add_argument(flag(field.name), metavar="|".join(value for value, _ in field.options) or "N", help=words)


def _command(calculator: Calculator, inputs: Mapping[str, str]) -> str:
    words = ["oddsmith", calculator.name]
    for name, value in inputs.items():
        words += ["program.txt"] if name == "program" else [value] if name in POSITIONAL else [flag(name), value]
    return "  " + shlex.join(words)
