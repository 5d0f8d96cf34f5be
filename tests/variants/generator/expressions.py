"""Random expressions. None has an effect, undefined behaviour, or an index out of bounds."""

from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from string import Formatter

from shape import ANY_INDEX, AXES, WARP_SIZE, Buffer, Dice, Kind, Role, Shape, Tile

VARIABLES = {
    Kind.WORD: ["u0", "u1", "u2"],
    Kind.LONG: ["l0"],
    Kind.FLOAT: ["f0", "f1"],
    Kind.DOUBLE: ["d0"],
}


class Together(IntEnum):
    """The largest group of threads that agree on a value, or take the same way."""

    THREAD = auto()
    WARP = auto()
    BLOCK = auto()


class Source(Enum):
    """What a value may depend on. Merged threads or blocks have some of these in common."""

    ARGUMENTS = auto()
    BLOCK = auto()
    WARP = auto()
    PLACE_IN_BLOCK = auto()
    ROW = auto()
    COLUMN = auto()
    ANYTHING = auto()

    @property
    def together(self) -> Together:
        if self in (Source.ARGUMENTS, Source.BLOCK):
            return Together.BLOCK
        return Together.WARP if self is Source.WARP else Together.THREAD


@dataclass(frozen=True)
class Jump:
    statement: str
    together: Together  # the threads that must all take it, or none


@dataclass(frozen=True)
class Scope:
    together: Together = Together.BLOCK
    has_element: bool = False  # whether x, y, z and `at` are inside the data
    is_in_function: bool = False  # where there are only variables
    counters: tuple[str, ...] = ()
    tiles: tuple[Tile, ...] = ()  # those that no thread is writing
    jumps: tuple[Jump, ...] = ()
    depth: int = 0


# In these forms, {word}, {float} and so on are expressions, {leaf} is one without operators, and
# {test} is a condition.
INTEGER_FORMS = [
    "({same} + {same})",
    "({same} + {same})",
    "({same} - {same})",
    "({same} * {same})",
    "({same} ^ {same})",
    "({same} | {leaf} << {small})",
    "({same} >> ({word} & 15))",
    "({same} / {small}u)",
    "({same} % (({word} & 63) + 1))",
    "min({same}, {same})",
    "({test} ? {same} : {same})",
]
REAL_FORMS = [
    "({same} * {leaf} + {same})",
    "({same} * {leaf} + {same})",
    "({same} - {leaf} * {leaf})",
    "({leaf} * {leaf} + {leaf} * {leaf})",
    "({same} + {same})",
    "({same} * {leaf})",
    "(-{same})",
    "({same} / (fabs({same}) + 1))",
    "({test} ? {same} : {same})",
]
FORMS = {
    Kind.WORD: [
        *INTEGER_FORMS,
        "(unsigned)((int){word} >> {small})",
        "(unsigned)((int){word} / (int)(({word} & 7) + 1))",
        "(unsigned)max((int){word}, (int){word})",
        "(unsigned)((short){word} * (signed char){word})",
        "(unsigned)min(max((int)({word} & 1023) - 300, 0), 255)",
        "(unsigned)({test})",
        "(unsigned)__popc({word})",
        "__umulhi({word}, {word})",
    ],
    Kind.LONG: [*INTEGER_FORMS, "(uint64_t)(int){word}", "((uint64_t){word} * {word})"],
    Kind.FLOAT: [*REAL_FORMS, "((float)({word} & 255) * 0.01f)"],
    Kind.DOUBLE: [*REAL_FORMS, "((double)(int){word} * 1e-9)"],
}
MATHS_FORMS = [
    "sqrt(fabs({same}))",
    "fma({same}, {leaf}, {same})",
    "fmin({same}, {same})",
    "fmax({same}, {same})",
    "floor({same} * {small})",
    # These are never given a constant, which an optimised build for a GPU would round differently.
    "rsqrt(fabs({same}) + gridDim.z)",
    "exp(-fabs({same}) / gridDim.z)",
    "log(fabs({same}) + gridDim.z)",
    "tanh({same} / gridDim.z)",
    "sin({same} / gridDim.z)",
]
CONVERSIONS = {
    (Kind.WORD, Kind.LONG): "(unsigned)({long} >> {small})",
    (Kind.WORD, Kind.FLOAT): "(unsigned)(int)({float} * 1000)",
    (Kind.WORD, Kind.DOUBLE): "(unsigned)(int)({double} * 1000)",
    (Kind.FLOAT, Kind.DOUBLE): "(float){double}",
    (Kind.DOUBLE, Kind.FLOAT): "(double){float}",
}
TESTS = [
    "({word} & {small})",
    "({word} % {small}u == 0)",
    "({word} < {word})",
    "((int){word} > {small})",
    "({word} % 61 != 0)",
    "({word} % 61 == 0)",
]

# Indices of inputs, for a thread that has an element. {counter} is a loop's, and {near} is -2 to 2.
ROW_INDICES = ["y * {pitch} + {counter}", "y", "y + {counter}"]
COLUMN_INDICES = [
    "{counter} * {pitch} + x",
    "x",
    "x + {counter}",
    "(int)x + {near}",
    "w - 1 - x",
    "x / 2",
    # These wrap round between neighbouring threads.
    "(unsigned char)(x + bias)",
    "(signed char)(x + bias)",
    "((unsigned)x + bias) % 200",
    "(int)((unsigned)x + bias)",
]
ELEMENT_INDICES = [
    *["at"] * 8,
    "(int)at + {near}",
    "(int)at + {near}",
    "(int)at + {near} * {pitch}",
    "at + {counter}",
    "y * {pitch} + min(max((int)x + {near}, 0), w - 1)",
    "min(max((int)y + {near}, 0), h - 1) * {pitch} + x",
    "y * {pitch} + (x + {counter}) % w",
    "(unsigned)at / 32 * 32 + ((unsigned)x + 1) % 32",
    "2 * at",
    "2 * at + 1",
    "3 * at + {counter}",
    "x * h + y",
    "{word} % count",
]


class Expressions:
    def __init__(self, dice: Dice, shape: Shape) -> None:
        self.dice = dice
        self.shape = shape
        self.functions: list[str] = []  # each takes two words, and returns one

    def fill(self, form: str, kind: Kind, scope: Scope, source: Source, depth: int) -> str:
        """Gives each field of the form a value of its own."""
        parts = []
        for text, name, _, _ in Formatter().parse(form):
            parts += [text, self.field(name, kind, scope, source, depth) if name else ""]
        return "".join(parts)

    def field(self, name: str, kind: Kind, scope: Scope, source: Source, depth: int) -> str:
        match name:
            case "same":
                return self.value(kind, scope, source, depth)
            case "leaf":
                return self.leaf(kind, scope, source, depth)
            case "test":
                return self.test(scope, source, depth)
            case "small":
                return str(self.dice.randint(1, 9))
            case "near":
                return str(self.dice.pick(-2, -1, -1, 1, 1, 2))
            case "counter":
                return self.dice.choice(scope.counters or ("0", "1", "3"))
            case "pitch":
                return self.shape.pitch
        return self.value(Kind[name.upper()], scope, source, depth)

    def source(self, scope: Scope, together: Together = Together.THREAD) -> Source:
        """One on which at least that group of threads agrees."""
        mixes = self.shape.mixes_indices
        weights = {
            Source.ARGUMENTS: 2.0,
            Source.BLOCK: 2 * mixes,
            Source.WARP: self.shape.has_warp_operations,
            Source.PLACE_IN_BLOCK: mixes,
            Source.ROW: scope.has_element and self.shape.rank > 1,
            Source.COLUMN: scope.has_element,
            Source.ANYTHING: 5,
        }
        return self.dice.weighted({s: w for s, w in weights.items() if s.together >= together})

    def value(self, kind: Kind, scope: Scope, source: Source, depth: int) -> str:
        if depth <= 0 or self.dice.chance(0.25):
            return self.leaf(kind, scope, source, depth)
        forms = FORMS[kind]
        if kind.is_real and self.dice.chance(0.15):
            forms = MATHS_FORMS
        elif kind is Kind.WORD and self.functions and self.dice.chance(0.2):
            forms = [f"{name}({{word}}, {{word}})" for name in self.functions]
        elif self.dice.chance(0.1):
            forms = [CONVERSIONS.get((kind, other), "{leaf}") for other in self.shape.kinds]
        return self.fill(self.dice.choice(forms), kind, scope, source, depth - 1)

    def test(self, scope: Scope, source: Source, depth: int) -> str:
        forms = list(TESTS)
        if depth > 0:
            forms += ["({test} && {test})", "({test} || {test})"]
        if Kind.FLOAT in self.shape.kinds:
            forms += ["({float} < {float})"] * 2
        if scope.has_element and source in (Source.COLUMN, Source.ANYTHING):
            forms += ["(x > 0)", "(x < w - {small})", "(x >= {small} && x + 1 < w)", "(x != 5)"]
            forms += ["(x < {small} * 300)"]
        if scope.has_element and source in (Source.ROW, Source.ANYTHING):
            forms += ["(y > 0)", "(y + 1 < h)"] * (self.shape.rank > 1)
        if scope.has_element and source is Source.ANYTHING:
            forms += ["(x <= y * {small})", "(at < count / 2)"]
        return self.fill(self.dice.choice(forms), Kind.WORD, scope, source, depth - 1)

    def leaf(self, kind: Kind, scope: Scope, source: Source, depth: int) -> str:
        is_free = source is Source.ANYTHING
        has_memory = not scope.is_in_function and depth >= -1
        tiles = [tile for tile in scope.tiles if tile.kind is kind]
        weights = {
            "constant": 1.0,
            "variable": 4 * (is_free or scope.is_in_function),
            "index": 0 if scope.is_in_function else 1 if is_free or kind.is_real else 4,
            "input": 4 * has_memory,
            "output": has_memory and is_free and scope.has_element,
            "tile": 4 * (has_memory and is_free and bool(tiles)),
        }
        match self.dice.weighted(weights):
            case "constant":
                return self.constant(kind)
            case "variable":
                return self.dice.choice(VARIABLES[kind])
            case "index":
                return self.index_value(kind, scope, source)
            case "input":
                return self.input(kind, scope, source, depth - 1)
            case "output":
                return f"({kind.value}){self.output(kind, scope, depth - 1)}"
        return f"({kind.value}){self.dice.choice(tiles).name}[{self.tile_index(scope)}]"

    def constant(self, kind: Kind) -> str:
        if kind.is_real:
            return f"{self.dice.uniform(0.1, 1.5):.3f}{'f' * (kind is Kind.FLOAT)}"
        number = self.dice.pick(0, 1, 3, 255, 0x80000000, 0xFFFFFFFF, self.dice.getrandbits(32))
        return f"{number:#x}u" if kind is Kind.WORD else f"(uint64_t){number:#x}u"

    def index_value(self, kind: Kind, scope: Scope, source: Source) -> str:
        axes = AXES[: self.shape.launch_rank]
        names = {
            Source.ARGUMENTS: ["w", "h", "salt", "trips", "CONSTANTS[trips & 7]"],
            Source.BLOCK: ["block", *(f"blockIdx.{axis}" for axis in axes)],
            Source.WARP: [f"(t / {WARP_SIZE})", f"(t / {WARP_SIZE} + block)"],
            Source.PLACE_IN_BLOCK: ["t", *(f"threadIdx.{axis}" for axis in axes)],
            Source.ROW: ["y", "z"],
            Source.COLUMN: ["x"],
            Source.ANYTHING: ["at", "x", "y"] if scope.has_element else ["gx"],
        }[source]
        if source is Source.ARGUMENTS and self.shape.mixes_indices:
            names += [f"{size}.{axis}" for size in ("gridDim", "blockDim") for axis in axes]
        if source is Source.BLOCK and scope.tiles:
            names += ["broadcast"] * 2
        if source is Source.ANYTHING:
            names += ["CONSTANTS[u0 & 7]", "private[u1 % 6]", "private[2]"]
        name = self.dice.choice(names + list(scope.counters))
        if kind.is_real:
            return self.dice.pick(f"({kind.value})scale", f"(({kind.value})({name} % 16) / 7)")
        return f"({kind.value}){name}"

    def tile_index(self, scope: Scope) -> str:
        counter = self.dice.choice(scope.counters or ("1",))
        return self.dice.pick(
            "t",
            "0",
            "threads - 1 - t",
            f"(t + {counter}) % threads",
            f"{counter} % threads",
            f"threadIdx.y * blockDim.x + {counter} % blockDim.x",
            f"{counter} % blockDim.y * blockDim.x + threadIdx.x",
            "u0 % threads",
        )

    def pointer(self, buffer: Buffer, scope: Scope, source: Source, depth: int) -> str:
        """One of the ways to spell it, which hide more or less of where it comes from."""
        if buffer.is_in_table and self.dice.chance(0.5):
            return f"table->{buffer.name}"
        twins = [other for other in self.shape.buffers if other.name == f"other_{buffer.name}"]
        if twins and depth >= 0 and self.dice.chance(0.2):
            return f"({self.test(scope, source, 0)} ? {buffer.pointer} : {twins[0].pointer})"
        if self.dice.chance(0.02):
            return f"((__typeof__({buffer.pointer}))((size_t){buffer.pointer} + zero))"
        return buffer.pointer

    def member(self, role: Role, kind: Kind) -> tuple[Buffer, str]:
        buffer = self.dice.choice(
            [b for b in self.shape.having(role) if b.element.members_of(kind)]
        )
        return buffer, self.dice.choice(buffer.element.members_of(kind))

    def input_index(self, scope: Scope, source: Source, depth: int) -> str:
        forms = [f"{{word}} % {ANY_INDEX}"]
        if source is Source.ARGUMENTS:
            forms += ["{counter}"] * 3
        elif source is Source.PLACE_IN_BLOCK:
            forms += ["t", "t + {counter}", "{counter} * {pitch} + threadIdx.x"]
            forms += ["salt % 4 * 32 + (threadIdx.x + 1) % 32"]
        elif source is Source.ROW:
            forms = ROW_INDICES
        elif source is Source.COLUMN:
            forms = COLUMN_INDICES
        elif source is Source.ANYTHING and scope.has_element:
            forms = self.dice.pick(ROW_INDICES, COLUMN_INDICES, *[ELEMENT_INDICES] * 4)
        return self.fill(self.dice.choice(forms), Kind.WORD, scope, source, depth)

    def input(self, kind: Kind, scope: Scope, source: Source, depth: int) -> str:
        buffer, member = self.member(Role.INPUT, kind)
        pointer = self.pointer(buffer, scope, source, depth)
        index = self.input_index(scope, source, depth)
        optional = self.shape.having(Role.OPTIONAL)
        if optional and kind is Kind.WORD and self.dice.chance(0.3):
            return f"({optional[0].pointer} ? {optional[0].pointer}[{index}] : 7u)"
        if not member and self.dice.chance(0.04):
            return f"({kind.value})__ldg(&{pointer}[{index}])"
        return f"({kind.value}){pointer}[{index}]{member}"

    def own_element(self, buffer: Buffer, scope: Scope, depth: int) -> str:
        slots = [str(slot) for slot in range(buffer.slots)]
        slots += [f"({name} % {buffer.slots})" for name in ("u0", *scope.counters)]
        pointer = self.pointer(buffer, scope, Source.ANYTHING, depth)
        return f"{pointer}[{buffer.place.format(slot=self.dice.choice(slots))}]"

    def output(self, kind: Kind, scope: Scope, depth: int) -> str:
        buffer, member = self.member(Role.OUTPUT, kind)
        return self.own_element(buffer, scope, depth) + member
