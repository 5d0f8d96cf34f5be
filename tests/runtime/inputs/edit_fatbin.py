"""Usage: edit_fatbin.py EDIT INPUT OUTPUT

Takes a fat binary apart and puts it together again, from docs/fatbin.md alone.
"""

import struct
import sys
import zlib
from pathlib import Path

MAGIC = b"\x89GPUCC\r\n"
KERNEL = 2
IMAGE = 3
VARIANT = 4
REQUIRED = 1

CONDITIONS = [
    "none",
    "reads",
    "writes",
    "multiple",
    "block",
    "grid_multiple",
    "max_threads",
    "min_blocks",
    "blocks_per_unit",
    "threads_per_unit",
    "block_multiple",
    "max_shared",
    "few_threads",
    "later",
]

Record = tuple[int, int, bytes]


def read(data: bytes) -> list[Record]:
    magic, version, checksum, size, padding = struct.unpack_from("<8sIIQQ", data)
    assert (magic, version, size, padding) == (MAGIC, 1, len(data), 0)
    assert checksum == zlib.crc32(data[16:])
    records = []
    position = 32
    while position < size:
        tag, flags, length = struct.unpack_from("<IIQ", data, position)
        records.append((tag, flags, data[position + 16 : position + 16 + length]))
        position += 16 + length + -length % 16
    return records


def seal(body: bytes, version: int = 1) -> bytes:
    covered = struct.pack("<QQ", 32 + len(body), 0) + body
    return MAGIC + struct.pack("<II", version, zlib.crc32(covered)) + covered


def join(records: list[Record]) -> bytes:
    return b"".join(
        struct.pack("<IIQ", tag, flags, len(payload)) + payload + bytes(-len(payload) % 16)
        for tag, flags, payload in records
    )


def extended(records: list[Record]) -> list[Record]:
    """What a later version may add: a record, fields, a new condition and a new resource."""
    result: list[Record] = [(99, 0, b"optional")]
    for tag, flags, payload in records:
        if tag == VARIANT:
            guarded = payload[:8] + b"absent\0" + struct.pack("<QQIIIQI", 0, 0, 1, 77, 0, 16, 0)
            result.append((tag, flags, guarded + b"later\0" + struct.pack("<5I", 1, 1, 1, 77, 5)))
        result.append((tag, flags, payload + b"a later field"))
    return result


def up_to_conditions(variant: bytes) -> int:
    return variant.index(b"\0", 8) + 1 + 16


def shortened(records: list[Record]) -> list[Record]:
    return [(tag, flags, body[:-4] if tag == VARIANT else body) for tag, flags, body in records]


def made_variant(line: str, donor: bytes) -> bytes:
    name, kernel, merged, *conditions = line.split()
    end = up_to_conditions(donor)
    start = struct.pack("<I", 0) + donor[4:end]
    if kernel.endswith("?"):
        start = start[:8] + b"absent" + start[8:]
    packed = struct.pack("<I", len(conditions))
    for condition in conditions:
        kind, subject, value = condition.split(":")
        packed += struct.pack("<IIQ", CONDITIONS.index(kind), int(subject), int(value))
    flags = donor[end + 4 : end + 8]
    factors = struct.pack("<II", *map(int, merged.split("x")))
    return start + packed + flags + name.encode() + b"\0" + factors + struct.pack("<I", 0)


def with_variants(records: list[Record], table: str) -> list[Record]:
    """Gives the first kernel of a file built with -fno-specialize the variants in a table.

    A line has a name, the kernel whose code it borrows, XxY, and conditions as KIND:SUBJECT:VALUE.
    A question mark after the kernel spoils the symbol.
    """
    kernels = [payload.split(b"\0")[0].decode() for tag, _, payload in records if tag == KERNEL]
    code = {
        struct.unpack_from("<II", payload): payload for tag, _, payload in records if tag == VARIANT
    }
    lines = [line for line in Path(table).read_text().splitlines() if line]
    result: list[Record] = []
    for tag, flags, payload in records:
        if tag == VARIANT and payload.startswith(bytes(4)):
            (image,) = struct.unpack_from("<I", payload, 4)
            for line in lines:
                donor = code[kernels.index(line.split()[1].rstrip("?")), image]
                result.append((tag, flags, made_variant(line, donor)))
        result.append((tag, flags, payload))
    return result


def with_pointers(records: list[Record], offsets: str) -> list[Record]:
    """Gives member pointers at these offsets to kernels that have none."""
    pointers = [b"member\0" + struct.pack("<I", int(offset)) for offset in offsets.split(",")]
    ending = struct.pack("<I", len(pointers)) + b"".join(pointers)
    return [
        (tag, flags, payload[:-4] + ending if tag == KERNEL else payload)
        for tag, flags, payload in records
    ]


def hollow(image: bytes) -> bytes:
    """Leaves an image's record with none of the image."""
    backend, processor, image_format, rest = image.split(b"\0", 3)
    head = b"\0".join([backend, processor, image_format, rest[: rest.index(b"\0", 4) + 1]])
    return head + bytes(8 + -(len(head) + 8) % 16 + 1)


def hollowed(records: list[Record]) -> list[Record]:
    return [
        (tag, flags, hollow(payload) if tag == IMAGE else payload)
        for tag, flags, payload in records
    ]


def renamed(records: list[Record], names: str) -> list[Record]:
    """Replaces OLD=NEW, in which NEW has Python's escapes. Images are left hollow."""
    old, new = names.encode().split(b"=")
    new = new.decode("unicode_escape").encode("latin-1")
    changed = [(tag, flags, payload.replace(old, new)) for tag, flags, payload in hollowed(records)]
    return hollowed(changed)


def with_broken_code_object(body: bytes, field: str) -> bytes:
    """Sets one field of the first ELF image to a value that leads outside it, or is not AMD's."""
    copy = bytearray(body)
    start = copy.index(b"\x7fELF")
    segments, sections = struct.unpack_from("<QQ", copy, start + 32)
    offsets = {
        "abi": 7,
        "machine": 18,
        "segments": 32 + 4,
        "sections": 40 + 4,
        "section_count": 60,
        "section_names": 62,
        "segment_size": segments + 56 + 32 + 4,
        "section_size": sections + 64 + 32 + 4,
    }
    struct.pack_into("<H", copy, start + offsets[field], 0x7000)
    return bytes(copy)


def main(edit: str, source: str, destination: str) -> None:
    records = read(Path(source).read_bytes())
    edit, _, field = edit.partition(":")
    edits = {
        "same": lambda: seal(join(records)),
        "extend": lambda: seal(join(extended(records))),
        "shorten": lambda: seal(join(shortened(records))),
        "variants": lambda: seal(join(with_variants(records, field))),
        "pointers": lambda: seal(join(with_pointers(records, field))),
        "require": lambda: seal(join([*records, (99, REQUIRED, b"")])),
        "version": lambda: seal(join(records), version=2),
        "hollow": lambda: seal(join(hollowed(records))),
        "rename": lambda: seal(join(renamed(records, field))),
        "break": lambda: seal(with_broken_code_object(join(records), field)),
    }
    Path(destination).write_bytes(edits[edit]())


if __name__ == "__main__":
    main(*sys.argv[1:])
