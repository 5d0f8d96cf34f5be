"""Holds a module against the tables. Each function gives the faults that it finds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import air_tables as tables
from air_module import NAME, Function, Module, leading_type, split_list

Faults = Iterator[str]

INSTRUCTION = re.compile(rf"(?:(%{NAME}) = )?(?:tail )?(\w+) ?(.*)")
CALL = re.compile(rf"[^@]*@({NAME})\((.*)\)")
CONSTANT_CAST = re.compile(r"\b(bitcast|addrspacecast|ptrtoint|inttoptr) \(")
NAMES_AND_STRINGS = re.compile(rf'[%@!]{NAME}|"[^"]*"')


@dataclass
class Entry:
    """What the container says of a module."""

    name: str
    macos: int
    air: tables.Version
    language: tables.Version


# ---- The module as a whole ----


def check_target(module: Module, entry: Entry) -> Faults:
    if module.target.get("datalayout") != tables.DATA_LAYOUT:
        yield "the data layout is not Apple's"
    triple = module.target.get("triple", "")
    pattern = rf"air64(_v{entry.air[0]}{entry.air[1]})?-apple-macosx{entry.macos}\.\d+\.\d+"
    if not re.fullmatch(pattern, triple):
        yield f"the triple {triple} does not agree with the container"


def check_versions(module: Module, entry: Entry) -> Faults:
    wanted = {
        "air.version": "i32 {}, i32 {}, i32 0".format(*entry.air),
        "air.language_version": '!"Metal", i32 {}, i32 {}, i32 0'.format(*entry.language),
    }
    for name, node in wanted.items():
        if module.children(module.named.get(name, "")) != [node]:
            yield f"{name} does not agree with the container"


def check_named_metadata(module: Module) -> Faults:
    for name in sorted(module.named.keys() ^ set(tables.NAMED_METADATA)):
        yield f"the metadata {name} is {'unknown' if name in module.named else 'missing'}"
    options = " ".join(module.children(module.named.get("air.compile_options", "")))
    if not re.fullmatch(tables.COMPILE_OPTIONS, options):
        yield f"the compile options are {options}"
    flags = module.children(module.named.get("llvm.module.flags", ""))
    for flag in sorted(set(flags) ^ set(tables.REQUIRED_FLAGS)):
        if not re.fullmatch(tables.OPTIONAL_FLAGS, flag):
            yield f"the module flag {flag} is {'unknown' if flag in flags else 'missing'}"


def check_variables(module: Module) -> Faults:
    linkage = r"(internal|private) (unnamed_addr )?"
    kinds = r"addrspace\(3\) global .* undef|addrspace\(2\) constant .*"
    for name, text in module.variables.items():
        if not re.fullmatch(rf"{linkage}({kinds}), align \d+", text):
            yield f"the variable {name} is neither a table nor plain threadgroup memory"


def check_types(module: Module) -> Faults:
    lines = [*module.structs.values(), *module.variables.values()]
    for function in module.functions.values():
        lines += [function.head, *function.parameters, *function.body]
    text = NAMES_AND_STRINGS.sub("", "\n".join(lines))
    for word in set(re.findall(r"[a-z]\w*", text)):
        is_integer = re.fullmatch(r"i\d+", word)
        if word in tables.ABSENT_TYPES or is_integer and int(word[1:]) not in tables.INTEGER_WIDTHS:
            yield f"there is the type {word}"
    for length in set(re.findall(r"<(\d+) x", text)):
        if int(length) not in (*tables.VECTOR_LENGTHS, tables.MATRIX_LENGTH):
            yield f"there is a vector of {length}"
    for space in set(re.findall(r"addrspace\((\d+)\)", text)) - set("123"):
        yield f"there is the address space {space}"


def check_attributes(module: Module) -> Faults:
    for group in module.attribute_groups.values():
        for name in set(group) - set(tables.FUNCTION_ATTRIBUTES):
            yield f"there is the attribute {name}"
    for function in module.functions.values():
        for parameter, kind in zip(function.parameters, function.types, strict=True):
            rest = NAMES_AND_STRINGS.sub("", parameter.removeprefix(kind))
            for name in set(re.findall(r"[a-z_]+", rest)) - set(tables.PARAMETER_ATTRIBUTES):
                yield f"there is the attribute {name}"


# ---- The kernel ----


def check_buffer(descriptor: re.Match[str], kind: str) -> Faults:
    pointee, is_in_space, rest = kind.rpartition(f" addrspace({descriptor['space']})*")
    size, alignment = int(descriptor["size"]), int(descriptor["alignment"])
    if not is_in_space or rest:
        yield f"a {kind} is described as in address space {descriptor['space']}"
    if size != tables.POINTEE_BYTES.get(pointee, size):
        yield f"a {pointee} is described as of {size} bytes"
    if descriptor["whole"] not in (None, descriptor["size"]):
        yield f"a reference to {size} bytes is described as a buffer of {descriptor['whole']}"
    if alignment.bit_count() != 1 or size % alignment:
        yield f"{size} bytes are described as aligned to {alignment}"
    if descriptor["space"] == "2" and descriptor["access"] != "read":
        yield "a constant buffer is described as written"
    if int(descriptor["slot"]) >= tables.BUFFER_SLOTS:
        yield f"there is no slot {descriptor['slot']}"


def check_position(descriptor: re.Match[str], kind: str) -> Faults:
    is_scalar = descriptor["kind"] in tables.SCALAR_POSITIONS and not kind.startswith("<")
    if not is_scalar and descriptor["kind"] not in tables.DIMENSIONED_POSITIONS:
        yield f"there is no {descriptor['kind']} of type {kind}"
    if tables.POSITION_TYPES.get(descriptor["type"]) != kind:
        yield f"a {kind} is described as {descriptor['type']}"


def check_parameters(descriptors: list[str], types: list[str]) -> Faults:
    if len(descriptors) != len(types):
        yield f"there are {len(descriptors)} descriptors for {len(types)} parameters"
    sources: list[object] = []
    dimensions = set()
    for number, (text, kind) in enumerate(zip(descriptors, types, strict=False)):
        if match := re.fullmatch(f"i32 {number}, {tables.BUFFER_DESCRIPTOR}", text):
            sources.append((match["space"] == "3", match["slot"]))
            yield from check_buffer(match, kind)
        elif match := re.fullmatch(f"i32 {number}, {tables.POSITION_DESCRIPTOR}", text):
            sources.append(match["kind"])
            if match["kind"] in tables.DIMENSIONED_POSITIONS:
                dimensions.add(match["type"].lstrip("uinshort"))
            yield from check_position(match, kind)
        else:
            yield f"the descriptor of parameter {number} is malformed: {text}"
    if len(set(sources)) < len(sources):
        yield "two parameters have the same slot or kind"
    if len(dimensions) > 1:
        yield "the positions differ in their number of dimensions"


def check_kernel(module: Module, entry: Entry) -> Faults:
    kernel = module.functions.get(entry.name)
    if not kernel or not kernel.body or kernel.head != "void ":
        yield f"{entry.name} is not a visible function with no result and the default convention"
        return
    nodes = module.children(module.named.get("air.kernel", ""))
    items = split_list(nodes[0]) if len(nodes) == 1 else []
    if len(items) < 3 or not items[0].replace('"', "").endswith(f")* @{entry.name}"):
        yield "air.kernel does not hold just the kernel"
        return
    empty, descriptors, *limits = module.children(", ".join(items[1:]))
    if empty or not re.fullmatch(r'(!"air.max_work_group_size", i32 \d+)?', "".join(limits)):
        yield "air.kernel has unknown operands"
    yield from check_parameters(module.children(descriptors), kernel.types)


# ---- Functions ----


def check_declaration(name: str, function: Function, air: tables.Version) -> Faults:
    known = tables.FUNCTIONS.get(name)
    if not known:
        yield f"the function {name} is unknown"
        return
    if (function.result, function.types) != (known.result, known.parameters):
        yield f"{name} is declared as {function.result} ({', '.join(function.types)})"
    if air < known.since:
        yield f"{name} needs AIR {known.since[0]}.{known.since[1]}"
    if known.is_convergent and "convergent" not in function.attributes:
        yield f"{name} is not convergent"


def check_call(module: Module, caller: Function, operands: str) -> Faults:
    call = CALL.match(operands)
    callee = module.functions.get(call[1].strip('"')) if call else None
    if not call or not callee:
        yield "a call is not of a function by name"
        return
    known = tables.FUNCTIONS.get(call[1])
    arguments = re.sub("noundef |zeroext ", "", call[2])
    if known and known.last_arguments and not re.search(f"{known.last_arguments}$", arguments):
        yield f"{call[1]} is called with ({arguments})"
    if "convergent" in callee.attributes and "convergent" not in caller.attributes:
        yield f"a caller of {call[1]} is not convergent"


def check_moved_type(opcode: str, operands: str) -> Faults:
    kind = leading_type(operands.removeprefix("volatile "))
    if kind.endswith("*"):
        if opcode == "phi" and re.search(r"\[ (undef|poison),", operands):
            yield "a phi of pointers has an undefined input"
    elif opcode != "alloca" and kind.startswith(("%", "{", "[", "<{")):
        yield f"there is a {opcode} of a whole aggregate"
    elif opcode != "phi" and re.search(r"\bi1\b", kind):
        yield "there is an i1 in memory"


def check_body(module: Module, function: Function) -> Faults:
    instructions = [match.groups() for match in map(INSTRUCTION.match, function.body) if match]
    byte_offsets = {
        result: split_list(operands)[1].split()[-1]
        for result, opcode, operands in instructions
        if opcode == "getelementptr" and re.match("(inbounds )?i8,", operands)
    }
    if byte_offsets.keys() & byte_offsets.values():
        yield "an offset in bytes is added to another"
    for _, opcode, operands in instructions:
        if opcode not in tables.INSTRUCTIONS or operands.startswith("atomic "):
            yield f"there is the instruction {opcode} {operands}"
        elif opcode == "call":
            yield from check_call(module, function, operands)
        elif opcode in ("load", "store", "phi", "alloca"):
            yield from check_moved_type(opcode, operands)
        elif opcode == "bitcast" and " x i1>" in operands:
            yield "there is a bitcast of a vector of i1"
        if CONSTANT_CAST.search(operands):
            yield "an operand is a constant cast"


def check_functions(module: Module, entry: Entry) -> Faults:
    for name, function in module.functions.items():
        if not function.body:
            yield from check_declaration(name, function, entry.air)
        elif name != entry.name and not function.head.startswith("internal "):
            yield f"the function {name} is not internal"
        yield from check_body(module, function)


def faults_of(text: str, entry: Entry) -> list[str]:
    module = Module(text)
    faults = [
        *check_target(module, entry),
        *check_versions(module, entry),
        *check_named_metadata(module),
        *check_variables(module),
        *check_types(module),
        *check_attributes(module),
        *check_kernel(module, entry),
        *check_functions(module, entry),
    ]
    return list(dict.fromkeys(faults))
