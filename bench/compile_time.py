#!/usr/bin/env python3
"""Usage: compile_time.py GPUCC NVCC

Compares the time and memory that each compiler takes for a file of one kernel.
"""

import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 11


def measure(command: list[str]) -> tuple[float, float]:
    """Returns the seconds, and the megabytes of the largest process."""
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
    if status != 0:
        sys.exit(f"{command[0]} failed")
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6


def main(gpucc: str, nvcc: str) -> None:
    source = str(Path(__file__).with_name("one_kernel.c"))
    with tempfile.TemporaryDirectory() as directory:
        common = ["-c", source, "-o", f"{directory}/kernel.o"]
        one_target = [gpucc, "--target=ptx:sm_90"]
        commands = {
            "nvcc": [nvcc, "-O3", "-arch=sm_90", "-x", "cu", *common],
            "gpucc, ptx:sm_90": [*one_target, *common],
            "gpucc, ptx:sm_90, -fno-specialize": [*one_target, "-fno-specialize", *common],
            "gpucc, default targets": [gpucc, *common],
        }
        rounds = [
            {name: measure(command) for name, command in commands.items()} for _ in range(ROUNDS)
        ]
    for name in commands:
        seconds = statistics.median(results[name][0] for results in rounds)
        megabytes = max(results[name][1] for results in rounds)
        ratios = [results["nvcc"][0] / results[name][0] for results in rounds]
        print(
            f"{name:33} {seconds * 1000:5.0f} ms {megabytes:4.0f} MB; speed over nvcc's: "
            f"median {statistics.median(ratios):.1f}, worst round {min(ratios):.1f}"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
