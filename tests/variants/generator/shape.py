"""What is decided about a random kernel before its statements: its indices and its buffers.

These decisions keep it free of races and in bounds. The data is `w` by `h` by `d` elements, in rows
of `pitch`. Each element belongs to one thread, which alone uses that element's part of an output.
Inputs are never written, and have room on both sides for every index that the generator writes.
"""

from dataclasses import dataclass, field, replace
from enum import Enum, auto
from random import Random
from typing import TypeVar

Item = TypeVar("Item")

AXES = "xyz"
EXTENTS = "whd"
WARP_SIZE = 32
MAX_BLOCK_THREADS = 256
MAX_COUNTER = 24  # every loop's counter is below this, and not negative
ANY_INDEX = 256  # any thread may read an input this far on either side of its pointer
BINS = 16


class Dice(Random):
    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def pick(self, *items: Item) -> Item:
        return self.choice(items)

    def weighted(self, weights: dict[Item, float]) -> Item:
        return self.choices(list(weights), list(weights.values()))[0]


class Kind(Enum):
    """The types in which a kernel computes. The integers are unsigned, so nothing overflows."""

    WORD = "unsigned"
    LONG = "uint64_t"
    FLOAT = "float"
    DOUBLE = "double"

    @property
    def is_real(self) -> bool:
        return self in (Kind.FLOAT, Kind.DOUBLE)


@dataclass(frozen=True)
class Element:
    name: str
    size: int
    contents: str  # as plan.h describes them
    members: tuple[tuple[str, Kind], ...]

    def members_of(self, kind: Kind) -> list[str]:
        return [member for member, its_kind in self.members if its_kind is kind]


def element_of(name: str, size: int, kind: Kind, members: str = "") -> Element:
    contents = {Kind.FLOAT: "floats", Kind.DOUBLE: "doubles"}.get(kind, "bits")
    names = [f".{member}" for member in members] or [""]
    return Element(name, size, contents, tuple((member, kind) for member in names))


TYPE_DEFINITIONS = [
    "typedef struct { float x, y, z; } Point;",
    "typedef struct { float weight; int count; short tag; unsigned char low, high; } Record;",
]
WORDS = element_of("unsigned", 4, Kind.WORD)
RECORD_WORDS = tuple((member, Kind.WORD) for member in (".count", ".tag", ".low", ".high"))
ELEMENTS = {
    element_of("unsigned char", 1, Kind.WORD): 3.0,
    element_of("signed char", 1, Kind.WORD): 1,
    element_of("short", 2, Kind.WORD): 1,
    element_of("unsigned short", 2, Kind.WORD): 1,
    element_of("int", 4, Kind.WORD): 3,
    WORDS: 3,
    element_of("uchar4", 4, Kind.WORD, "xyzw"): 1,
    element_of("int2", 8, Kind.WORD, "xy"): 0.5,
    element_of("long long", 8, Kind.LONG): 3,
    element_of("float", 4, Kind.FLOAT): 8,
    element_of("float4", 16, Kind.FLOAT, "xyzw"): 1,
    element_of("Point", 12, Kind.FLOAT, "xyz"): 1,
    element_of("double", 8, Kind.DOUBLE): 6,
    Element("Record", 12, "mixed", ((".weight", Kind.FLOAT), *RECORD_WORDS)): 1,
}


class Role(Enum):
    INPUT = auto()
    OPTIONAL = auto()  # an input that may be null
    OUTPUT = auto()
    TRACE = auto()  # a word for each thread, also those outside the data
    EXCHANGE = auto()  # the same in blocks' order, used as if it were shared memory
    BINS = auto()  # for one commutative atomic operation


@dataclass(frozen=True)
class Buffer:
    name: str
    role: Role
    element: Element
    is_in_struct: bool = False
    is_in_table: bool = False  # its address is also in memory, under the same name
    place: str = ""  # of an output: the index of a thread's slot
    slots: int = 1

    @property
    def declaration(self) -> str:
        is_constant = self.role in (Role.INPUT, Role.OPTIONAL)
        return f"{'const ' * is_constant}{self.element.name} *{self.name}"

    @property
    def pointer(self) -> str:
        return f"views.{self.name}" if self.is_in_struct else self.name


@dataclass(frozen=True)
class Tile:
    """An array with an element for each thread of a block."""

    name: str
    kind: Kind
    declaration: str


class Mapping(Enum):
    """How threads find their elements."""

    DIRECT = auto()
    SWAPPED = auto()  # threads along x go down a column
    FLAT = auto()  # one index is divided into coordinates
    STRIDED = auto()
    ROW_PER_BLOCK = auto()


class Guard(Enum):
    RETURN = auto()
    BRANCH = auto()
    NONE = auto()  # the data covers the grid


@dataclass
class Shape:
    rank: int
    mapping: Mapping
    guard: Guard
    index_type: str
    pitch: str  # an argument of its own, or `w`
    kinds: list[Kind]
    has_barriers: bool
    has_warp_operations: bool
    mixes_indices: bool  # whether statements use blockIdx, threadIdx and gridDim by themselves
    constant_block: tuple[int, ...] = ()  # what the source has in place of blockDim
    buffers: list[Buffer] = field(default_factory=list)
    tiles: list[Tile] = field(default_factory=list)

    @property
    def launch_rank(self) -> int:
        return 1 if self.mapping in (Mapping.FLAT, Mapping.ROW_PER_BLOCK) else self.rank

    @property
    def loops_over_elements(self) -> bool:
        return self.mapping in (Mapping.STRIDED, Mapping.ROW_PER_BLOCK)

    def having(self, role: Role) -> list[Buffer]:
        return [buffer for buffer in self.buffers if buffer.role is role]


def choose_element(dice: Dice, shape: Shape, kind: Kind) -> Element:
    return dice.weighted(
        {
            element: weight
            for element, weight in ELEMENTS.items()
            if element.members_of(kind) and all(its in shape.kinds for _, its in element.members)
        }
    )


def choose_output(dice: Dice, shape: Shape, name: str, kind: Kind) -> Buffer:
    slots = dice.pick(2, 3, 4)
    place, slots = dice.weighted(
        {
            ("at", 1): 8,
            ("at + 1", 1): 1,
            ("count - 1 - at", 1): 1,
            ("(z * w + x) * h + y", 1): 1,
            (f"at * {slots} + {{slot}}", slots): 2,
            ("at + {slot} * count", slots): 1,
        }
    )
    return Buffer(name, Role.OUTPUT, choose_element(dice, shape, kind), place=place, slots=slots)


def choose_buffers(dice: Dice, shape: Shape) -> list[Buffer]:
    buffers = []
    for kind in shape.kinds:
        name = kind.name.lower()
        source = Buffer(f"{name}_in", Role.INPUT, choose_element(dice, shape, kind))
        for buffer in source, choose_output(dice, shape, f"{name}_out", kind):
            buffers.append(buffer)
            if dice.chance(0.4):
                buffers.append(replace(buffer, name=f"other_{buffer.name}"))
    extras = {Role.OPTIONAL: 0.15, Role.BINS: 0.15, Role.TRACE: 0.25}
    if shape.has_barriers or shape.has_warp_operations:
        extras |= {Role.TRACE: 1, Role.EXCHANGE: 0.3 * shape.has_barriers}
    buffers += [
        Buffer(role.name.lower(), role, WORDS) for role in extras if dice.chance(extras[role])
    ]
    in_struct, in_table = dice.pick(0, 0, 0, 0.6), dice.pick(0, 0, 0, 0, 0.5)
    return [
        replace(buffer, is_in_struct=dice.chance(in_struct), is_in_table=dice.chance(in_table))
        for buffer in buffers
    ]


def choose_tiles(dice: Dice, shape: Shape) -> list[Tile]:
    tiles = []
    for name in dice.pick(["tile"], ["tile", "other_tile"]):
        kind = dice.choice(shape.kinds)
        stored = dice.pick("unsigned", "int", "unsigned char") if kind is Kind.WORD else kind.value
        length = MAX_BLOCK_THREADS + dice.pick(0, 0, 1, 3)
        tiles.append(Tile(name, kind, f"__shared__ {stored} {name}[{length}];"))
    if dice.chance(0.4):
        tiles.append(Tile("dynamic", Kind.WORD, "extern __shared__ unsigned dynamic[];"))
    for buffer in shape.having(Role.EXCHANGE):
        declaration = f"unsigned *global_tile = {buffer.pointer} + block * threads;"
        tiles.append(Tile("global_tile", Kind.WORD, declaration))
    return tiles


def choose_block(dice: Dice, shape: Shape) -> tuple[int, ...]:
    whole_warps: dict[int, list[tuple[int, ...]]] = {
        1: [(32,), (64,), (96,), (128,), (256,)],
        2: [(16, 16), (32, 4), (8, 8), (16, 2), (4, 8), (32, 1), (1, 32)],
        3: [(8, 4, 2), (16, 2, 2), (4, 4, 4), (32, 2, 1)],
    }
    others: dict[int, list[tuple[int, ...]]] = {
        1: [(1,), (3,), (4,), (16,), (20,), (33,), (48,), (100,), (250,)],
        2: [(1, 1), (3, 5), (4, 4), (6, 2), (12, 7), (17, 3), (20, 12)],
        3: [(1, 1, 1), (3, 2, 3), (4, 3, 2), (10, 4, 3)],
    }
    is_whole = shape.has_warp_operations or dice.chance(0.6)
    return dice.choice((whole_warps if is_whole else others)[shape.launch_rank])


def choose_shape(dice: Dice, has_doubles: bool) -> Shape:
    rank = dice.pick(1, 1, 1, 2, 2, 2, 3)
    mappings = {Mapping.DIRECT: 8.0, Mapping.STRIDED: 1.5}
    if rank > 1:
        mappings |= {Mapping.SWAPPED: 1, Mapping.FLAT: 1.5, Mapping.ROW_PER_BLOCK: rank == 2}
    mapping = dice.weighted(mappings)
    has_barriers, has_warp_operations = dice.weighted(
        {(False, False): 13, (True, False): 4, (False, True): 1, (True, True): 2}
    )
    guards = {
        # A shuffle from a lane that has returned gives anything.
        Guard.RETURN: 0 if has_warp_operations else 4,
        Guard.BRANCH: 4,
        Guard.NONE: 2.0 * (mapping is Mapping.DIRECT),
    }
    others = {Kind.FLOAT: 0.7, Kind.LONG: 0.15, Kind.DOUBLE: 0.2 * has_doubles}
    shape = Shape(
        rank=rank,
        mapping=mapping,
        guard=dice.weighted(guards),
        index_type=dice.pick("int", "int", "int", "unsigned", "size_t", "long"),
        pitch=dice.pick("w", "pitch"),
        kinds=[Kind.WORD, *(kind for kind in others if dice.chance(others[kind]))],
        has_barriers=has_barriers,
        has_warp_operations=has_warp_operations,
        mixes_indices=has_barriers or has_warp_operations or dice.chance(0.15),
    )
    if shape.loops_over_elements:
        shape.guard = Guard.BRANCH
    elif dice.chance(0.25):
        shape.constant_block = choose_block(dice, shape)
    shape.buffers = choose_buffers(dice, shape)
    shape.tiles = choose_tiles(dice, shape) if has_barriers else []
    return shape
