"""Usage: large.py SHAPE N

Prints a kernel file that is N deep or long in one way.
"""

import sys


def kernel(body: str) -> str:
    return f"__global__ void k(int *x) {{ {body} }}\n"


def calls(depth: int, qualifier: str, leaf: str, body: str) -> str:
    """In `body`, @ is the function one level down."""
    text = f"static {qualifier} int f1(int v, int *x) {{ {leaf} }}\n"
    for i in range(2, depth + 1):
        text += f"static {qualifier} int f{i}(int v, int *x) {{ {body} }}\n".replace(
            "@", f"f{i - 1}"
        )
    return text + kernel(f"*x = f{depth}(*x, x);")


def source(shape: str, n: int) -> str:
    twice = "return @(v, x) ^ @(v + 1, x);"
    match shape:
        case "brackets":  # The function's brace is one of them.
            return kernel("{" * (n - 1) + "}" * (n - 1))
        case "operators":  # The assignment is one of them.
            return kernel("int i = 1" + " + 1" * (n - 1) + ";")
        case "signs":
            return kernel("- " * n + "1;")
        case "unrolled":
            loop = f"for (int i = 0; i < {n}; i++) sum += x[i] * x[i];"
            body = f'float sum = 1; _Pragma("unroll") {loop} *out = sum;'
            return "__global__ void k(const float *x, float *out) {" + body + "}"
        case "complements":
            return kernel("-~" * n + "1;")
        case "casts":
            return kernel("(int)" * n + "1;")
        case "subscripts":
            return kernel("1" + "[x]" * n + ";")
        case "commas":
            return kernel("(" + "1, " * n + "1);")
        case "statements":
            return kernel("if (x == x) x = x + 1; else " * n + ";")
        case "sequence":
            return kernel("if (1) { 1 + 1; } " * n + "int a[] = {" + "-1, " * n + "};")
        case "loops":
            return kernel("while (x[1]--) " * n + ";")
        case "calls":
            return calls(n, "__noinline__", "return v;", "return @(v, x);")
        case "forced":
            return calls(n, "__forceinline__", "return x[v];", twice)
        case "barriers":
            return calls(n, "", "__syncthreads(); return x[v];", twice)
        case "copies":
            callee = "static void f(int *x) {" + "x[x[0]]++;" * 200 + "}\n"
            return callee + kernel("f(x);" * n)
        case "macros":
            text = "".join(f"#define M{i + 1} M{i} M{i}\n" for i in range(n))
            return "#define M0\n" + text + kernel(f"M{n}")
        case "arguments":
            return "#define TWO(x) x x\n" + kernel("TWO(" * n + ";" + ")" * n)
        case "bytes":
            return f"typedef struct {{ char c[{n}]; }} S;\n__global__ void k(S s) {{}}\n"
        case "unions":
            text = "".join(f"typedef union {{ U{i} a, b; }} U{i + 1};\n" for i in range(n))
            return f"typedef char U0;\n{text}__device__ U{n} u;\n" + kernel("")
    sys.exit(f"there is no shape '{shape}'")


if __name__ == "__main__":
    print(source(sys.argv[1], int(sys.argv[2])))
