"""lit's format for the Metal libraries of the conformance suite and the run tests."""

import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from air_checks import Entry, Faults, faults_of
from air_tables import RELEASES, Version
from devices import lack_of_llvm_14
from image_format import ImageFormat

KERNEL = "2"


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)


def version_of(text: str) -> Version:
    major, minor = map(int, text.split("."))
    return major, minor


def entries_of(report: str, library: bytes) -> Iterator[tuple[str, Entry, bytes]]:
    """Each function's type, entry and module, from what read-metallib prints."""
    header, *lines = report.splitlines()
    macos, _ = version_of(header.split()[0])
    for line in lines:
        kind, air, language, offset, size, name = line.split(maxsplit=5)
        entry = Entry(name, macos, version_of(air), version_of(language))
        yield kind, entry, library[int(offset) :][: int(size)]


def check_module(path: Path, entry: Entry) -> Faults:
    # opt knows no target for Apple's triple, so another program must print the module as it is.
    verified = run("opt-14", "-mtriple=x86_64", "-passes=verify", "-disable-output", path)
    if verified.returncode or verified.stderr:
        yield f"LLVM 14 rejects it: {verified.stderr}"
    else:
        yield from faults_of(run("llvm-dis-14", path, "-o", "-").stdout, entry)


def check_library(build: Path, processor: str, library: bytes) -> Faults:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input")
        path.write_bytes(library)
        report = run(build / "metal/read-metallib", path)
        if report.returncode:
            yield f"the reader ended with {report.returncode}: {report.stderr}"
            return
        if report.stdout.split()[1] == "none":
            yield "it has no UUID"
        for kind, entry, module in entries_of(report.stdout, library):
            is_of_release = RELEASES.get(entry.macos) == (entry.air, entry.language)
            if kind != KERNEL or processor != f"macos{entry.macos}" or not is_of_release:
                yield f"{entry} is not that of a kernel for {processor}"
            path.write_bytes(module)
            yield from (f"{entry.name}: {fault}" for fault in check_module(path, entry))


class AirFormat(ImageFormat):
    backend = "air"

    def absence(self, config: Any) -> str | None:
        return lack_of_llvm_14()

    def failure(self, config: Any, processor: str, image: bytes) -> str | None:
        return "\n".join(check_library(config.build, processor, image)) or None
