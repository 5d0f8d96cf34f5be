#!/usr/bin/env python3
"""Builds random kernels that are free of races, with variants and with launches to try them on.

For each seed, FOLDER gets SEED.c, SEED.fatbin and SEED.plan, for compare.c. An odd seed is built
without fused arithmetic, so that an unoptimised build must agree with it: SEED.reference.
"""

import argparse
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from kernel import KernelWriter
from launches import random_launch
from shape import Dice, Shape, choose_shape

# A kernel with one dimension is only merged along x.
ALONG_X = {"blocks": ["2x1", "4x1", "8x1"], "threads": ["2x1", "4x1", "4x1", "16x1"]}
ALONG_Y = {"blocks": ["1x2", "2x2", "1x4"], "threads": ["1x4", "2x2", "4x4"]}

# One seed in so many gets the variants that the compiler chooses, and one has debug information.
OWN_CHOICE_PERIOD = 7
DEBUG_PERIOD = 5
COMPILE_SECONDS = 120


def choose_variants(dice: Dice, shape: Shape, target: str) -> list[str]:
    names = [dice.pick("apart", "aligned"), *["vectors"] * ("cpu" in target)]
    for family in ALONG_X:
        names.append(f"{family}_{dice.choice(ALONG_X[family])}")
        if shape.launch_rank > 1:
            names.append(f"{family}_{dice.choice(ALONG_Y[family])}")
    return names


def compile_with(gpucc: list[str], source: Path, suffix: str, options: list[str]) -> bool:
    output = source.with_suffix(suffix)
    command = [*gpucc, *options, "-w", "--emit=fatbin", str(source), "-o", str(output)]
    result = subprocess.run(["timeout", str(COMPILE_SECONDS), *command], check=False)
    if result.returncode != 0:
        print(f"FAIL: {' '.join(command)} ended with {result.returncode}", flush=True)
    return result.returncode == 0


def build(arguments: argparse.Namespace, seed: int) -> bool:
    dice = Dice(seed)
    shape = choose_shape(dice, has_doubles="air" not in arguments.target)
    variants = choose_variants(dice, shape, arguments.target) if seed % OWN_CHOICE_PERIOD else []
    has_reference = seed % 2 == 1
    options = [f"--variants={','.join(variants)}"] * bool(variants)
    options += ["-ffp-contract=off"] * has_reference + ["-g"] * (seed % DEBUG_PERIOD == 0)

    source = arguments.folder / f"{seed}.c"
    source.write_text(f"// FLAGS: {' '.join(options)}\n{KernelWriter(dice, shape).source()}")
    launches = [random_launch(dice, shape) for _ in range(arguments.launches)]
    plan = source.with_suffix(".plan")
    plan.unlink(missing_ok=True)

    gpucc = [arguments.gpucc, f"--target={arguments.target}"]
    plain = ["-O0", "-fno-specialize", "-ffp-contract=off", *["--check"] * arguments.check]
    is_built = compile_with(gpucc, source, ".fatbin", options) and (
        not has_reference or compile_with(gpucc, source, ".reference", plain)
    )
    if is_built:
        plan.write_text("\n".join(launches))
    return is_built


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", metavar="FOLDER", type=Path)
    parser.add_argument("seeds", metavar="SEED", type=int, nargs="+")
    parser.add_argument("--gpucc", default="gpucc")
    parser.add_argument("--target", default="cpu", help="as for gpucc; with air, no doubles")
    parser.add_argument("--launches", type=int, default=12, help="of each kernel")
    parser.add_argument("--check", action="store_true", help="the references look for races")
    parser.add_argument("--jobs", type=int, default=1)
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        built = sum(pool.map(partial(build, arguments), arguments.seeds))
    print(f"{built} of {len(arguments.seeds)} kernels built")
    return 0 if built == len(arguments.seeds) else 1


if __name__ == "__main__":
    sys.exit(main())
