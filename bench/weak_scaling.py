#!/usr/bin/env python3
"""Estimates the weak scaling of diffusion3d from grid_step's times. docs/scaling.md has the model.

Only those times are measured. The network and the noise are assumptions.
"""

import argparse
import math
import re
from dataclasses import dataclass, fields
from pathlib import Path

SIDES = [2, 4, 8, 16]  # of the cube of GPUs


@dataclass(frozen=True)
class Measured:
    """Times are in microseconds, for a rank with neighbours on all six sides."""

    halo_bytes: float
    whole: float
    boundary: float
    interior: float
    copy_out: float
    copy_back: float
    pack_and_copy_out: float
    message_to_self: float
    copy_back_and_unpack: float
    step_in_turn: float
    step_with_overlap: float

    @property
    def staging(self) -> float:
        return self.copy_out + self.copy_back

    @property
    def packing(self) -> float:
        return max(0, self.pack_and_copy_out + self.copy_back_and_unpack - self.staging)


@dataclass(frozen=True)
class Assumed:
    latency: float
    bandwidth: float
    noise: float


def read_measured(text: str) -> Measured:
    values = dict(re.findall(r"^(\w+) ([0-9.]+)$", text, re.MULTILINE))
    if missing := [field.name for field in fields(Measured) if field.name not in values]:
        raise ValueError(f"it lacks {', '.join(missing)}")
    return Measured(*(float(values[field.name]) for field in fields(Measured)))


def step_time(times: Measured, network: float, is_staged: bool, overlaps: bool) -> float:
    update = times.packing + (times.staging if is_staged else 0) + network
    if not overlaps:
        return times.whole + update
    # The packing kernels take their time from the interior; the copies and the network do not.
    return times.boundary + max(times.interior + times.packing, update)


def efficiency(
    times: Measured, assumed: Assumed, side: int, is_staged: bool, overlaps: bool
) -> float:
    neighbours = min(side, 3) ** 3 - 1
    network = neighbours * assumed.latency + times.halo_bytes / (assumed.bandwidth * 1e3)
    # The expected greatest of n normal deviates is at most the root of 2 ln n.
    wait = times.whole * assumed.noise / 100 * math.sqrt(2 * math.log(side**3))
    return times.whole / (step_time(times, network, is_staged, overlaps) + wait)


def print_table(times: Measured, assumed: Assumed) -> None:
    print("| GPUs | Staged | Staged, overlapped | Direct | Direct, overlapped |")
    print("|---|---|---|---|---|")
    ways = [(is_staged, overlaps) for is_staged in (True, False) for overlaps in (False, True)]
    for side in SIDES:
        cells = " | ".join(f"{efficiency(times, assumed, side, *way):.0%}" for way in ways)
        print(f"| {side**3:,} | {cells} |")


def print_check(times: Measured) -> None:
    print("With the message to oneself as the network, a step takes:")
    for name, measured in (
        ("in turn", times.step_in_turn),
        ("overlapped", times.step_with_overlap),
    ):
        modelled = step_time(times, times.message_to_self, True, name == "overlapped")
        print(f"  {name}, {modelled:.0f} us in the model, and {measured:.0f} us as measured")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("times", type=Path, help="a file with grid_step's output")
    parser.add_argument("--latency", type=float, default=5, help="microseconds for each message")
    parser.add_argument("--bandwidth", type=float, default=25, help="GB/s out of each GPU")
    parser.add_argument("--noise", type=float, default=1, help="a step's deviation, in percent")
    options = parser.parse_args()
    if not (options.latency >= 0 and options.bandwidth > 0 and options.noise >= 0):
        parser.error("the bandwidth must be positive, and the latency and the noise at least 0")
    try:
        times = read_measured(options.times.read_text())
    except (OSError, ValueError) as error:
        parser.error(f"cannot use {options.times}: {error}")
    print(
        f"A model, which assumes {options.latency:g} us for each message, "
        f"{options.bandwidth:g} GB/s for each GPU, and {options.noise:g}% of noise.\n"
    )
    print_table(times, Assumed(options.latency, options.bandwidth, options.noise))
    print()
    print_check(times)


if __name__ == "__main__":
    main()
