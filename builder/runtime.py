"""The files that run Python in the browser: Pyodide with a trimmed library, and the package."""

import json
import re
from pathlib import Path
from tempfile import TemporaryDirectory

from hatchling.builders.wheel import WheelBuilder

from builder.archives import pack, unpack
from builder.cache import cached
from builder.compiler import BUILDER, PYODIDE, SURVEY, compile_archive, compiled_library, compiler_inputs
from builder.exports import without_unused_exports
from builder.imports import module_name
from builder.trim import STAND_INS, needed_modules

# The command line has no use in a browser, and its imports would swell the library.
TERMINAL_ONLY = ("oddsmith/cli/", "oddsmith/__main__.py")


def runtime_files() -> dict[str, bytes]:
    """Pyodide, by file name. The bytes change only with Pyodide's version or with what the package imports."""
    loader, stock = _script("pyodide.mjs"), (PYODIDE / "pyodide.asm.wasm").read_bytes()
    interpreter, wasm = without_unused_exports(_script("pyodide.asm.mjs"), stock, loader)
    return {
        # Many static hosts give .mjs files a type that browsers refuse to run.
        "pyodide.js": loader,
        "pyodide.asm.js": _without_opengl(interpreter),
        "pyodide.asm.wasm": wasm,
        "pyodide-lock.json": _empty_package_index(),
        "python_stdlib.zip": _trimmed_library(),
    }


def package_files() -> dict[str, bytes]:
    """The package as a zip of bytecode, to be put on `sys.path` as it is. Its module `preload` imports all of it."""
    package = _package()
    preload = "".join(f"import {module_name(path)}\n" for path in sorted(package) if path.endswith(".py"))
    return {"oddsmith.zip": _compiled("package", package | {"preload.py": preload.encode()})}


def _compiled(name: str, sources: dict[str, bytes]) -> bytes:
    archive = pack(sources)
    return cached(name, [archive, *compiler_inputs()], lambda: pack(compile_archive(archive)))


def _script(name: str) -> bytes:
    # The source maps are not shipped.
    return re.sub(rb"(?m)^//# sourceMappingURL=.*", b"", (PYODIDE / name).read_bytes())


def _without_opengl(script: bytes) -> bytes:
    """Link one function in place of OpenGL's 274, since every start compiles a wrapper for each. None is called."""
    return re.sub(rb"(?<=,)(emscripten_gl[A-Z]\w*):_\1(?=,)", rb"\1:_emscripten_glFlush", script)


def _empty_package_index() -> bytes:
    """Pyodide will not start without an index of the packages that it could download, but it may list none."""
    index = json.loads((PYODIDE / "pyodide-lock.json").read_bytes())
    return json.dumps({"info": index["info"], "packages": {}}).encode()


def _trimmed_library() -> bytes:
    library = unpack(compiled_library()) | unpack(_compiled("stand-ins", STAND_INS))
    sources = {path: source for path, source in _package().items() if path.endswith(".py")}
    survey = library.pop(SURVEY)

    def trimmed() -> bytes:
        needed = needed_modules(json.loads(survey), sources)
        return pack({path: content for path, content in library.items() if module_name(path) in needed})

    rules = [(BUILDER / name).read_bytes() for name in ("trim.py", "imports.py")]
    return cached("trimmed", [pack(sources), compiled_library(), *rules], trimmed)


def _package() -> dict[str, bytes]:
    """The wheel's files, less the command line and the metadata, which would change with every edit to the README."""
    with TemporaryDirectory() as folder:
        [wheel] = WheelBuilder(str(BUILDER.parent)).build(directory=folder, versions=["standard"])
        files = unpack(Path(wheel).read_bytes())
    return {path: files[path] for path in files if path.startswith("oddsmith/") and not path.startswith(TERMINAL_ONLY)}
