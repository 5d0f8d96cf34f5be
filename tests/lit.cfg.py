"""Configures lit. scripts/run-lit gives it the build folder and LLVM's."""

import json
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import lit.formats

# lit puts these two in the file's globals.
config: Any = globals()["config"]
lit_config: Any = globals()["lit_config"]

tests = Path(__file__).parent
build = Path(lit_config.params["build"]).resolve()
llvm = lit_config.params["llvm"]

sys.path.insert(0, str(tests))
os.environ.pop("GPUCC_BACKEND", None)

config.name = "gpucc"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c", ".test"]
config.excludes = ["inputs"]
config.test_source_root = str(tests)
config.test_exec_root = str(build / "lit")
config.environment["PATH"] = os.pathsep.join([str(build / "bin"), llvm, os.environ["PATH"]])

config.build = build
report = subprocess.run([build / "bin/gpucc-info", "--json"], capture_output=True, check=True)
config.backends = {row["name"]: row["missing"] for row in json.loads(report.stdout)["backends"]}

toolkit = Path(os.environ.get("CUDA_PATH", "/usr/local/cuda"))
if (toolkit / "bin/ptxas").exists():
    config.available_features.add("cuda-toolkit")
    config.environment["CUDA_PATH"] = str(toolkit)
if platform.machine() == "x86_64":
    config.available_features.add("x86-64")
if shutil.which("qemu-aarch64"):
    config.available_features.add("qemu")
if shutil.which("csmith"):
    config.available_features.add("csmith")

config.substitutions += [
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
    ("%python", sys.executable),
    ("%build", str(build)),
    ("%root", str(tests.parent)),
]
