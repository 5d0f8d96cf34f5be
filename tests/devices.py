"""Finds what the tests can run on: each back end, and what needs no GPU in place of one.

That is two consumers of SPIR-V, and the stand-in for Metal.
"""

import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# Each has this folder among those that scripts/conda-packages installs.
CONSUMERS = {"pocl": "pocl", "intel-cpu": "intel"}

# Between them, these have both orders of threads, and subnormal floats both kept and flushed.
METAL_STAND_INS = {
    "metal-forward": {"METAL_STAND_IN_MACOS": "26", "GPUCC_TESTS_SUBNORMALS": "1"},
    "metal-reverse": {"METAL_EXECUTOR_ORDER": "reverse", "METAL_EXECUTOR_FLUSH": "1"},
}


@dataclass
class Device:
    variables: dict[str, str]  # those of the environment that choose it
    absence: str | None


def survey(build: Path, variables: dict[str, str]) -> Any:
    command = [str(build / "bin/gpucc-info"), "--json"]
    result = subprocess.run(command, env=os.environ | variables, capture_output=True, check=False)
    return json.loads(result.stdout)


def hide_opencl(empty_folder: Path) -> dict[str, str]:
    """Makes the ICD loader find no driver, and returns the variables that show them again."""
    shown = {"OCL_ICD_VENDORS": os.environ.get("OCL_ICD_VENDORS", "/etc/OpenCL/vendors")}
    if files := os.environ.pop("OCL_ICD_FILENAMES", None):
        shown["OCL_ICD_FILENAMES"] = files
    empty_folder.mkdir(parents=True, exist_ok=True)
    os.environ["OCL_ICD_VENDORS"] = str(empty_folder)
    return shown


def own_backends(build: Path, opencl: dict[str, str]) -> dict[str, Device]:
    report = survey(build, opencl)
    devices = {
        row["name"]: Device({"GPUCC_BACKEND": row["name"]}, row["missing"])
        for row in report["backends"]
    }
    devices["opencl"].variables |= opencl
    order = [row["backend"] for row in report["devices"]]
    if "opencl" in order and order.index("opencl") > order.index("cpu"):
        devices["opencl"].absence = "none of this machine's OpenCL devices is a GPU"
    return devices


def hold_pocl_to_avx2() -> None:
    """With AVX-512 it miscompiles other kernels, and results would depend on the machine."""
    processors = Path("/proc/cpuinfo")
    if processors.exists() and "avx512f" in processors.read_text():
        os.environ |= {"POCL_KERNELLIB_NAME": "avx2", "POCL_LLVM_CPU_NAME": "haswell"}


def consumer(build: Path, prefix: Path) -> Device:
    variables = {"GPUCC_BACKEND": "opencl", "OCL_ICD_VENDORS": str(prefix / "etc/OpenCL/vendors")}
    if not (prefix / "installed").exists():
        return Device(variables, f"{prefix} is not installed; `make test` needs micromamba for it")
    (row,) = (row for row in survey(build, variables)["backends"] if row["name"] == "opencl")
    return Device(variables, row["missing"])


def lack_of_llvm_14() -> str | None:
    return None if shutil.which("opt-14") else "the package llvm-14 is not installed"


def metal_stand_in(build: Path, settings: dict[str, str]) -> Device:
    variables = {"GPUCC_BACKEND": "metal", "LD_LIBRARY_PATH": str(build / "metal")}
    return Device(variables | settings, lack_of_llvm_14())


def find_devices(build: Path, conda: Path, is_sanitized: bool) -> dict[str, Device]:
    """From here on, only a test that asks for an OpenCL driver gets one."""
    opencl = hide_opencl(build / "lit/no-opencl")
    hold_pocl_to_avx2()
    if is_sanitized:
        # Intel's drivers open libraries with RTLD_DEEPBIND, at which a sanitizer ends the program.
        opencl = {}
    consumers = {
        name: Device({}, "a sanitizer cannot load Intel's driver")
        if is_sanitized and name == "intel-cpu"
        else consumer(build, conda / folder)
        for name, folder in CONSUMERS.items()
    }
    stand_ins = {name: metal_stand_in(build, row) for name, row in METAL_STAND_INS.items()}
    return own_backends(build, opencl) | consumers | stand_ins
