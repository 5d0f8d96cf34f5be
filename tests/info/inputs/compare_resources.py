"""Usage: gpucc-info --json FILE | compare_resources.py FORMAT REPORT

The report is from `llvm-readelf --notes` for the format hsaco, and from `ptxas -v` for cubin.
"""

import json
import re
import sys
from pathlib import Path

Resources = dict[str, int]

AMD_KEYS = {
    "registers": "vgpr_count",
    "scalar_registers": "sgpr_count",
    "stack_bytes": "private_segment_fixed_size",
    "spilled_registers": "vgpr_spill_count",
    "spilled_scalar_registers": "sgpr_spill_count",
}
FIELDS = [*AMD_KEYS, "spill_store_bytes", "spill_load_bytes"]


def from_notes(report: str) -> dict[str, Resources]:
    kernels = [dict(re.findall(r"\.(\w+): +(\S+)", text)) for text in report.split("\n  - .")[1:]]
    return {
        kernel["name"]: {field: int(kernel[key]) for field, key in AMD_KEYS.items()}
        for kernel in kernels
    }


def from_ptxas(report: str) -> dict[str, Resources]:
    pattern = (
        r"properties for (\S+)\n"
        r" +(\d+) bytes stack frame, (\d+) bytes spill stores, (\d+) bytes.*\n"
        r".*Used (\d+) registers(?:.* (\d+) bytes cumulative)?"
    )
    return {
        name: {
            "registers": int(registers),
            "stack_bytes": int(cumulative or frame),
            "spill_store_bytes": int(stores),
            "spill_load_bytes": int(loads),
        }
        for name, frame, stores, loads, registers, cumulative in re.findall(pattern, report)
    }


def main(image_format: str, report: str) -> None:
    expected = {"hsaco": from_notes, "cubin": from_ptxas}[image_format](Path(report).read_text())
    (fatbin,) = json.load(sys.stdin)["fatbins"]
    got = {}
    for kernel in fatbin["kernels"]:
        for variant in kernel["variants"]:
            known = {field: variant[field] for field in FIELDS if variant[field] is not None}
            if fatbin["images"][variant["image"]]["format"] == image_format:
                got[variant["symbol"]] = known
            else:
                assert not known, variant
    assert got == expected, (got, expected)

    spills = "spilled_registers" if image_format == "hsaco" else "spill_store_bytes"
    assert got["spills"][spills] > 0 and got["plain"][spills] == 0, got
    assert got["calls"]["stack_bytes"] >= 160 and got["plain"]["stack_bytes"] == 0, got
    assert len(got) > len(fatbin["kernels"]), "no kernel has a special variant"


if __name__ == "__main__":
    main(*sys.argv[1:])
