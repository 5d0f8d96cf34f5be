"""lit's formats for tests that run once on each back end. make has built what they run."""

import json
import os
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import lit.formats
import lit.Test

TIMEOUT_SECONDS = 300


def run_on(backend: str, command: Sequence[str | Path]) -> tuple[int, str]:
    result = subprocess.run(
        ["timeout", str(TIMEOUT_SECONDS), *command],
        env={**os.environ, "GPUCC_BACKEND": backend},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        check=False,
    )
    return result.returncode, result.stdout


class RunFormat(lit.formats.TestFormat):  # type: ignore[misc]
    """Each file of tests/run is a test NAME@BACKEND."""

    def getTestsInDirectory(
        self, suite: Any, folder: tuple[str, ...], lit_config: Any, config: Any
    ) -> Iterator[Any]:
        for source in sorted(Path(suite.getSourcePath(folder)).glob("*.c")):
            for backend in config.backends:
                yield lit.Test.Test(suite, (*folder, f"{source.stem}@{backend}"), config)

    def execute(self, test: Any, lit_config: Any) -> tuple[Any, str]:
        name, backend = test.path_in_suite[-1].split("@")
        if absence := test.config.backends[backend]:
            return lit.Test.UNSUPPORTED, absence
        programs = sorted(test.config.build.glob(f"tests/*/{name}"))
        if not programs:
            return lit.Test.FAIL, f"{name} has not been built"
        for program in programs:
            status, output = run_on(backend, [program])
            if status != 0:
                return lit.Test.FAIL, f"{program} ended with {status}:\n{output}"
        return lit.Test.PASS, ""


def builds_of(build: Path, topic: str, backend: str = "") -> list[Path]:
    """The fat binaries for all back ends, and those in a folder NAME@BACKEND for this one."""
    fatbins = sorted(build.glob(f"conformance/*/{topic}.fatbin"))
    return [path for path in fatbins if path.parent.name.partition("@")[2] in ("", backend)]


def tests_of(build: Path, topic: str) -> list[str]:
    """A topic that has not been built gets one name, so that it fails and is not overlooked."""
    fatbins = builds_of(build, topic)
    if not fatbins:
        return ["all"]
    report = subprocess.check_output([build / "bin/gpucc-info", "--json", fatbins[0]])
    kernels = json.loads(report)["fatbins"][0]["kernels"]
    return [kernel["name"].removeprefix("test_") for kernel in kernels]


class ConformanceFormat(lit.formats.ShTest):  # type: ignore[misc]
    """Each kernel of tests/conformance is a test TOPIC.NAME@BACKEND, beside the scripts there."""

    def getTestsInDirectory(
        self, suite: Any, folder: tuple[str, ...], lit_config: Any, config: Any
    ) -> Iterator[Any]:
        yield from super().getTestsInDirectory(suite, folder, lit_config, config)
        for source in sorted(Path(suite.getSourcePath(folder)).glob("*.c")):
            for name in tests_of(config.build, source.stem):
                for backend in config.backends:
                    yield lit.Test.Test(suite, (*folder, f"{source.stem}.{name}@{backend}"), config)

    def execute(self, test: Any, lit_config: Any) -> Any:
        full_name, _, backend = test.path_in_suite[-1].partition("@")
        if not backend:
            return super().execute(test, lit_config)
        if absence := test.config.backends[backend]:
            return lit.Test.UNSUPPORTED, absence
        topic, name = full_name.split(".")
        fatbins = builds_of(test.config.build, topic, backend)
        if not fatbins:
            return lit.Test.FAIL, f"{topic} has not been built"
        runner = test.config.build / "conformance/run"
        status, output = run_on(backend, [runner, "--test", name, *fatbins])
        if status != 0:
            return lit.Test.FAIL, f"{runner} ended with {status}:\n{output}"
        return lit.Test.PASS, ""
