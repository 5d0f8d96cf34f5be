#!/usr/bin/env python3
"""Usage: speed_report.py OUTPUT CHART.svg

Turns the saved output of kernel_speed into Markdown tables, which it prints, and a chart.
"""

import math
import re
import statistics
import sys
from pathlib import Path
from typing import NamedTuple

ROW = re.compile(r"(\w+) +(ordinary|tuned) +(large|small) +\S+ +(\S+) +(\S+) +(\S+) +(\w+)")
KINDS = {"ordinary": "Ordinary kernels", "tuned": "Tuned kernels"}

WIDTH, LEFT, RIGHT, TOP, LINE = 760, 150, 690, 62, 16
INK, FAINT, BAR, MARK = "#24292f", "#d8dee4", "#2f6fbd", "#d9730d"


class Result(NamedTuple):
    kernel: str
    kind: str
    speed: float
    over_restrict: float
    share_of_copy: str
    variant: str


def read_results(text: str, size: str) -> list[Result]:
    """Sorts them by kind, and the fastest first."""
    results = [
        Result(row[1], row[2], float(row[4]), float(row[5]), row[6], row[7])
        for row in map(ROW.match, text.splitlines())
        if row and row[3] == size
    ]
    return sorted(results, key=lambda result: (result.kind, -result.speed))


def of_kind(results: list[Result], kind: str) -> list[Result]:
    return [result for result in results if result.kind == kind]


def print_table(heading: list[str], rows: list[list[str]]) -> None:
    print(f"| {' | '.join(heading)} |\n{'|---' * len(heading)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |")
    print()


def summary_row(title: str, results: list[Result]) -> list[str]:
    speeds = [result.speed for result in results]
    worst = min(results, key=lambda result: result.speed)
    return [
        title.format(len(results)),
        f"{statistics.geometric_mean(speeds):.2f}",
        f"{statistics.median(speeds):.2f}",
        f"{worst.speed:.2f}, `{worst.kernel}`",
        f"{statistics.geometric_mean(result.over_restrict for result in results):.2f}",
    ]


def kernel_row(large: Result, small: Result) -> list[str]:
    share = "" if large.share_of_copy == "-" else f"{float(large.share_of_copy):.0%}"
    speeds = [f"{speed:.2f}" for speed in (large.speed, large.over_restrict, small.speed)]
    return [f"`{large.kernel}`", f"`{large.variant}`", *speeds, share]


def print_tables(large: list[Result], small: list[Result]) -> None:
    print_table(
        ["Speed over nvcc's", "Geometric mean", "Median", "Worst", "Mean over `__restrict__`"],
        [
            *(summary_row(f"{{}} {kind} kernels", of_kind(large, kind)) for kind in KINDS),
            summary_row("All {}", large),
            summary_row("All {}, at small sizes", small),
        ],
    )
    small_of = {result.kernel: result for result in small}
    for kind, title in KINDS.items():
        print_table(
            [title, "Variant", "Over nvcc", "Over `__restrict__`", "Small", "Share of a copy"],
            [kernel_row(result, small_of[result.kernel]) for result in of_kind(large, kind)],
        )


class Chart:
    """Bars from 1, on a logarithmic scale."""

    def __init__(self, results: list[Result]) -> None:
        speeds = [speed for result in results for speed in self.speeds(result)]
        self.low, self.high = min(0.9, *speeds) / 1.03, max(2, *speeds)
        self.height = TOP + LINE * (len(results) + 2 * len(KINDS)) + LINE
        self.parts = [f'<rect width="{WIDTH}" height="{self.height}" fill="white"/>']
        self.draw_legend()
        self.draw_scale()
        y = TOP
        for kind, title in KINDS.items():
            self.text(8, y + LINE // 2, title, 'font-weight="bold"')
            y += 3 * LINE // 2 + 2
            for result in of_kind(results, kind):
                self.draw_result(result, y)
                y += LINE
            y += LINE // 2 - 2

    @staticmethod
    def speeds(result: Result) -> tuple[float, float]:
        """Those of gpucc and of nvcc with __restrict__, both over plain nvcc's."""
        return result.speed, result.speed / result.over_restrict

    def x(self, speed: float) -> float:
        fraction = math.log(speed / self.low) / math.log(self.high / self.low)
        return round(LEFT + (RIGHT - LEFT) * fraction, 1)

    def text(self, x: float, y: float, words: str, style: str = "") -> None:
        self.parts.append(f'<text x="{x:g}" y="{y + 4:g}" {style}>{words}</text>')

    def bar(self, left: float, right: float, y: float) -> None:
        self.parts.append(f'<path d="M{left} {y}H{right}" stroke="{BAR}" stroke-width="11"/>')

    def mark(self, x: float, y: float) -> None:
        self.parts.append(f'<circle cx="{x}" cy="{y}" r="3.5" fill="{MARK}" stroke="white"/>')

    def draw_legend(self) -> None:
        self.text(8, 16, "Speed over nvcc -O3, on the same source", 'font-weight="bold"')
        self.bar(400, 424, 16)
        self.text(430, 16, "gpucc")
        self.mark(500, 16)
        self.text(510, 16, "nvcc with __restrict__ added")

    def draw_scale(self) -> None:
        for tick in (0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 3, 4, 6, 8, 12, 16):
            if self.low <= tick <= self.high:
                line = f"M{self.x(tick)} {TOP + LINE}V{self.height - LINE // 2}"
                self.parts.append(f'<path d="{line}" stroke="{INK if tick == 1 else FAINT}"/>')
                self.text(self.x(tick), TOP - LINE, f"{tick:g}&#215;", 'text-anchor="middle"')

    def draw_result(self, result: Result, y: int) -> None:
        ours, restricted = map(self.x, self.speeds(result))
        self.text(LEFT - 8, y, result.kernel, 'text-anchor="end"')
        self.bar(self.x(1), ours, y)
        self.mark(restricted, y)
        self.text(max(ours, restricted, self.x(1)) + 8, y, f"{result.speed:.2f}")

    def svg(self) -> str:
        opening = (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{self.height}" '
            f'font-family="sans-serif" font-size="12" fill="{INK}">'
        )
        return "\n".join([opening, *self.parts, "</svg>\n"])


def main(output: str, chart: str) -> None:
    text = Path(output).read_text()
    if re.search(r"^(WRONG|FAILED) ", text, re.MULTILINE):
        sys.exit(f"{output} reports a kernel that failed or gave wrong outputs")
    large = read_results(text, "large")
    print_tables(large, read_results(text, "small"))
    Path(chart).write_text(Chart(large).svg())


if __name__ == "__main__":
    main(*sys.argv[1:])
