"""The source of a random kernel: its indices and guards, with random statements among them."""

from dataclasses import replace

from expressions import VARIABLES, Jump, Scope, Together
from shape import AXES, EXTENTS, TYPE_DEFINITIONS, Buffer, Dice, Guard, Kind, Mapping, Role, Shape
from statements import BARRIER, THREAD_NUMBER, Lines, Statements, braced

KERNEL_NAME = "random_kernel"

# These follow the pointers, and launches.py gives them values.
NUMBERS = {
    "w": "int",
    "h": "int",
    "d": "int",
    "pitch": "int",
    "count": "int",  # of the elements, with each row's padding
    "span_x": "int",  # more than any gx
    "span_y": "int",
    "trips": "int",
    "salt": "unsigned",
    "bias": "unsigned",  # a small negative number
    "zero": "unsigned",
    "scale": "float",
}

BLOCK_NAMES = [
    "const unsigned t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;",
    "const unsigned threads = blockDim.x * blockDim.y * blockDim.z;",
    "const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;",
]
BLOCK_NAMES_IN_ONE_DIMENSION = [
    "const unsigned t = threadIdx.x, threads = blockDim.x, block = blockIdx.x;"
]


def struct_of(name: str, buffers: list[Buffer]) -> Lines:
    members = "".join(f"{buffer.declaration}; " for buffer in buffers)
    return [f"typedef struct {{ int tag; {members}}} {name};"] if buffers else []


class KernelWriter:
    def __init__(self, dice: Dice, shape: Shape) -> None:
        self.dice = dice
        self.shape = shape
        self.statements = Statements(dice, shape)
        self.functions: Lines = []

    def inlining(self) -> str:
        return "static __noinline__" if self.dice.chance(0.05) else "static"

    # ---- Indices ----

    def global_index(self, axis: int) -> str:
        """Another number for each thread along that axis of the launch."""
        shape = self.shape
        if axis >= shape.launch_rank:
            return "0"
        block, thread = f"blockIdx.{AXES[axis]}", f"threadIdx.{AXES[axis]}"
        size, blocks = f"blockDim.{AXES[axis]}", f"gridDim.{AXES[axis]}"
        forms = {f"{thread} * {blocks} + {block}": 0.3}
        if shape.constant_block:
            constant = shape.constant_block[axis]
            size = str(constant)
            if constant.bit_count() == 1:
                forms[f"{block} << {constant.bit_length() - 1} | {thread}"] = 2
        forms |= {
            f"{block} * {size} + {thread}": 8,
            f"{thread} + {size} * {block}": 2,
            f"({shape.index_type}){block} * {size} + {thread}": 3,
            f"(int){block} * (int){size} + (int){thread}": 1,
            f"({blocks} - 1 - {block}) * {size} + {thread}": 0.3,
            f"{block} * {size} + ({size} - 1 - {thread})": 0.3,
        }
        index = self.dice.weighted(forms)
        if self.dice.chance(0.1):
            name = f"global_{AXES[axis]}"
            head = f"{self.inlining()} {shape.index_type} {name}(void)"
            self.functions += braced(head, [f"return {index};"])
            return f"{name}()"
        return index

    def declare(self, **values: str) -> Lines:
        return [f"const {self.shape.index_type} {name} = {text};" for name, text in values.items()]

    def declare_at(self) -> Lines:
        rows = ["", "y", "(z * h + y)"][self.shape.rank - 1]
        return self.declare(at=f"{rows} * {self.shape.pitch} + x" if rows else "x")

    def coordinates(self) -> tuple[Lines, list[str]]:
        """Their declarations, and the tests that they are inside the data."""
        shape = self.shape
        if shape.mapping is Mapping.FLAT:
            return self.declare(x="gx % w", y="gx / w % h", z="gx / (w * h)"), ["gx < w * h * d"]
        x, y = ("gy", "gx") if shape.mapping is Mapping.SWAPPED else ("gx", "gy")
        tests = [f"{AXES[axis]} < {EXTENTS[axis]}" for axis in range(shape.rank)]
        if shape.guard is not Guard.NONE:
            offset = self.dice.weighted({"": 8, " + 1": 1, " - 3": 1})
            x += offset
            if offset == " - 3" and shape.index_type in ("int", "long"):
                tests.append("x >= 0")
            if self.dice.chance(0.15):
                tests += ["x > 0", "x < w - 1"]
        self.dice.shuffle(tests)
        return self.declare(x=x, y=y, z="gz"), tests

    def element_loops(self) -> list[Lines]:
        index = self.shape.index_type
        if self.shape.mapping is Mapping.ROW_PER_BLOCK:
            headers = [
                ["if (blockIdx.x < h)", *self.declare(y="blockIdx.x", z="0")],
                [f"for ({index} x = threadIdx.x; x < w; x += blockDim.x)"],
            ]
        else:
            headers = [
                [f"for ({index} {a} = g{a}; {a} < {extent}; {a} += gridDim.{a} * blockDim.{a})"]
                for a, extent in zip(AXES[: self.shape.rank], EXTENTS, strict=False)
            ][::-1]
            headers[-1] += self.declare(**dict.fromkeys(AXES[self.shape.rank :], "0"))
        headers[-1] += self.declare_at()
        return headers

    # ---- The parts of the body ----

    def variables(self, first: str, second: str) -> Lines:
        initial = {
            Kind.WORD: [first, second, "5"],
            Kind.LONG: [second],
            Kind.FLOAT: ["0", f"{second} % 8 * 0.3f"],
            Kind.DOUBLE: ["0.7"],
        }
        return [
            f"{kind.value} {name} = {value};"
            for kind in self.shape.kinds
            for name, value in zip(VARIABLES[kind], initial[kind], strict=True)
        ]

    def add_function(self) -> None:
        name = f"function{len(self.statements.expressions.functions)}"
        leave = Jump("return u0 + 1;", Together.THREAD)
        scope = Scope(Together.THREAD, is_in_function=True, jumps=(leave,))
        body = self.variables("a", "b") + self.statements.several(scope, self.dice.randint(1, 4))
        head = f"{self.inlining()} unsigned {name}(unsigned a, unsigned b)"
        self.functions += braced(head, [*body, "return u0 + u1 * 3 + u2;"])
        self.statements.expressions.functions.append(name)

    def first_tiles(self) -> Lines:
        """No thread has returned yet, so each element gets a value."""
        if not self.shape.tiles:
            return []
        lines = ["__shared__ unsigned broadcast;", "if (t == 0) broadcast = salt + block;"]
        for tile in self.shape.tiles:
            value = self.statements.value(tile.kind, Scope(), 1)
            lines += [tile.declaration, f"{tile.name}[t] = {value};"]
        return [*lines, BARRIER]

    def work_on_element(self, scope: Scope, budget: int) -> Lines:
        # Merged variants treat a window specially while nothing has had an effect.
        lines = self.statements.window(scope) if self.dice.chance(0.25) else []
        for kind in self.shape.kinds:
            lines += [f"{VARIABLES[kind][0]} += {self.statements.value(kind, scope, 1)};"]
        lines += self.statements.several(scope, budget)
        for kind in self.shape.kinds:
            total = " + ".join(VARIABLES[kind])
            target = self.statements.expressions.output(kind, scope, 0)
            lines += self.statements.update(target, kind, total)
        return lines

    def early_returns(self, tests: list[str]) -> Lines:
        if self.dice.chance(0.5):
            return [f"if (!({test})) return;" for test in tests]
        return [f"if (!({' && '.join(tests)})) return;"]

    def work(self, tests: list[str]) -> Lines:
        shape, statements = self.shape, self.statements
        leave = Jump("return;", Together.WARP if shape.has_warp_operations else Together.THREAD)
        scope = Scope(tiles=tuple(shape.tiles), jumps=(leave,))
        budget = self.dice.pick(0, 1, 2, 3, 4, 6, 8, 12)
        traces = shape.having(Role.TRACE)
        waits = shape.has_barriers or shape.has_warp_operations
        if shape.guard is not Guard.BRANCH:
            lines = statements.several(scope, self.dice.randint(0, 2) * bool(traces))
            lines += self.early_returns(tests) if shape.guard is Guard.RETURN else []
            return lines + self.work_on_element(
                replace(scope, has_element=True), budget + 3 * waits
            )
        outside, inside = (budget // 2 + 2, 2) if waits else (2 * bool(traces), budget)
        lines = statements.several(scope, self.dice.randint(0, outside))
        lines += statements.elements(scope, lambda inner: self.work_on_element(inner, inside))
        lines += statements.several(scope, outside)
        for trace in traces:
            parts = [f"(int)({name} * 999)" for kind in shape.kinds for name in VARIABLES[kind]]
            lines += [f"{trace.pointer}[{THREAD_NUMBER}] += 0u + {' + '.join(parts)};"]
        return lines

    def body(self) -> Lines:
        shape = self.shape
        lines = self.declare(**{f"g{AXES[axis]}": self.global_index(axis) for axis in range(3)})
        if shape.mixes_indices:
            lines += BLOCK_NAMES if shape.launch_rank > 1 else BLOCK_NAMES_IN_ONE_DIMENSION
        tests: list[str] = []
        if shape.loops_over_elements:
            self.statements.element_headers = self.element_loops()
        else:
            declarations, tests = self.coordinates()
            lines += declarations + self.declare_at()
            self.statements.element_headers = [[f"if ({' && '.join(tests)})"]]
        lines += self.variables("0", "salt") + ["unsigned private[6] = {1, 2, 3, 4, 5, salt};"]
        return lines + self.first_tiles() + self.work(tests)

    def source(self) -> str:
        buffers = self.shape.buffers
        views = struct_of("Views", [buffer for buffer in buffers if buffer.is_in_struct])
        table = struct_of("Table", [buffer for buffer in buffers if buffer.is_in_table])
        parameters = [buffer.declaration for buffer in buffers if not buffer.is_in_struct]
        parameters += ["Views views"] * len(views) + ["const Table *table"] * len(table)
        parameters += [f"{type_name} {name}" for name, type_name in NUMBERS.items()]
        constants = ", ".join(str(self.dice.getrandbits(20)) for _ in range(8))
        for _ in range(self.dice.pick(0, 0, 0, 1, 2)):
            self.add_function()
        body = self.body()
        lines = [
            *TYPE_DEFINITIONS,
            *views,
            *table,
            f"__constant__ unsigned CONSTANTS[8] = {{{constants}}};",
            f"{self.inlining()} void add_to(unsigned *sum, unsigned value) {{ *sum += value; }}",
            *self.functions,
            *braced(f"__global__ void {KERNEL_NAME}({', '.join(parameters)})", body),
        ]
        return "\n".join(lines) + "\n"
