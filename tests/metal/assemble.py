"""Makes Metal libraries without gpucc, to give the checks what it would never write."""

import hashlib
import struct
import subprocess

import air_tables as tables

HEADER_BYTES = 88


def buffer(number: int, space: int) -> str:
    access = "read" if space == 2 else "read_write"
    return (
        f'i32 {number}, !"air.buffer", !"air.location_index", i32 {number if space < 3 else 0}, '
        f'i32 1, !"air.{access}", !"air.address_space", i32 {space}, !"air.arg_type_size", i32 4, '
        '!"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"int", !"air.arg_name", !"b"'
    )


def position(number: int, kind: str) -> str:
    return f'i32 {number}, !"air.{kind}", !"air.arg_type_name", !"uint", !"air.arg_name", !"p"'


PARAMETERS = [
    ("i32 addrspace(1)*", "%out", buffer(0, space=1)),
    ("i32 addrspace(2)*", "%in", buffer(1, space=2)),
    ("i32 addrspace(3)*", "%shared", buffer(2, space=3)),
    ("i32", "%thread", position(3, "thread_position_in_threadgroup")),
    ("i32", "%group", position(4, "threadgroup_position_in_grid")),
]


def module_text(body: str, rest: str = "") -> str:
    """A module for macOS 14 whose kernel `k` has this body. What it calls of AIR is declared."""
    declarations = [
        f"declare {function.result} @{name}({', '.join(function.parameters)})"
        + " convergent" * function.is_convergent
        for name, function in tables.FUNCTIONS.items()
        if f"@{name}(" in body + rest
    ]
    types = ", ".join(kind for kind, _, _ in PARAMETERS)
    descriptors = ", ".join(f"!{{{descriptor}}}" for _, _, descriptor in PARAMETERS)
    flags = [f"!{10 + i} = !{{{flag}}}" for i, flag in enumerate(tables.REQUIRED_FLAGS)]
    return "\n".join(
        [
            f'target datalayout = "{tables.DATA_LAYOUT}"',
            'target triple = "air64-apple-macosx14.0.0"',
            rest,
            f"define void @k({', '.join(' '.join(row[:2]) for row in PARAMETERS)}) convergent {{",
            "entry:",
            "%own = getelementptr i32, i32 addrspace(1)* %out, i32 %thread",
            body,
            "ret void",
            "}",
            *declarations,
            "!air.version = !{!0}",
            "!air.language_version = !{!1}",
            "!air.compile_options = !{!2, !3, !4}",
            "!llvm.ident = !{!5}",
            "!air.kernel = !{!6}",
            "!llvm.module.flags = !{!10, !11, !12, !13, !14, !15}",
            "!0 = !{i32 2, i32 6, i32 0}",
            '!1 = !{!"Metal", i32 3, i32 1, i32 0}',
            '!2 = !{!"air.compile.denorms_disable"}',
            '!3 = !{!"air.compile.fast_math_disable"}',
            '!4 = !{!"air.compile.framebuffer_fetch_enable"}',
            '!5 = !{!"a test"}',
            f"!6 = !{{void ({types})* @k, !{{}}, !{{{descriptors}}}}}",
            *flags,
        ]
    )


def bitcode_of(text: str, assembler: str = "llvm-as-14") -> bytes:
    """LLVM adds the wrapper itself for Apple's triples."""
    return subprocess.check_output([assembler, "-disable-verify", "-o", "-"], input=text.encode())


def tag(name: bytes, payload: bytes) -> bytes:
    return name + struct.pack("<H", len(payload)) + payload


def group(*tags: bytes) -> bytes:
    contents = b"".join(tags) + b"ENDT"
    return struct.pack("<I", 4 + len(contents)) + contents


def library_of(module: bytes) -> bytes:
    digest = hashlib.sha256(module).digest()
    entry = group(
        tag(b"NAME", b"k\0"),
        tag(b"TYPE", b"\2"),
        tag(b"HASH", digest),
        tag(b"OFFT", bytes(24)),
        tag(b"VERS", struct.pack("<4H", 2, 6, 3, 1)),
        tag(b"MDSZ", struct.pack("<Q", len(module))),
    )
    contents = struct.pack("<I", 1) + entry + tag(b"UUID", digest[:16]) + b"ENDT"
    places = [HEADER_BYTES, len(entry)]
    for section in group(), group(), module:
        places += [HEADER_BYTES + len(contents), len(section)]
        contents += section
    start = struct.pack("<4s3H2BH2B", b"MTLB", 0x8001, 2, 7, 0, 0x81, 14, 0, 0)
    return start + struct.pack("<9Q", HEADER_BYTES + len(contents), *places) + contents
