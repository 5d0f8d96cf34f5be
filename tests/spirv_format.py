"""lit's format for the SPIR-V of the conformance suite and the run tests, as others read it."""

import json
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import lit.formats
import lit.Test

BUILDS = ["optimized", "debug"]
TIMEOUT_SECONDS = 600

# For each folder of tests, where make puts what holds a source's fat binary.
PRODUCTS = {"conformance": "conformance/{build}/{name}.fatbin", "run": "tests/{build}/{name}.o"}

# Those that the runtime gives Intel's GPUs.
OPTIONS = "-cl-fp32-correctly-rounded-divide-sqrt -cl-intel-greater-than-4GB-buffer-required"
GPU_WITH_DOUBLE = "pvc"
GPU_WITHOUT_DOUBLE = "dg2"


def modules_of(build: Path, product: Path) -> Iterator[tuple[str, bytes]]:
    """Each module's processor and bytes."""
    report = json.loads(subprocess.check_output([build / "bin/gpucc-info", "--json", product]))
    contents = product.read_bytes()
    for image in report["fatbins"][0]["images"]:
        if image["backend"] == "spirv":
            yield image["processor"], contents[image["offset"] : image["offset"] + image["bytes"]]


def commands_for(tools: Path, processor: str, module: str) -> Iterator[list[str]]:
    yield [str(tools / "spirv-val"), "--target-env", "spv1.3", module]
    yield [str(tools / "llvm-spirv-19"), "-r", module, "-o", "module.bc"]
    for gpu in [GPU_WITH_DOUBLE, *([GPU_WITHOUT_DOUBLE] if processor == "base" else [])]:
        yield [
            "ocloc",
            "compile",
            "-spirv_input",
            "-file",
            module,
            "-device",
            gpu,
            "-options",
            OPTIONS,
        ]


def imports_of(module: bytes) -> Iterator[str]:
    """The names that a module leaves to be linked, but for those of built-in variables."""
    header_words, decorate, linkage_attributes, imported = 5, 71, 41, 1
    words = memoryview(module).cast("I")[header_words:]
    while words:
        length, opcode = divmod(words[0], 1 << 16)
        instruction, words = words[:length], words[max(length, 1) :]
        is_linkage = opcode == decorate and instruction[2] == linkage_attributes
        if is_linkage and instruction[-1] == imported:
            name = instruction[3:-1].tobytes().rstrip(b"\0").decode()
            if not name.startswith("__spirv_BuiltIn"):
                yield name


def failure_of(tools: Path, processor: str, module: bytes) -> str | None:
    # Such a module is valid, and a driver built on LLVM may even know the name.
    if imports := list(imports_of(module)):
        return f"it imports {', '.join(imports)}"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "module.spv").write_bytes(module)
        for command in commands_for(tools, processor, "module.spv"):
            result = subprocess.run(
                ["timeout", str(TIMEOUT_SECONDS), *command],
                cwd=folder,
                capture_output=True,
                text=True,
                errors="replace",
                check=False,
            )
            if result.returncode != 0:
                output = result.stdout + result.stderr
                return f"{' '.join(command)} ended with {result.returncode}:\n{output}"
    return None


class SpirvFormat(lit.formats.ShTest):  # type: ignore[misc]
    """Each source is a test FOLDER.NAME:BUILD, beside the scripts here."""

    def getTestsInDirectory(
        self, suite: Any, folder: tuple[str, ...], lit_config: Any, config: Any
    ) -> Iterator[Any]:
        yield from super().getTestsInDirectory(suite, folder, lit_config, config)
        for kind in PRODUCTS:
            for source in sorted(Path(suite.source_root, kind).glob("*.c")):
                for build in BUILDS:
                    yield lit.Test.Test(suite, (*folder, f"{kind}.{source.stem}:{build}"), config)

    def execute(self, test: Any, lit_config: Any) -> Any:
        source, _, build = test.path_in_suite[-1].partition(":")
        if not build:
            return super().execute(test, lit_config)
        if absence := test.config.devices["pocl"].absence:
            return lit.Test.UNSUPPORTED, f"the validators come with PoCL, and {absence}"
        if not shutil.which("ocloc"):
            return lit.Test.UNSUPPORTED, "there is no ocloc"
        kind, name = source.split(".")
        product = test.config.build / PRODUCTS[kind].format(build=build, name=name)
        modules = list(modules_of(test.config.build, product)) if product.exists() else []
        if not modules:
            return lit.Test.FAIL, f"{product} has not been built with SPIR-V"
        for processor, module in modules:
            if failure := failure_of(test.config.conda / "pocl/bin", processor, module):
                return lit.Test.FAIL, f"spirv:{processor} of {product}: {failure}"
        return lit.Test.PASS, ""
