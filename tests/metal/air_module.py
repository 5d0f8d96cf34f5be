"""A module's parts, from the text that LLVM 14 prints for it."""

import re
from dataclasses import dataclass, field

NAME = r'(?:"[^"]*"|[-\w.$]+)'
FUNCTION = re.compile(rf"(?:define|declare) (.*?)@({NAME})\((.*)\)([^()]*)")
RESULT_ATTRIBUTES = r"noundef |zeroext |signext |nonnull "


def split_list(text: str, separator: str = ", ") -> list[str]:
    """At the separators that are in no brackets or quotes."""
    items, depth = [""], 0
    for token in re.findall(rf'"[^"]*"| addrspace|{separator}|\w+|.', text):
        depth += (token in "([{<") - (token in ")]}>")
        if token == separator and depth == 0:
            items.append("")
        else:
            items[-1] += token
    return items if text else []


def leading_type(text: str) -> str:
    return split_list(text, " ")[0].removesuffix(",")


@dataclass
class Function:
    head: str  # the linkage, the convention and the result
    parameters: list[str]
    attributes: list[str]
    body: list[str] = field(default_factory=list)

    @property
    def types(self) -> list[str]:
        return [leading_type(parameter) for parameter in self.parameters]

    @property
    def result(self) -> str:
        return re.sub(RESULT_ATTRIBUTES, "", self.head).strip()


class Module:
    def __init__(self, text: str) -> None:
        def table(pattern: str) -> dict[str, str]:
            return dict(re.findall(pattern, text, re.MULTILINE))

        self.target = table(r'^target (\w+) = "(.*)"$')
        self.structs = table(rf"^(%{NAME}) = type (.*)$")
        self.variables = table(rf"^@({NAME}) = (.*)$")
        self.named = table(r"^!([a-zA-Z][\w.]*) = !\{(.*)\}$")
        self.nodes = table(r"^(!\d+) = (?:distinct )?!\{(.*)\}$")
        self.attribute_groups = {
            number: re.sub(r'"[^"]*"(="[^"]*")?', "", group).split()
            for number, group in table(r"^attributes (#\d+) = \{ (.*) \}$").items()
        }
        self.functions: dict[str, Function] = {}
        for line in re.findall(r"^declare .*$", text, re.MULTILINE):
            self.add_function(line, "")
        for line, body in re.findall(r"^(define [^\n]*)(.*?)^\}", text, re.MULTILINE | re.DOTALL):
            self.add_function(line, body)

    def add_function(self, line: str, body: str) -> None:
        match = FUNCTION.fullmatch(line)
        if not match:
            raise ValueError(f"cannot read {line}")
        head, name, parameters, tail = match.groups()
        group = re.search(r"#\d+", tail)
        self.functions[name.strip('"')] = Function(
            head,
            split_list(parameters),
            self.attribute_groups[group[0]] if group else [],
            re.findall(r"^  ([^ \]].*)$", body, re.MULTILINE),
        )

    def children(self, node: str) -> list[str]:
        """The contents of the nodes that a node's contents refer to."""
        return [self.nodes.get(item, "") for item in split_list(node)]
