#!/usr/bin/env python3
"""Builds Csmith's random programs as kernels, with the host compiler's results to compare with.

FOLDER gets a fat binary for each program and optimisation level, and a file `programs` with a line
of arguments to run.c for each. The source of a program stays beside them as SEED.c.
"""

import argparse
import resource
import signal
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from enum import Enum
from functools import partial
from pathlib import Path

LEVELS = ["-O0", "-O3"]
INCLUDE = "-I/usr/include/csmith"

# Csmith may point at a member of a packed struct. C leaves that undefined, and a GPU faults.
HOST_COMPILER = ["cc", "-w", "-fsigned-char", "-fsanitize=alignment", "-fno-sanitize-recover"]

# Nearly every program takes a few milliseconds, or never ends.
REFERENCE_SECONDS = 1

# The errors for what Csmith can write and docs/language.md excludes.
OUTSIDE_THE_LANGUAGE = ["leads back to its own address"]

# Four functions give about 60 KB of source. Csmith's default of ten is much slower to build.
CSMITH = ["csmith", "--no-argc", "--concise", "--max-funcs", "4"]

# Inlined for each variable, the checksum's code would take most of the time to compile.
KERNEL = """\
#include <stdint.h>
#include <stdio.h>
static __noinline__ void crc32_gentab(void);
static __noinline__ void transparent_crc(uint64_t value, char *name, int is_verbose);

#define printf(...) 0
#define main random_main
#include "{seed}.c"

__global__ void checksum(unsigned *out) {{
  random_main();
  *out = ~crc32_context;
}}
"""


class Outcome(Enum):
    BUILT = "built"
    ENDLESS = "skipped, because the reference does not finish"
    MISALIGNED = "skipped, because the reference uses a misaligned pointer"
    OUTSIDE = "skipped, as outside the language"
    FAILED = "failed"


@dataclass
class Program:
    seed: int
    outcome: Outcome
    checksum: str = ""


def run_reference(folder: Path, seed: int) -> str | Outcome:
    """Returns the checksum, or why there is none."""
    reference = folder / f"{seed}.reference"
    subprocess.run([*HOST_COMPILER, INCLUDE, f"{seed}.c", "-o", reference], cwd=folder, check=True)
    with subprocess.Popen(
        [reference], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        # A limit on processor time gives the same outcome on a busy machine.
        resource.prlimit(process.pid, resource.RLIMIT_CPU, (REFERENCE_SECONDS, REFERENCE_SECONDS))
        output, _ = process.communicate()
    reference.unlink()
    if "misaligned address" in output:
        return Outcome.MISALIGNED
    if process.returncode == -signal.SIGKILL:
        return Outcome.ENDLESS
    if process.returncode != 0:
        raise subprocess.CalledProcessError(process.returncode, reference, output)
    return output.removeprefix("checksum = ").strip()


def compile_kernel(folder: Path, seed: int, gpucc: list[str]) -> Outcome:
    kernel = folder / f"{seed}.kernel.c"
    kernel.write_text(KERNEL.format(seed=seed))
    for level in LEVELS:
        options = [level, "-w", INCLUDE, "--emit=fatbin", "-o", f"{seed}{level}.fatbin"]
        command = [*gpucc, *options, kernel.name]
        result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        if result.returncode == 1 and any(text in result.stderr for text in OUTSIDE_THE_LANGUAGE):
            return Outcome.OUTSIDE
        if result.returncode != 0:
            print(f"{kernel} at {level}:\n{result.stderr}", file=sys.stderr)
            return Outcome.FAILED
    return Outcome.BUILT


def build(folder: Path, gpucc: list[str], seed: int) -> Program:
    subprocess.run([*CSMITH, "--seed", str(seed), "--output", f"{seed}.c"], cwd=folder, check=True)
    reference = run_reference(folder, seed)
    if isinstance(reference, Outcome):
        return Program(seed, reference)
    return Program(seed, compile_kernel(folder, seed, gpucc), reference)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", metavar="FOLDER", type=Path)
    parser.add_argument("seeds", metavar="SEED", type=int, nargs="+")
    parser.add_argument("--gpucc", default="gpucc", help="a name in PATH, or an absolute path")
    parser.add_argument("--target", default="ptx,cpu", help="as for gpucc")
    parser.add_argument("--jobs", type=int, default=1)
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    folder = arguments.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    gpucc = [arguments.gpucc, f"--target={arguments.target}"]
    counts: Counter[Outcome] = Counter()
    with ThreadPoolExecutor(arguments.jobs) as pool, open(folder / "programs", "w") as listing:
        for program in pool.map(partial(build, folder, gpucc), arguments.seeds):
            counts[program.outcome] += 1
            if program.outcome is Outcome.BUILT:
                for level in LEVELS:
                    print(f"{program.seed}{level}.fatbin {program.checksum}", file=listing)
                listing.flush()
    for outcome in Outcome:
        print(counts[outcome], outcome.value)
    return 1 if counts[Outcome.FAILED] else 0


if __name__ == "__main__":
    sys.exit(main())
