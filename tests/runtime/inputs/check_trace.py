"""Usage: check_trace.py FILE

Checks a trace against the Trace Event Format and against cause and effect, and prints a line for
each kind of slice: its track, its count, its name, its arguments and, on a device, its durations.
"""

import json
import sys
from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

# A clock that runs fast stretches the work, which then cannot both start and end in time.
TOLERANCE_MICROSECONDS = 30


@dataclass
class Slice:
    event: Any
    start: Decimal
    end: Decimal


def read_slices(events: list[Any]) -> dict[int, list[Slice]]:
    tracks: dict[int, list[Slice]] = defaultdict(list)
    unended: dict[int, list[Any]] = defaultdict(list)
    for event in events:
        track = event["tid"]
        assert event["ph"] in ("M", "X", "B", "E") and event["pid"] == events[0]["pid"], event
        if event["ph"] == "X":
            tracks[track].append(Slice(event, event["ts"], event["ts"] + event["dur"]))
        elif event["ph"] == "B":
            unended[track].append(event)
        elif event["ph"] == "E":
            first = unended[track].pop()
            tracks[track].append(Slice(first, first["ts"], event["ts"]))
    assert not any(unended.values()), unended
    return tracks


def check_nesting(slices: list[Slice]) -> None:
    """Viewers drop a slice that starts inside another and ends outside it."""
    around: list[Slice] = []
    for inner in sorted(slices, key=lambda item: (item.start, -item.end)):
        while around and around[-1].end <= inner.start:
            around.pop()
        assert inner.start <= inner.end, inner
        assert not around or inner.end <= around[-1].end, (around[-1], inner)
        assert not around or "flow_in" not in inner.event, (around[-1], inner)
        around.append(inner)


def check_order(slices: list[Slice]) -> None:
    """Work starts after its call. It ends in that call if it is a copy, or by the next sync."""
    calls = {item.event["bind_id"]: item for item in slices if "flow_out" in item.event}
    syncs = [item for item in slices if item.event["name"] == "sync"]
    for work in (item for item in slices if "flow_in" in item.event):
        call = calls.pop(work.event["bind_id"])
        assert call.event["name"].endswith(work.event["name"]), (call, work)
        assert call.start <= work.start, (call, work)
        later = (s for s in syncs if s.event["tid"] == call.event["tid"] and s.start >= call.end)
        wait = call if work.event["cat"] == "copy" else next(later, None)
        assert not wait or work.end <= wait.end + TOLERANCE_MICROSECONDS, (work, wait)


def summarise(track: str, slices: list[Slice]) -> None:
    kinds: dict[str, list[Slice]] = defaultdict(list)
    for item in sorted(slices, key=lambda item: item.start):
        kinds[json.dumps([item.event["name"], *item.event.get("args", {}).values()])].append(item)
    for kind, items in kinds.items():
        times = [item.end - item.start for item in items]
        span = f" {min(times):.1f} to {max(times):.1f} us" if "flow_in" in items[0].event else ""
        print(f"{track}: {len(items)} {items[0].event['cat']} {kind}{span}")


def main() -> None:
    events = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"), parse_float=Decimal)
    names = {event["tid"]: event["args"]["name"] for event in events if event["ph"] == "M"}
    print(f"process {events[0]['pid']}: {names[0]}")
    tracks = read_slices(events)
    check_order([item for slices in tracks.values() for item in slices])
    for track, slices in sorted(tracks.items()):
        check_nesting(slices)
        summarise(names[track], slices)


if __name__ == "__main__":
    main()
