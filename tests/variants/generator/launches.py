"""Random launches of a random kernel, in the form that plan.h describes."""

import struct
from dataclasses import dataclass
from math import prod

from kernel import KERNEL_NAME, NUMBERS
from shape import (
    ANY_INDEX,
    BINS,
    MAX_COUNTER,
    Buffer,
    Dice,
    Guard,
    Mapping,
    Role,
    Shape,
    choose_block,
)

MAX_THREADS = 6000
ROUND = 16  # the variants with wide accesses want pointers and strides to be multiples of it
WORD_BYTES = 8


def round_up(number: int) -> int:
    return -(-number // ROUND) * ROUND


@dataclass
class Geometry:
    grid: list[int]
    block: list[int]
    spans: list[int]
    extents: list[int]
    pitch: int

    @property
    def count(self) -> int:
        return self.pitch * self.extents[1] * self.extents[2]


def choose_grid(dice: Dice, shape: Shape, block: list[int]) -> list[int]:
    most = [[37], [19, 9], [9, 5, 3]][shape.launch_rank - 1]
    while True:
        grid = [dice.pick(dice.randint(1, limit), dice.pick(1, 2, 4, 8, 16)) for limit in most]
        if prod(grid) * prod(block) <= MAX_THREADS:
            return grid


def choose_extents(dice: Dice, shape: Shape, grid: list[int], spans: list[int]) -> list[int]:
    """They may leave whole blocks outside the data, and some of the data without threads."""
    if shape.guard is Guard.NONE:
        return list(spans)
    if shape.mapping is Mapping.ROW_PER_BLOCK:
        return [dice.randint(1, 300), dice.randint(max(grid[0] - 2, 1), grid[0]), 1]
    if shape.mapping is Mapping.FLAT:
        width, depth = dice.randint(1, 70), dice.randint(1, 3) if shape.rank == 3 else 1
        return [width, max(spans[0] // (width * depth), 1), depth]
    extents = [1, 1, 1]
    for axis in range(shape.rank):
        span = spans[axis]
        extent = dice.pick(span, span - dice.randint(1, 5), dice.randint(1, span))
        if shape.mapping is Mapping.STRIDED and axis < 2:
            extent += dice.pick(0, span, dice.randint(1, span))
        extents[axis] = max(extent, 1)
    return [extents[1], extents[0], extents[2]] if shape.mapping is Mapping.SWAPPED else extents


def choose_geometry(dice: Dice, shape: Shape, is_round: bool) -> Geometry:
    assumed = list(shape.constant_block or choose_block(dice, shape))
    block = list(assumed)
    # A block that is smaller than the source assumes leaves gaps, and still has no race.
    if shape.constant_block and not shape.has_warp_operations and dice.chance(0.2):
        axis = dice.randrange(len(block))
        block[axis] = dice.randint(1, block[axis])
    grid = choose_grid(dice, shape, assumed)
    grid, block, assumed = ((sizes + [1, 1])[:3] for sizes in (grid, block, assumed))
    spans = [blocks * threads for blocks, threads in zip(grid, assumed, strict=True)]
    extents = choose_extents(dice, shape, grid, spans)
    has_pitch = shape.pitch == "pitch"
    if is_round:
        spans[0] = round_up(spans[0])
        is_ragged = (has_pitch or shape.rank == 1) and dice.chance(0.6)
        extents[0] = extents[0] if is_ragged else round_up(extents[0])
        extents[1] = round_up(extents[1]) if shape.rank > 1 and dice.chance(0.3) else extents[1]
    pitch = extents[0] + has_pitch * dice.pick(0, 1, 4, 7)
    return Geometry(
        grid, block, spans, extents, round_up(pitch) if is_round and has_pitch else pitch
    )


def room_for(buffer: Buffer, geometry: Geometry) -> tuple[int, int]:
    """The elements before its pointer, and from there on."""
    match buffer.role:
        case Role.OUTPUT:
            return 0, buffer.slots * geometry.count + 1
        case Role.TRACE | Role.EXCHANGE:
            return 0, prod(geometry.spans)
        case Role.BINS:
            return 0, BINS
    after = 3 * geometry.count + MAX_COUNTER * (geometry.pitch + 1) + ANY_INDEX
    return round_up(2 * geometry.pitch + ANY_INDEX), after


def place_buffers(
    dice: Dice, shape: Shape, geometry: Geometry, is_round: bool
) -> tuple[list[str], dict[str, str]]:
    """The plan's lines for them, and the word for each one's pointer."""
    lines: list[str] = []
    pointers: dict[str, str] = {}
    for buffer in shape.buffers:
        twin = buffer.name.removeprefix("other_")
        if twin in pointers and dice.chance(0.1):
            pointers[buffer.name] = pointers[twin]
        elif buffer.role is Role.OPTIONAL and dice.chance(0.5):
            pointers[buffer.name] = "0"
        else:
            before, after = room_for(buffer, geometry)
            before += dice.pick(0, 0, ROUND) if is_round else dice.pick(0, 0, 1, 2, 3, 4)
            size = buffer.element.size
            pointers[buffer.name] = f"@{len(lines)}+{before * size}"
            lines.append(f"buffer {buffer.element.contents} {(before + after) * size}")
    return lines, pointers


def number_lines(dice: Dice, geometry: Geometry) -> list[str]:
    values = dict(zip("whd", geometry.extents, strict=True)) | {
        "pitch": geometry.pitch,
        "count": geometry.count,
        "span_x": geometry.spans[0],
        "span_y": geometry.spans[1],
        "trips": dice.pick(0, 1, 4, 16, dice.randint(2, 13), dice.randint(2, 13)),
        "salt": dice.getrandbits(32),
        "bias": 2**32 - dice.pick(16, dice.randint(1, 40)),
        "zero": 0,
        "scale": int.from_bytes(struct.pack("<f", dice.uniform(-2, 2)), "little"),
    }
    return [
        f"{'float' if type_name == 'float' else 'integer'} {values[name]}"
        for name, type_name in NUMBERS.items()
    ]


def random_launch(dice: Dice, shape: Shape) -> str:
    is_round = dice.chance(0.65)
    geometry = choose_geometry(dice, shape, is_round)
    lines, pointers = place_buffers(dice, shape, geometry, is_round)
    views = [pointers[buffer.name] for buffer in shape.buffers if buffer.is_in_struct]
    table = [pointers[buffer.name] for buffer in shape.buffers if buffer.is_in_table]
    arguments = [f"pointer {pointers[b.name]}" for b in shape.buffers if not b.is_in_struct]
    if views:
        arguments.append(f"struct 0 {' '.join(views)}")
    if table:
        arguments.append(f"pointer @{len(lines)}+0")
        lines.append(f"buffer bits {WORD_BYTES * (len(table) + 1)} 0 {' '.join(table)}")
    has_dynamic = any(tile.name == "dynamic" for tile in shape.tiles)
    shared_bytes = has_dynamic * (4 * prod(geometry.block) + dice.pick(0, 0, 1, 20))
    sizes = " ".join(map(str, [*geometry.grid, *geometry.block, shared_bytes]))
    lines += [*arguments, *number_lines(dice, geometry), f"launch {KERNEL_NAME} {sizes}"]
    return "\n".join(lines) + "\n"
