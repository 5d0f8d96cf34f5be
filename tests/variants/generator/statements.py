"""Random statements. Every loop ends, and all threads that a wait names come to it together.

Each write to a tile has a barrier on both sides, so that any other statement may read it.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import count

from expressions import VARIABLES, Expressions, Jump, Scope, Source, Together
from shape import ANY_INDEX, BINS, MAX_BLOCK_THREADS, Dice, Kind, Role, Shape, Tile

MAX_DEPTH = 3
MAX_NESTED_LOOPS = 2
BARRIER = "__syncthreads();"
THREAD_NUMBER = "(gz * span_y + gy) * span_x + gx"

Lines = list[str]


def braced(head: str, body: Lines, tail: str = "") -> Lines:
    return [f"{head} {{".lstrip(), *(f"  {line}" for line in body), f"}}{tail}"]


def within(scope: Scope, together: Together) -> Scope:
    return replace(scope, together=min(scope.together, together), depth=scope.depth + 1)


def with_jumps(scope: Scope, *statements: str) -> Scope:
    """The new ones hide any of the same spelling."""
    outer = [jump for jump in scope.jumps if jump.statement not in statements]
    return replace(scope, jumps=(*outer, *(Jump(text, scope.together) for text in statements)))


class Statements:
    def __init__(self, dice: Dice, shape: Shape) -> None:
        self.dice = dice
        self.shape = shape
        self.expressions = Expressions(dice, shape)
        self.numbers = count()
        self.remaining = 0
        self.atomic = dice.pick("Add", "Add", "Max", "Min", "Xor", "Or")
        # The lines that open a region in which the thread has an element.
        self.element_headers: list[Lines] = []

    def value(self, kind: Kind, scope: Scope, depth: int = 2) -> str:
        source = Source.ANYTHING if self.dice.chance(0.7) else self.expressions.source(scope)
        return self.expressions.value(kind, scope, source, depth)

    def deciding_source(self, scope: Scope) -> Source:
        """A kernel with waits needs many branches that leave its threads together."""
        waits = self.shape.has_barriers or self.shape.has_warp_operations
        together = scope.together if waits and self.dice.chance(0.6) else Together.THREAD
        return self.expressions.source(scope, together)

    def several(self, scope: Scope, budget: int) -> Lines:
        """About that many, counting those inside others."""
        self.remaining = budget
        lines = []
        while self.remaining > 0:
            lines += self.statement(scope)
        return lines

    def body(self, scope: Scope) -> Lines:
        lines = self.statement(scope)
        while self.remaining > 0 and self.dice.chance(0.5):
            lines += self.statement(scope)
        return lines

    def statement(self, scope: Scope) -> Lines:
        self.remaining -= 1
        shape = self.shape
        nests = self.remaining > 0 and scope.depth < MAX_DEPTH
        loops = nests and len(scope.counters) < MAX_NESTED_LOOPS
        in_kernel = not scope.is_in_function
        has_barriers = in_kernel and shape.has_barriers and scope.together is Together.BLOCK
        has_warps = in_kernel and shape.has_warp_operations and scope.together >= Together.WARP
        weights: dict[Callable[[Scope], Lines], float] = {
            self.assignment: 5,
            self.guarded_division: 0.4,
            self.branch: 3 * nests,
            self.switch: 0.6 * nests,
            self.loop: 3 * loops,
            self.skipped_region: 0.5 * nests,
            self.jump: (0.6 + len(scope.counters)) * bool(self.jumps_from(scope)),
            self.guarded_load: 0.5 * in_kernel,
            self.private_store: 0.5 * in_kernel,
            self.pointer_walk: 0.3 * in_kernel,
            self.store: 4 * scope.has_element,
            self.window: 0.7 * scope.has_element,
            self.copy: 0.4 * scope.has_element,
            self.elements: 2 * (in_kernel and nests and not scope.has_element),
            self.trace: 2 * (in_kernel and bool(shape.having(Role.TRACE))),
            self.count_in_bin: 3 * (in_kernel and bool(shape.having(Role.BINS))),
            self.tile_store: 6 * has_barriers,
            self.tile_reduction: 1 * has_barriers,
            self.broadcast: 1 * has_barriers,
            self.counting_barrier: 1 * has_barriers,
            self.warp_operation: 6 * has_warps,
        }
        return self.dice.weighted(weights)(scope)

    # ---- Variables and memory ----

    def update(self, target: str, kind: Kind, value: str) -> Lines:
        # Which NaN arithmetic gives is not defined, and among integers it would be compared.
        if target.endswith(".weight"):
            return [f"{target} = fminf({value}, 100);"]
        operator = self.dice.pick("=", "+=", "+=", "-=" if kind.is_real else "^=")
        return [f"{target} {operator} {value};"]

    def assignment(self, scope: Scope) -> Lines:
        kind = self.dice.choice(self.shape.kinds)
        return self.update(self.dice.choice(VARIABLES[kind]), kind, self.value(kind, scope))

    def store(self, scope: Scope) -> Lines:
        kind = self.dice.choice(self.shape.kinds)
        target = self.expressions.output(kind, scope, 1)
        return self.update(target, kind, self.value(kind, scope))

    def copy(self, scope: Scope) -> Lines:
        """Of a whole element, which may be a struct."""
        output = self.dice.choice(self.shape.having(Role.OUTPUT))
        sources = [
            f"{buffer.pointer}[{self.expressions.input_index(scope, Source.ANYTHING, 0)}]"
            if buffer.role is Role.INPUT
            else self.expressions.own_element(buffer, scope, 0)
            for buffer in self.shape.having(Role.INPUT) + self.shape.having(Role.OUTPUT)
            if buffer.element == output.element
        ]
        return [f"{self.expressions.own_element(output, scope, 0)} = {self.dice.choice(sources)};"]

    def trace(self, scope: Scope) -> Lines:
        target = f"{self.shape.having(Role.TRACE)[0].pointer}[{THREAD_NUMBER}]"
        if self.dice.chance(0.15):
            return [f"u1 += atomicAdd(&{target}, {self.value(Kind.WORD, scope, 1)});"]
        return self.update(target, Kind.WORD, self.value(Kind.WORD, scope, 1))

    def count_in_bin(self, scope: Scope) -> Lines:
        pointer = self.shape.having(Role.BINS)[0].pointer
        index, operand = (self.value(Kind.WORD, scope, 1) for _ in range(2))
        return [f"atomic{self.atomic}(&{pointer}[{index} % {BINS}], {operand});"]

    def private_store(self, scope: Scope) -> Lines:
        target = f"private[{self.value(Kind.WORD, scope, 0)} % 6]"
        value = self.value(Kind.WORD, scope, 1)
        if self.dice.chance(0.3):
            return [f"add_to({self.dice.pick('&' + target, '&u2')}, {value});"]
        return self.update(target, Kind.WORD, value)

    def guarded_division(self, scope: Scope) -> Lines:
        cast, operator = self.dice.pick("", "(int)"), self.dice.pick("/", "%")
        quotient = f"{cast}{self.value(Kind.WORD, scope, 1)} {operator} divisor"
        divisor = f"int divisor = {self.value(Kind.WORD, scope, 1)} & 3;"
        return braced("", [divisor, f"if (divisor != 0) u0 += {quotient};"])

    def guarded_load(self, scope: Scope) -> Lines:
        """It faults where the guard is ignored."""
        buffer, member = self.expressions.member(Role.INPUT, Kind.WORD)
        index = f"uint64_t far = {self.value(Kind.WORD, scope, 1)} * 0x100000001ul & 0x100000000ff;"
        return braced("", [index, f"if (far < {ANY_INDEX}) u1 += {buffer.pointer}[far]{member};"])

    def pointer_walk(self, scope: Scope) -> Lines:
        kind = self.dice.choice(self.shape.kinds)
        buffer, member = self.expressions.member(Role.INPUT, kind)
        start = f"{buffer.pointer} + {'at' if scope.has_element else '3'}"
        length = f"{self.value(Kind.WORD, scope, 0)} % 7"
        head = f"for (const {buffer.element.name} *p = {start}, *end = p + {length}; p != end; p++)"
        return braced(head, [f"{VARIABLES[kind][0]} += (*p){member};"])

    def bounds_check(self, offset: str) -> str:
        """It may be wrong in any way, because the inputs have room around them."""
        axis, extent = self.dice.choice([("x", "w"), ("y", "h")][: self.shape.rank])
        sign, scale = self.dice.pick("+", "+", "-"), self.dice.pick("", "", "2 * ")
        index = self.dice.pick(*[axis] * 3, f"(int){axis}", f"(unsigned){axis}", f"{axis} + bias")
        index = f"({index} {sign} {scale}{offset})"
        return self.dice.pick(
            *[f"{index} >= 0 && {index} < {extent}"] * 3,
            f"(unsigned){index} < (unsigned){extent}",
            f"{index} > {self.dice.randint(0, 9)}",
            f"{extent} - 2 >= {index}",
            f"{index} != {extent}",
            f"{index} != 3",
            f"{index} < 0 || {index} >= {extent}",
        )

    def window(self, scope: Scope) -> Lines:
        kind = self.dice.choice(self.shape.kinds)
        buffer, member = self.expressions.member(Role.INPUT, kind)
        radius = self.dice.pick("1", "2", "trips", "trips % 4")
        heads = [
            f"for (int i = -({radius}); i <= {radius}; i++)",
            f"for (int i = {radius}; i >= 0; i--)",
            f"for (int i = 0; i < {radius}; i += {self.dice.pick(1, 2, 3)})",
        ]
        test = self.bounds_check("i")
        if self.dice.chance(0.3):
            heads = [f"for (int j = -1; j < trips % 3; j++) {head}" for head in heads]
            test = f"({test}) && ({self.bounds_check('j')})"
        total = self.dice.choice(VARIABLES[kind])
        term = f"({kind.value}){buffer.pointer}[(int)at + i]{member}"
        body = self.dice.pick(
            [f"if ({test}) {total} += {term};"],
            [f"{total} += {test} ? {term} : 1;"],
            [f"if (!({test})) {self.dice.pick('continue', 'break')};", f"{total} += {term};"],
        )
        return braced(self.dice.choice(heads), body)

    # ---- Control ----

    def elements(self, scope: Scope, body: Callable[[Scope], Lines] | None = None) -> Lines:
        inner = replace(within(scope, Together.THREAD), has_element=True)
        if self.shape.loops_over_elements:
            inner = with_jumps(inner, "break;", "continue;")
        lines = (body or self.body)(inner)
        for head, *declarations in reversed(self.element_headers):
            lines = braced(head, declarations + lines)
        return lines

    def branch(self, scope: Scope) -> Lines:
        source = self.deciding_source(scope)
        inner = within(scope, source.together)
        lines = braced(f"if {self.expressions.test(scope, source, 1)}", self.body(inner))
        return lines + (braced("else", self.body(inner)) if self.dice.chance(0.4) else [])

    def switch(self, scope: Scope) -> Lines:
        source = self.deciding_source(scope)
        inner = with_jumps(within(scope, source.together), "break;")
        labels = [
            f"case {number}:" for number in self.dice.sample(range(6), self.dice.randint(1, 3))
        ]
        lines = []
        for label in labels + ["default:"] * self.dice.chance(0.6):
            lines += braced(label, self.body(inner), " break;" * self.dice.chance(0.7))
        return braced(f"switch ({self.expressions.value(Kind.WORD, scope, source, 1)} % 6)", lines)

    def loop(self, scope: Scope) -> Lines:
        source = self.deciding_source(scope)
        number = next(self.numbers)
        counter, end = f"k{number}", f"end{number}"
        limit = f"{self.expressions.value(Kind.WORD, scope, source, 1)} % {self.dice.randint(2, 9)}"
        if source is Source.ARGUMENTS and not scope.is_in_function:
            limit = self.dice.pick(limit, "trips", "trips", str(self.dice.randint(2, 5)))
        # A loop that some threads may leave by themselves has no waits.
        inner = within(scope, min(source.together, self.deciding_source(scope).together))
        inner = replace(inner, counters=(*scope.counters, counter))
        start = [f"int {counter} = 0, {end} = {limit};"]
        if self.dice.chance(0.1):
            again = f"if (++{counter} < {end}) goto again{number};"
            return braced("", [*start, *braced(f"again{number}:", self.body(inner)), again])
        head, tail = self.dice.pick(
            *[(f"for (; {counter} < {end}; {counter}++)", "")] * 4,
            (f"for (; {counter} <= {end}; {counter} += 2)", ""),
            (f"for ({counter} = {end}; {counter} > 0; {counter} >>= 1)", ""),
            (f"while ({counter}++ < {end})", ""),
            ("do", f" while (++{counter} < {end});"),
        )
        body = self.body(with_jumps(inner, "break;", "continue;"))
        if inner.together is Together.THREAD and self.dice.chance(0.02):
            # A second way in makes the loop irreducible.
            start.append(f"if (u0 & 4) goto middle{number};")
            body += [f"middle{number}: u2 += {counter};"]
        return braced("", start + braced(head, body, tail))

    def skipped_region(self, scope: Scope) -> Lines:
        label = f"skip{next(self.numbers)}"
        inner = with_jumps(within(scope, self.deciding_source(scope).together), f"goto {label};")
        return braced("", self.body(inner) + self.jump(inner) + self.body(inner), f" {label}:;")

    @staticmethod
    def jumps_from(scope: Scope) -> list[Jump]:
        return [jump for jump in scope.jumps if jump.together <= scope.together]

    def jump(self, scope: Scope) -> Lines:
        jumps = self.jumps_from(scope)
        jump = self.dice.pick(jumps[-1], self.dice.choice(jumps))
        source = self.expressions.source(scope, jump.together)
        test = self.expressions.test(scope, source, 1)
        before = self.store(scope) if scope.has_element and self.dice.chance(0.5) else []
        return braced(f"if {test}", [*before, jump.statement])

    # ---- Threads that work together ----

    def tile_to_write(self, scope: Scope) -> tuple[Tile, Scope]:
        tile = self.dice.choice(self.shape.tiles)
        return tile, replace(scope, tiles=tuple(other for other in scope.tiles if other != tile))

    def tile_store(self, scope: Scope) -> Lines:
        tile, inner = self.tile_to_write(scope)
        value = self.expressions.value(tile.kind, inner, self.expressions.source(inner), 1)
        if tile.name in ("dynamic", "global_tile") and self.dice.chance(0.3):
            index = self.value(Kind.WORD, inner, 1)
            lines = [f"atomicAdd(&{tile.name}[{index} % threads], {value});"]
        else:
            target = f"{tile.name}[{self.dice.pick('t', 't', 'threads - 1 - t')}]"
            lines = self.update(target, tile.kind, value)
        if self.dice.chance(0.25):
            test = self.expressions.test(inner, self.expressions.source(inner), 0)
            lines = braced(f"if {test}", lines)
        read = f"{VARIABLES[tile.kind][0]} += {tile.name}[{self.expressions.tile_index(scope)}];"
        return [BARRIER, *lines, BARRIER, read]

    def tile_reduction(self, scope: Scope) -> Lines:
        tile = self.dice.choice(self.shape.tiles)
        name = tile.name
        step = f"if (t < s && t + s < threads) {name}[t] += ({tile.kind.value}){name}[t + s];"
        head = f"for (unsigned s = {MAX_BLOCK_THREADS // 2}; s > 0; s /= 2)"
        return [BARRIER, *braced(head, [step, BARRIER]), f"{VARIABLES[tile.kind][0]} += {name}[0];"]

    def broadcast(self, scope: Scope) -> Lines:
        value = self.value(Kind.WORD, replace(scope, tiles=()), 1)
        return [BARRIER, f"if (t == threads / 2) broadcast = {value};", BARRIER]

    def counting_barrier(self, scope: Scope) -> Lines:
        test = self.expressions.test(scope, self.expressions.source(scope), 0)
        return [f"u0 += __syncthreads_{self.dice.pick('count', 'and', 'or')}({test} != 0);"]

    def warp_operation(self, scope: Scope) -> Lines:
        kind = self.dice.choice(self.shape.kinds)
        form = self.dice.pick(
            "{variable} += __shfl_xor_sync(~0u, {same}, {small});",
            "{variable} += __shfl_up_sync(~0u, {same}, {small}, 16);",
            "{variable} += __shfl_sync(~0u, {same}, {word} % 32);",
            "for (int s = 16; s > 0; s /= 2) {variable} += __shfl_down_sync(~0u, {variable}, s);",
            "u0 += __ballot_sync(~0u, {test} != 0);",
            "u1 += __any_sync(~0u, {test} != 0) + 2 * __all_sync(~0u, {test} != 0);",
            "u2 += __reduce_add_sync(~0u, {word});",
            "u0 ^= __match_any_sync(~0u, {word} & 3);",
        ).replace("{variable}", self.dice.choice(VARIABLES[kind]))
        return [self.expressions.fill(form, kind, scope, self.expressions.source(scope), 1)]
