"""Removes the exports of Pyodide's WebAssembly that nothing uses.

It exports some 8,500 C symbols for extension modules, of which the site loads none, and its script binds about 4,900
to variables. Every start would pay for parsing, wrapping and linking them all. No code or data is changed.
"""

import re
from collections.abc import Callable, Iterator

_HEADER_BYTES = 8
_IMPORT_SECTION, _EXPORT_SECTION = 2, 7
_WORD = re.compile(r"[\w$]+")
# Emscripten's two places for each symbol: one long `var`, and the assignments in the function that follows it.
_BINDINGS = re.compile(r"var ([\w$,]+);function assignWasmExports\(wasmExports\)\{([^{}]*)\}")


def without_unused_exports(script: bytes, wasm: bytes, loader: bytes) -> tuple[bytes, bytes]:
    """Emscripten's script and its WebAssembly, keeping the exports that either of them or the loader names."""
    sections = list(_sections(wasm))
    before, variables, assignments, after = _BINDINGS.split(script.decode())
    # A module that is linked dynamically imports the addresses of some of its own exports.
    imports = dict(sections)[_IMPORT_SECTION]
    words = set(_WORD.findall(f"{before} {after} {loader.decode()}"))

    def is_used(symbol: str) -> bool:
        return symbol in words or f"_{symbol}" in words or _sized(symbol.encode()) in imports

    kept = [each for each in assignments.split(";") if is_used(each.split('"')[-2])]
    assigned = {each.partition("=")[0] for each in kept}
    declared = [name for name in variables.split(",") if name in assigned or name in words]
    bindings = f"var {','.join(declared)};function assignWasmExports(wasmExports){{{';'.join(kept)}}}"
    trimmed = b"".join(
        bytes([kind]) + _sized(_kept_exports(content, is_used) if kind == _EXPORT_SECTION else content)
        for kind, content in sections
    )
    return (before + bindings + after).encode(), wasm[:_HEADER_BYTES] + trimmed


def _sections(wasm: bytes) -> Iterator[tuple[int, bytes]]:
    place = _HEADER_BYTES
    while place < len(wasm):
        size, start = _read_leb128(wasm, place + 1)
        yield wasm[place], wasm[start : start + size]
        place = start + size


def _kept_exports(section: bytes, is_used: Callable[[str], bool]) -> bytes:
    """The section is a count, and then for each export its name, one byte for its kind, and an index."""
    count, place = _read_leb128(section, 0)
    kept = []
    for _ in range(count):
        length, name = _read_leb128(section, place)
        _, end = _read_leb128(section, name + length + 1)
        if is_used(section[name : name + length].decode()):
            kept.append(section[place:end])
        place = end
    return _leb128(len(kept)) + b"".join(kept)


def _read_leb128(data: bytes, start: int) -> tuple[int, int]:
    """The number that starts there, and where it ends."""
    end = next(place for place in range(start, len(data)) if data[place] < 0x80) + 1
    return sum((byte & 0x7F) << 7 * index for index, byte in enumerate(data[start:end])), end


def _leb128(number: int) -> bytes:
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + _leb128(number >> 7)


def _sized(content: bytes) -> bytes:
    return _leb128(len(content)) + content
