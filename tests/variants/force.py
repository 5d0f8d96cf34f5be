#!/usr/bin/env python3
"""Runs the conformance tests of each fat binary with each of its variants forced.

It prints the failures, and how many tests took each variant. One that none took is a failure too.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

LAUNCH = re.compile(r"gpucc: launch (\S+) variant=(\S+)")


@dataclass
class Outcome:
    variant: str
    tests: int
    takers: int
    failures: list[str]


def describe(build: Path, *files: Path) -> Any:
    return json.loads(subprocess.check_output([build / "bin/gpucc-info", "--json", *files]))


def variants_in(build: Path, path: Path) -> list[str]:
    """Those for the first device's back end."""
    backend = describe(build)["devices"][0]["target"].partition(":")[0]
    (fatbin,) = describe(build, path)["fatbins"]
    return sorted(
        {
            variant["name"]
            for kernel in fatbin["kernels"]
            for variant in kernel["variants"]
            if fatbin["images"][variant["image"]]["backend"] == backend
        }
    )


def run(arguments: argparse.Namespace, fatbin: Path, variant: str) -> Outcome:
    result = subprocess.run(
        ["timeout", str(arguments.seconds), arguments.build / "conformance/run", fatbin],
        env=os.environ | {"GPUCC_VARIANT": variant, "GPUCC_LOG_LAUNCHES": "1"},
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    # A test's first launch only asks for its plan, so its last is the one that counts.
    taken = dict(LAUNCH.findall(result.stderr))
    failures = [line for line in result.stdout.splitlines() if line.startswith("FAIL")]
    if result.returncode != 0 and not failures:
        last_words = "".join(result.stderr.splitlines()[-1:])
        failures = [f"FAIL: {fatbin}: ended with {result.returncode} after '{last_words}'"]
    return Outcome(variant, len(taken), list(taken.values()).count(variant), failures)


def run_each(arguments: argparse.Namespace, fatbin: Path) -> list[Outcome]:
    """One after another, so that a driver which compiles the image finds it in its cache."""
    return [run(arguments, fatbin, name) for name in variants_in(arguments.build, fatbin)]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", metavar="BUILD", type=Path, help="gpucc's build folder, or a pack")
    parser.add_argument("fatbins", metavar="FATBIN", type=Path, nargs="+")
    parser.add_argument("--seconds", type=int, default=300, help="the limit for each process")
    parser.add_argument("--jobs", type=int, default=1)
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    tests: Counter[str] = Counter()
    takers: Counter[str] = Counter()
    has_failed = False
    with ThreadPoolExecutor(arguments.jobs) as pool:
        reports = pool.map(partial(run_each, arguments), arguments.fatbins)
        for outcome in chain.from_iterable(reports):
            tests[outcome.variant] += outcome.tests
            takers[outcome.variant] += outcome.takers
            for failure in outcome.failures:
                print(f"{failure}, with {outcome.variant} forced", flush=True)
                has_failed = True
    if not tests:
        print("FAIL: no fat binary has an image for the device")
        has_failed = True
    for variant in sorted(tests):
        print(f"{variant}: taken in {takers[variant]} of {tests[variant]} tests")
        if takers[variant] == 0:
            print(f"FAIL: {variant} was never taken")
            has_failed = True
    return 1 if has_failed else 0


if __name__ == "__main__":
    sys.exit(main())
