"""Configures lit. scripts/run-lit gives it the build folder and LLVM's.

make/sanitizers.mk also gives it `sanitizer`, for a build folder of that kind.
"""

import os
import platform
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import Any

import lit

# lit puts these two in the file's globals.
config: Any = globals()["config"]
lit_config: Any = globals()["lit_config"]

tests = Path(__file__).parent
build = Path(lit_config.params["build"]).resolve()
llvm = lit_config.params["llvm"]

sys.path.insert(0, str(tests))
from devices import CONSUMERS, METAL_STAND_INS, find_devices, lack_of_llvm_14  # noqa: E402
from sanitizer_format import ScriptFormat, set_up_sanitizer  # noqa: E402

for variable in ("GPUCC_BACKEND", "GPUCC_CACHE", "GPUCC_CACHE_BYTES"):
    os.environ.pop(variable, None)

config.name = "gpucc"
config.test_format = ScriptFormat(execute_external=True)
config.suffixes = [".c", ".test"]
config.excludes = ["inputs"]
config.test_source_root = str(tests)
config.test_exec_root = str(build / "lit")
config.environment["PATH"] = os.pathsep.join([str(build / "bin"), llvm, os.environ["PATH"]])

config.build = build
config.expected_failures = tomllib.loads((tests / "expected_failures.toml").read_text())
config.reports = build / "lit/reports"  # what several tests of one run share
shutil.rmtree(config.reports, ignore_errors=True)
config.reports.mkdir(parents=True)

set_up_sanitizer(config, lit_config.params.get("sanitizer"))

conda_script = str(tests.parent / "scripts/conda-packages")
config.conda = Path(subprocess.check_output([conda_script, "folder"], text=True).rstrip("\n"))
os.environ["XDG_CACHE_HOME"] = str(build / "cache")  # OpenCL's drivers also keep theirs there
config.devices = find_devices(build, config.conda, bool(config.sanitizer))
for variable in ("XDG_CACHE_HOME", "OCL_ICD_VENDORS"):
    config.environment[variable] = os.environ[variable]

# A script with `REQUIRES: pocl` runs a command there as `%on-pocl COMMAND`.
for name in [*CONSUMERS, *METAL_STAND_INS]:
    device = config.devices[name]
    settings = [f"{variable}={value}" for variable, value in device.variables.items()]
    config.substitutions.append((f"%on-{name}", shlex.join(["env", *settings])))
    if not device.absence:
        config.available_features.add(name)
    elif os.environ.get("GPUCC_TESTS_REQUIRED") and not config.sanitizer:
        lit_config.fatal(f"the tests on {name} are required, and {device.absence}")
    else:
        lit_config.note(f"the tests on {name} are skipped: {device.absence}")

# Where the order of threads does not matter, it is `REQUIRES: llvm-14` and `%on-metal COMMAND`.
config.substitutions.append(("%on-metal", dict(config.substitutions)["%on-metal-forward"]))
if not lack_of_llvm_14():
    config.available_features.add("llvm-14")

toolkit = Path(os.environ.get("CUDA_PATH", "/usr/local/cuda"))
if (toolkit / "bin/ptxas").exists():
    config.available_features.add("cuda-toolkit")
    config.environment["CUDA_PATH"] = str(toolkit)
if platform.machine() == "x86_64":
    config.available_features.add("x86-64")
    # Each flag stands for its level of x86-64: the rest of it comes with it.
    config.available_features |= {"avx2", "avx512vl"} & {*Path("/proc/cpuinfo").read_text().split()}
if "avx2" in Path("/proc/cpuinfo").read_text().split():
    config.available_features.add("avx2")
if shutil.which("qemu-aarch64"):
    config.available_features.add("qemu")
PROGRAMS = "csmith git cmake ninja meson dpkg-deb mandoc zsh fish clangd gdb chromium"
for program in PROGRAMS.split():
    if shutil.which(program, path=config.environment["PATH"]):
        config.available_features.add(program)
rocm = Path(os.environ.get("ROCM_PATH", "/usr"))
if (rocm / "include/hip/hip_runtime_api.h").exists():
    config.available_features.add("hip-header")
if (toolkit / "include/cublas_v2.h").exists():
    config.available_features.add("cublas-header")
if all((toolkit / f"lib64/lib{name}.so").exists() for name in ("cufft", "cusparse")):
    config.available_features.add("cuda-libraries")
if (rocm / "include/rocblas/rocblas.h").exists():
    config.available_features.add("rocblas-header")
if (config.conda / "dlpack/installed").exists():
    config.available_features.add("dlpack-1")
elif os.environ.get("GPUCC_TESTS_REQUIRED"):
    lit_config.fatal("the tests with DLPack 1 and NumPy 2 are required, and are not installed")
if (config.conda / "rocm/installed").exists():
    config.available_features.add("rocm-6")
else:
    lit_config.note("the tests with ROCm 6 are skipped: `make test` needs micromamba for it")
if (config.conda / "zig/installed").exists():
    config.available_features.add("zig")
elif os.environ.get("GPUCC_TESTS_REQUIRED"):
    lit_config.fatal("the tests for macOS are required, and zig is not installed")
else:
    lit_config.note("the tests for macOS are skipped: `make test` needs micromamba for zig")
if Path("/dev/kfd").exists():
    config.available_features.add("amd-gpu")
if Path("/usr/include/amd_comgr.h").exists():
    config.available_features.add("comgr")
if not (build / "lib/libgpucc-grid.a").exists() or not shutil.which("mpirun"):
    if os.environ.get("GPUCC_TESTS_REQUIRED") and not config.sanitizer:
        lit_config.fatal("the tests of libgpucc-grid are required, and MPI is not installed")
    lit_config.note("the tests of libgpucc-grid are skipped: they need MPI")
else:
    config.available_features.add("mpi")

modules = f"{tests}:{tests}/metal:{Path(lit.__file__).parents[1]}"
config.substitutions += [
    (
        "%hip_stand_in",
        "%cc -D_GNU_SOURCE -I%root -shared -fPIC %root/tests/runtime/inputs/hip_stand_in.c"
        " -lamd_comgr",
    ),
    # ranks COUNT COMMAND...: runs the command under mpirun, with a limit on its time.
    ("%ranks", str(tests / "grid/ranks")),
    ("%rocm", str(rocm)),
    ("%fresh", "rm -rf %t && split-file --leading-lines %s %t && cd %t"),
    ("%empty", "rm -rf %t && mkdir -p %t && cd %t"),
    # exits STATUS COMMAND...: the command must end with that status; its errors join its output.
    ("%exits", str(tests / "exits")),
    ("%cc", "cc -Wall -Wextra -Werror -I%build/include -I%root/tests/run"),
    (
        "%runtime_sources",
        "-D_GNU_SOURCE -I%root %root/runtime/*.c %root/runtime/*/*.c %root/fatbin/*.c",
    ),
    ("%libs", "%build/lib/libgpucc.a -pthread -ldl -lm"),
    ("%toolkit", str(toolkit)),
    ("%conda", str(config.conda)),
    ("%python-with-lit", f"env PYTHONPATH={modules} %python -B"),
    ("%python", sys.executable),
    ("%build", str(build)),
    ("%root", str(tests.parent)),
]
