#!/usr/bin/env python3
"""Usage: amd_registers.py GPUCC CLANG OCML

Compares the vector registers and scratch memory of the general variant of each kernel of kernels.c
with those from Clang's HIP mode, on each default AMD processor. Fails if a kernel misses the
target. It needs no GPU.
"""

import json
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

MAX_RATIO = 1.1
# With no more than this, a compute unit holds all the wavefronts that it can.
FREE_REGISTERS = 16
SOURCE = Path(__file__).with_name("kernels.c")
PRELUDE = Path(__file__).with_name("hip_prelude.hip")
# The same as in codegen/amdgcn/device/maths/ocml.c.
OCML_SETTINGS = (
    "unsafe_math_off",
    "finite_only_off",
    "daz_opt_off",
    "correctly_rounded_sqrt_on",
    "isa_version_900",
)


class Needs(NamedTuple):
    registers: int
    scratch_bytes: int


def output_of(*command: str | Path, text: str = "") -> str:
    return subprocess.check_output(command, input=text, text=True)


def needs_in(assembly: str) -> dict[str, Needs]:
    """Reads the code object's metadata, whose keys are in alphabetical order."""
    pattern = r"\.private_segment_fixed_size: +(\d+).*?\.symbol: +(\w+)\.kd.*?\.vgpr_count: +(\d+)"
    return {
        name: Needs(int(registers), int(scratch))
        for scratch, name, registers in re.findall(pattern, assembly, re.DOTALL)
    }


def default_processors(gpucc: str) -> list[str]:
    with tempfile.TemporaryDirectory() as directory:
        fatbin = f"{directory}/kernel.fatbin"
        source = SOURCE.with_name("one_kernel.c")
        output_of(gpucc, "--target=amdgcn", "--emit=fatbin", source, "-o", fatbin)
        report = json.loads(output_of(f"{gpucc}-info", "--json", fatbin))
    return [image["processor"] for image in report["fatbins"][0]["images"]]


def from_gpucc(gpucc: str, processor: str) -> dict[str, Needs]:
    options = [f"--target=amdgcn:{processor}", "-fno-specialize", "--emit=asm"]
    return needs_in(output_of(gpucc, *options, SOURCE, "-o-"))


def from_clang(clang: str, ocml: Path, processor: str) -> dict[str, Needs]:
    command: list[str | Path] = [clang, "-x", "hip", f"--offload-arch={processor}", "-O3", "-S"]
    command += ["--offload-device-only", "-nogpuinc", "-nogpulib", "-include", PRELUDE]
    for library in [ocml, *(ocml.with_name(f"oclc_{name}.bc") for name in OCML_SETTINGS)]:
        command += ["-Xclang", "-mlink-builtin-bitcode", "-Xclang", library]
    source = f'extern "C" {{\n#include "{SOURCE.resolve()}"\n}}\n'
    return needs_in(output_of(*command, "-", "-o-", text=source))


def main(gpucc: str, clang: str, ocml: str) -> None:
    misses = []
    print("| Processor | Kernels | Registers over Clang's: mean | Worst | Scratch | Clang's |")
    print("|---|---|---|---|---|---|")
    for processor in default_processors(gpucc):
        ours = from_gpucc(gpucc, processor)
        theirs = from_clang(clang, Path(ocml), processor)
        ratios = {name: needs.registers / theirs[name].registers for name, needs in ours.items()}
        worst = max(ratios, key=ratios.__getitem__)
        print(
            f"| `{processor}` | {len(ours)} | {statistics.geometric_mean(ratios.values()):.2f} "
            f"| {ratios[worst]:.2f}, `{worst}` "
            f"| {sum(needs.scratch_bytes for needs in ours.values())} "
            f"| {sum(needs.scratch_bytes for needs in theirs.values())} |"
        )
        misses += [
            f"{name} on {processor}: {needs}, and from Clang {theirs[name]}"
            for name, needs in ours.items()
            if (ratios[name] > MAX_RATIO and needs.registers > FREE_REGISTERS)
            or needs.scratch_bytes > 0
        ]
    if misses:
        sys.exit("\n".join(misses))


if __name__ == "__main__":
    main(*sys.argv[1:])
