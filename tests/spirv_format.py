"""lit's format for the SPIR-V of the conformance suite and the run tests, as others read it."""

import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from image_format import ImageFormat

TIMEOUT_SECONDS = 600

# Those that the runtime gives Intel's GPUs.
OPTIONS = "-cl-fp32-correctly-rounded-divide-sqrt -cl-intel-greater-than-4GB-buffer-required"
GPU_WITH_DOUBLE = "pvc"
GPU_WITHOUT_DOUBLE = "dg2"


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


class SpirvFormat(ImageFormat):
    backend = "spirv"

    def absence(self, config: Any) -> str | None:
        if absence := config.devices["pocl"].absence:
            return f"the validators come with PoCL, and {absence}"
        return None if shutil.which("ocloc") else "there is no ocloc"

    def failure(self, config: Any, processor: str, image: bytes) -> str | None:
        return failure_of(config.conda / "pocl/bin", processor, image)
