"""What AIR may hold: that which Apple's compiler writes, or which other compilers run on Macs."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

Version = tuple[int, int]

DATA_LAYOUT = (
    "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-v16:16:16-"
    "v24:32:32-v32:32:32-v48:64:64-v64:64:64-v96:128:128-v128:128:128-v192:256:256-v256:256:256-"
    "v512:512:512-v1024:1024:1024-n8:16:32"
)

# For each macOS that gpucc targets, the versions of AIR and of the language.
RELEASES = {14: ((2, 6), (3, 1)), 15: ((2, 7), (3, 2)), 26: ((2, 8), (4, 0))}


def words(text: str) -> list[str]:
    return text.split()


INSTRUCTIONS = words("""
    add sub mul udiv sdiv urem srem shl lshr ashr and or xor fadd fsub fmul fdiv fneg freeze
    trunc zext sext fptoui fptosi uitofp sitofp fptrunc fpext ptrtoint inttoptr bitcast
    extractelement insertelement shufflevector extractvalue insertvalue icmp fcmp select phi
    alloca load store getelementptr call br switch ret""")
INTEGER_WIDTHS = [1, 8, 16, 32, 64]
VECTOR_LENGTHS = [2, 3, 4]
MATRIX_LENGTH = 64
ABSENT_TYPES = words("double fp128 x86_fp80 ppc_fp128 x86_mmx x86_amx ptr token vscale")
# A pointer to i8 may stand for any other, as in Metal.jl's kernels.
POINTEE_BYTES = {"i16": 2, "half": 2, "bfloat": 2, "i32": 4, "float": 4, "i64": 8}

FUNCTION_ATTRIBUTES = words("""
    argmemonly convergent inlinehint mustprogress nobuiltin nofree noinline norecurse nosync
    nounwind readnone readonly speculatable willreturn writeonly""")
PARAMETER_ATTRIBUTES = words("""
    align dereferenceable immarg noalias nocapture nonnull noundef readnone readonly returned
    signext writeonly zeroext""")

# ---- Metadata ----

NAMED_METADATA = words("""
    air.version air.language_version air.compile_options air.kernel llvm.ident llvm.module.flags""")
COMPILE_OPTIONS = (
    r'!"air.compile.denorms_disable" !"air.compile.fast_math_(en|dis)able" '
    r'!"air.compile.framebuffer_fetch_enable"'
)
REQUIRED_FLAGS = [
    'i32 7, !"air.max_device_buffers", i32 31',
    'i32 7, !"air.max_constant_buffers", i32 31',
    'i32 7, !"air.max_threadgroup_buffers", i32 31',
    'i32 7, !"air.max_textures", i32 128',
    'i32 7, !"air.max_read_write_textures", i32 8',
    'i32 7, !"air.max_samplers", i32 16',
]
OPTIONAL_FLAGS = (
    r'i32 2, !"SDK Version", \[[23] x i32\] \[.*\]|i32 1, !"wchar_size", i32 4|'
    r'i32 7, !"frame-pointer", i32 2'
)

BUFFER_SLOTS = 31
NAMES = r'!"air.arg_type_name", !"(?P<type>[^"]*)", !"air.arg_name", !"[^"]*"(, !"air.arg_unused")?'
BUFFER_DESCRIPTOR = (
    r'!"air.buffer", (!"air.buffer_size", i32 (?P<whole>\d+), )?'
    r'!"air.location_index", i32 (?P<slot>\d+), i32 1, !"air.(?P<access>read|read_write)", '
    r'!"air.address_space", i32 (?P<space>[123]), (!"air.struct_type_info", !\d+, )?'
    r'!"air.arg_type_size", i32 (?P<size>\d+), !"air.arg_type_align_size", i32 (?P<alignment>\d+), '
) + NAMES
POSITION_DESCRIPTOR = r'!"air.(?P<kind>\w+)", ' + NAMES
DIMENSIONED_POSITIONS = words("""
    thread_position_in_threadgroup threadgroup_position_in_grid threads_per_threadgroup
    threadgroups_per_grid thread_position_in_grid threads_per_grid""")
SCALAR_POSITIONS = words("""
    thread_index_in_threadgroup thread_index_in_simdgroup simdgroup_index_in_threadgroup
    simdgroups_per_threadgroup threads_per_simdgroup""")
POSITION_TYPES = {
    "uint": "i32",
    "uint2": "<2 x i32>",
    "uint3": "<3 x i32>",
    "ushort": "i16",
    "ushort2": "<2 x i16>",
    "ushort3": "<3 x i16>",
}

# ---- Functions ----


class Function(NamedTuple):
    result: str
    parameters: list[str]
    since: Version = (2, 0)
    is_convergent: bool = False
    last_arguments: str = ""  # a pattern for those that must be certain constants


Rows = Iterator[tuple[str, Function]]

FLOATS = {"f16": "half", "f32": "float"}
INTEGERS = {name: name for name in words("i8 i16 i32 i64")}

MATHS = {
    1: words("""
        sqrt rsqrt sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh sinpi cospi tanpi
        exp exp2 exp10 log log2 log10 fabs floor ceil trunc rint round fract saturate"""),
    2: words("pow powr atan2 fmin fmax fmod nextafter"),
    3: words("fma clamp fmin3 fmax3"),
}
PRECISE_ONLY = ["fma", "nextafter"]


def with_vectors(scalars: dict[str, str]) -> dict[str, str]:
    """From each type's suffix to the type."""
    return scalars | {
        f"v{length}{suffix}": f"<{length} x {scalar}>"
        for (suffix, scalar), length in product(scalars.items(), VECTOR_LENGTHS)
    }


def with_signs(integers: dict[str, str]) -> dict[str, str]:
    return {f"{sign}.{suffix}": integers[suffix] for sign, suffix in product("su", integers)}


def barriers() -> Rows:
    for name, scopes in ("wg", "1"), ("simdgroup", "[14]"):
        constants = f"i32 [0-7], i32 {scopes}"
        yield f"air.{name}.barrier", Function("void", ["i32"] * 2, (2, 0), True, constants)
    constants = "i32 [0-7], i32 [05], i32 [0124]"
    yield "air.atomic.fence", Function("void", ["i32"] * 3, (2, 7), last_arguments=constants)


def simd_functions() -> Rows:
    def row(name: str, result: str, *parameters: str) -> tuple[str, Function]:
        return f"air.simd_{name}", Function(result, list(parameters), is_convergent=True)

    integers = with_signs(with_vectors({name: name for name in words("i8 i16 i32")}))
    for suffix, kind in (with_vectors(FLOATS) | integers).items():
        for name in words("shuffle shuffle_up shuffle_down shuffle_xor broadcast"):
            yield row(f"{name}.{suffix}", kind, kind, "i16")
        for name in words("broadcast_first sum min max prefix_exclusive_sum prefix_inclusive_sum"):
            yield row(f"{name}.{suffix}", kind, kind)
    for suffix, kind in integers.items():
        yield row(f"or.{suffix}", kind, kind)
    yield row("ballot.i64", "i64", "i1")
    yield row("vote_all.i64", "i1", "i64")
    yield row("vote_any.i64", "i1", "i64")


def matrix_functions() -> Rows:
    total = f"<{MATRIX_LENGTH} x float>"
    for suffix, kind in FLOATS.items():
        name = f"air.simdgroup_matrix_8x8_multiply_accumulate.v64f32.v64{suffix}.v64{suffix}.v64f32"
        factor = f"<{MATRIX_LENGTH} x {kind}>"
        yield name, Function(total, [factor, factor, total], is_convergent=True)


def atomics_in(place: str, space: int, scope: int) -> Rows:
    def row(name: str, result: str, kind: str, *operands: str) -> tuple[str, Function]:
        parameters = [f"{kind} addrspace({space})*", *operands, "i32", "i32", "i1"]
        orders = "i32 0, i32 0" if "cmpxchg" in name else "i32 0"
        constants = f"{orders}, i32 {scope}, i1 true"
        return f"air.atomic.{place}.{name}", Function(result, parameters, last_arguments=constants)

    yield row("load.i32", "i32", "i32")
    yield row("store.i32", "void", "i32", "i32")
    yield row("xchg.i32", "i32", "i32", "i32")
    yield row("cmpxchg.weak.i32", "i32", "i32", "i32*", "i32", "i32")
    for name, sign in product(words("add sub min max and or xor"), "su"):
        yield row(f"{name}.{sign}.i32", "i32", "i32", "i32")
    if place == "global":
        yield row("load.f32", "float", "float")
        yield row("store.f32", "void", "float", "float")
        yield row("add.f32", "float", "float", "float")
        yield row("sub.f32", "float", "float", "float")


def coherent_accesses() -> Rows:
    for suffix, kind in with_vectors(FLOATS | INTEGERS).items():
        name, pointer = f"device_coherent.{suffix}.p1{suffix}", f"{kind} addrspace(1)*"
        yield f"air.load.{name}", Function(kind, [pointer], (2, 7))
        yield f"air.store.{name}", Function("void", [kind, pointer], (2, 7))


def maths() -> Rows:
    for (suffix, kind), (count, names) in product(with_vectors(FLOATS).items(), MATHS.items()):
        for name in names:
            yield f"air.{name}.{suffix}", Function(kind, [kind] * count)
            if suffix.endswith("f32") and name not in PRECISE_ONLY:
                yield f"air.fast_{name}.{suffix}", Function(kind, [kind] * count)
    for name in "sincos", "fast_sincos":
        yield f"air.{name}.f32", Function("float", ["float", "float*"])


def integer_functions() -> Rows:
    for suffix, kind in with_vectors(INTEGERS).items():
        yield f"air.abs.s.{suffix}", Function(kind, [kind])
        for name, sign in product(words("min max mul_hi"), "su"):
            yield f"air.{name}.{sign}.{suffix}", Function(kind, [kind, kind])
        for name in "popcount", "reverse_bits":
            yield f"air.{name}.{suffix}", Function(kind, [kind])
        for name in "clz", "ctz":
            yield f"air.{name}.{suffix}", Function(kind, [kind, "i1"])


def conversions() -> Rows:
    floats = FLOATS | {"bf16": "bfloat"}
    scalars = [("f", *pair) for pair in floats.items()]
    scalars += [(sign, name, name) for sign, name in product("su", INTEGERS)]
    for (to_kind, to, result), (from_kind, source, operand) in product(scalars, scalars):
        is_plain_cast = "f" not in (to_kind, from_kind) or (
            to_kind == from_kind and "f32" in (to, source)
        )
        if not is_plain_cast:
            yield f"air.convert.{to_kind}.{to}.{from_kind}.{source}", Function(result, [operand])
        for n in VECTOR_LENGTHS:
            name = f"air.convert.{to_kind}.v{n}{to}.{from_kind}.v{n}{source}"
            yield name, Function(f"<{n} x {result}>", [f"<{n} x {operand}>"])


def llvm_intrinsics() -> Rows:
    def pointer(space: int) -> str:
        return f"i8 addrspace({space})*" if space else "i8*"

    for to in 0, 1, 3:
        yield f"llvm.memset.p{to}i8.i64", Function("void", [pointer(to), "i8", "i64", "i1"])
        for name, source in product(["memcpy", "memmove"], range(4)):
            parameters = [pointer(to), pointer(source), "i64", "i1"]
            yield f"llvm.{name}.p{to}i8.p{source}i8.i64", Function("void", parameters)
    for name in "start", "end":
        yield f"llvm.lifetime.{name}.p0i8", Function("void", ["i64", "i8*"])
    for kind in INTEGERS:
        yield f"llvm.abs.{kind}", Function(kind, [kind, "i1"])
        yield f"llvm.fshl.{kind}", Function(kind, [kind] * 3)
        for name in words("smin smax umin umax usub.sat"):
            yield f"llvm.{name}.{kind}", Function(kind, [kind] * 2)
    for (suffix, kind), name in product(FLOATS.items(), ["minnum", "maxnum"]):
        yield f"llvm.{name}.{suffix}", Function(kind, [kind] * 2)


FUNCTIONS = dict(
    [
        *barriers(),
        *simd_functions(),
        *matrix_functions(),
        *atomics_in("global", space=1, scope=2),
        *atomics_in("local", space=3, scope=1),
        *coherent_accesses(),
        *maths(),
        *integer_functions(),
        *conversions(),
        *llvm_intrinsics(),
    ]
)
