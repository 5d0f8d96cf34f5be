"""Turns the output of `gpucc --list-builtins` into a file with a kernel that calls each builtin."""

import re
import sys

HEADING_LINES = 2
ROW = re.compile(r"\| `(?P<result>[^`(]*[ *])(?P<name>\w+)\((?P<parameters>[^`]*)\)` \|")


def kernel(row: str) -> str:
    match = ROW.match(row)
    if not match:
        sys.exit(f"this row has no prototype: {row}")
    result, name = match["result"].strip(), match["name"]
    parameters = [] if match["parameters"] == "void" else match["parameters"].split(",")
    arguments = [re.split(r"\W", parameter.strip())[-1] for parameter in parameters]
    arguments = ["shared" if argument == "to" else argument for argument in arguments]
    store = "" if result == "void" else "*returned = "
    return (
        f"__global__ void call_{name}({', '.join([f'{result} *returned', *parameters])}) {{\n"
        f"  {store}__gpucc_builtin_{name}({', '.join(arguments)});\n"
        "}"
    )


if __name__ == "__main__":
    print("extern __shared__ char shared[];")  # A copy can go nowhere else.
    for line in sys.stdin.readlines()[HEADING_LINES:]:
        print(kernel(line))
