"""Usage: compare_air.py LIBRARY TEXT

Checks that the modules in a .metallib pass LLVM 14's verifier and are the ones in a text, as LLVM
14 assembles it. Each module of the text starts with its source_filename. Prints how many there are.
"""

import difflib
import re
import struct
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

MODULE_SECTION_FIELD = 72
WRAPPER = struct.Struct("<5I")


def bitcode_modules(library: bytes) -> Iterator[bytes]:
    offset, size = struct.unpack_from("<QQ", library, MODULE_SECTION_FIELD)
    end = offset + size
    while offset < end:
        _, _, start, length, _ = WRAPPER.unpack_from(library, offset)
        padded = (start + length + 15) // 16 * 16
        yield library[offset : offset + padded]
        offset += padded


def run(command: list[str], data: bytes) -> bytes:
    return subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True).stdout


def disassemble(bitcode: bytes) -> list[str]:
    """Without the names of locals. opt refuses Apple's triple, so that line is llvm-dis's."""
    command = ["opt-14", "-mtriple=x86_64", "-discard-value-names", "-passes=verify", "-S"]
    triple = re.findall(rb"^target triple.*", run(["llvm-dis-14"], bitcode), re.MULTILINE)
    return [line.decode() for line in triple + run(command, bitcode).splitlines()]


def main() -> None:
    library, text = (Path(path).read_bytes() for path in sys.argv[1:])
    sources = re.split(rb"^(?=source_filename)", text, flags=re.MULTILINE)[1:]
    for bitcode, source in zip(bitcode_modules(library), sources, strict=True):
        expected, found = disassemble(run(["llvm-as-14"], source)), disassemble(bitcode)
        if expected != found:
            sys.exit("\n".join(difflib.unified_diff(expected, found, lineterm="")))
    print(f"{len(sources)} modules agree")


if __name__ == "__main__":
    main()
