"""Compiles Python source to Pyodide's bytecode, by running pyodide-build inside Pyodide under Node."""

import json
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path
from tempfile import TemporaryDirectory

from builder.archives import pack, unpack
from builder.cache import CACHE, cached

BUILDER = Path(__file__).resolve().parent
PYODIDE = BUILDER.parent / "node_modules" / "pyodide"
STOCK_LIBRARY = PYODIDE / "python_stdlib.zip"
SURVEY = "survey.json"

ENVIRONMENT = {
    "PYTHONPATH": "/project:/packages",
    "PYTHONPYCACHEPREFIX": "/bytecode",
    # These two keep the clock and the order of sets out of the bytecode.
    "SOURCE_DATE_EPOCH": "1000000000",
    "PYTHONHASHSEED": "0",
    # Level 2 drops docstrings, which are a quarter of the download.
    "PYTHONOPTIMIZE": "2",
    # Drops the columns that tracebacks underline. Line numbers stay.
    "PYTHONNODEBUGRANGES": "1",
}


def compiler_inputs() -> list[bytes]:
    """Everything besides the source that decides what the compiler writes."""
    scripts = ["archives.py", "compile.mjs", "compile.py", "compiler.py", "imports.py"]
    paths = [PYODIDE / "package.json", *(BUILDER / name for name in scripts)]
    return [distribution("pyodide-build").version.encode(), *(path.read_bytes() for path in paths)]


def compiled_library() -> bytes:
    """The whole standard library as a zip of bytecode, with SURVEY saying what imports what."""
    return cached("library", compiler_inputs(), _compile_library)


def compile_archive(archive: bytes) -> dict[str, bytes]:
    """Return the files of a zip, with each .py replaced by a .pyc."""
    # Pyodide starts much sooner on the compiled library.
    return unpack(_run({"archive.zip": archive, "library.zip": compiled_library()})["archive.zip"])


def _compile_library() -> bytes:
    print("Compiling Python's standard library for the browser. This happens once.", file=sys.stderr)
    stock = STOCK_LIBRARY.read_bytes()
    done = _run({"archive.zip": stock, "library.zip": stock, SURVEY: b""})
    return pack(unpack(done["archive.zip"]) | {SURVEY: done[SURVEY]})


def _run(files: dict[str, bytes]) -> dict[str, bytes]:
    """Run compile.py on a folder of these files, and return them as it leaves them."""
    bytecode = CACHE / "bytecode"
    bytecode.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as job:
        for name, content in files.items():
            Path(job, name).write_bytes(content)
        mounts = {
            "/job": job,
            "/project/builder": str(BUILDER),
            "/packages": str(distribution("pyodide-build").locate_file("")),
            "/bytecode": str(bytecode),
        }
        settings = {"mounts": mounts, "env": ENVIRONMENT, "library": str(Path(job, "library.zip"))}
        subprocess.run(["node", BUILDER / "compile.mjs", json.dumps(settings)], check=True)
        return {name: Path(job, name).read_bytes() for name in files}
