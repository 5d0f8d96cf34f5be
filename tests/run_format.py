"""Makes each file of tests/run one test for each back end. make has built the programs."""

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import lit.formats
import lit.Test

TIMEOUT_SECONDS = 300


class RunFormat(lit.formats.TestFormat):  # type: ignore[misc]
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
            result = subprocess.run(
                ["timeout", str(TIMEOUT_SECONDS), program],
                env={**os.environ, "GPUCC_BACKEND": backend},
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                check=False,
            )
            if result.returncode != 0:
                return lit.Test.FAIL, f"{program} ended with {result.returncode}:\n{result.stdout}"
        return lit.Test.PASS, ""
