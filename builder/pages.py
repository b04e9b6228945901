"""The HTML pages, each with a true answer already in it."""

from collections.abc import Mapping
from itertools import groupby
from pathlib import Path
from urllib.parse import quote, urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from oddsmith import __version__
from oddsmith.bridge import page_answer
from oddsmith.calculators import CALCULATORS
from oddsmith.calculators.form import Calculator
from oddsmith.render.html import headline_html

SITE = Path(__file__).parent.parent / "site"
POLICY = (
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self' blob:; connect-src 'self'; "
    "style-src 'self'; img-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'"
)
# A baked sample roll must be the same in every build.
_BAKED = {"seed": "1"}
_DOORS = ("save", "dice", "shadowrun", "hits")


def pages(context: Mapping[str, object]) -> dict[str, bytes]:
    """Each page by its file name. `context` says where the other files are."""
    environment = Environment(
        loader=FileSystemLoader(SITE / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["fragment"] = lambda inputs: urlencode(inputs, quote_via=quote)

    def render(template: str, path: str, **own: object) -> tuple[str, bytes]:
        root = "../" * path.count("/") or "./"
        shared = {"root": root, "here": path, "policy": POLICY, "version": __version__, "forms": (), **context}
        return f"{path}index.html", environment.get_template(template).render(shared | own).encode()

    doors = [
        (each, each.examples[0], headline_html(each.solve(each.examples[0].inputs)))
        for each in map(CALCULATORS.__getitem__, _DOORS)
    ]
    calculators = [render(f"{each.name}.html", each.path, **_content(each)) for each in CALCULATORS.values()]
    return dict([render("home.html", "", doors=doors), *calculators])


def _content(calculator: Calculator) -> dict[str, object]:
    groups = [(group, list(fields)) for group, fields in groupby(calculator.fields, lambda field: field.group)]
    return {"calculator": calculator, "groups": groups, "answer": page_answer(calculator.solve(_BAKED), {})}
