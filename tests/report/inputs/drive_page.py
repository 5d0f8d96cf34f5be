"""Uses the pages of page.test with a pointer and a keyboard, and checks what they show."""

import json
import os
import re
import subprocess
from collections.abc import Callable
from pathlib import Path

from browser import Browser

PANES = ("source", "portable", "ir", "assembly")

# For the lines of the kernel `first`, an instruction that the target's manual has for each.
LINES = ("float loaded = in[i];", "return value * value;", "return sqrtf(", "= floorf(", "out[i] =")
INSTRUCTIONS = {
    "ptx:sm_70": ("ld.global", "mul.rn.f32", "sqrt.rn.f32", "cvt.rmi.f32", "st.global"),
    "amdgcn:gfx942": ("global_load", "v_mul_f32", "v_sqrt_f32", "v_floor_f32", "global_store"),
    "spirv:base": ("OpLoad %", "OpFMul", "sqrt", "floor", "OpStore"),
    "air:macos14": ("load float", "fmul", "sqrt", "floor", "store "),
    "cpu:x86-64-v3": ("vmovss", "vmulss", "vsqrtss", "vroundss", "vmovss"),
}
PORTABLE = ("load float", "fmul", "sqrt", "floor", "store float")


class Page(Browser):
    def texts(self, selector: str) -> list[str]:
        rows = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return list(self.evaluate(f"{rows}.map((row) => row.textContent)"))

    def text(self, selector: str) -> str:
        return "\n".join(self.texts(selector))

    def find(self, pane: str, text: str) -> tuple[float, float]:
        """Scrolls to the first row that has a text, and gives a point on it."""
        x, y = self.evaluate(f"""(() => {{
          const row = [...document.querySelectorAll("#{pane} .row")]
            .find((row) => row.textContent.includes({json.dumps(text)}));
          row.scrollIntoView({{block: "nearest"}});
          return [row.closest("section").offsetLeft + 100, row.getBoundingClientRect().top + 9];
        }})()""")
        return x, y

    def point_at(self, pane: str, text: str) -> None:
        self.point(*self.find(pane, text))

    def click_on(self, pane: str, text: str) -> None:
        self.click(*self.find(pane, text))

    def pick(self, menu: str, value: str) -> None:
        self.evaluate(f"""(() => {{
          const menu = document.getElementById("{menu}");
          menu.value = {json.dumps(value)};
          menu.dispatchEvent(new Event("change"));
        }})()""")
        self.settle()
        assert self.chosen(menu) == value, (menu, value)

    def chosen(self, menu: str) -> str:
        return str(self.evaluate(f"document.getElementById('{menu}').value"))

    def shows_match(self, pane: str) -> bool:
        return bool(
            self.evaluate(f"""(() => {{
          const view = document.querySelector("#{pane} .scroller").getBoundingClientRect();
          return [...document.querySelectorAll("#{pane} .match")].some((row) => {{
            const {{top, bottom}} = row.getBoundingClientRect();
            return top > view.top - 1 && bottom < view.bottom + 1;
          }});
        }})()""")
        )

    def expect(self, selector: str, *parts: str) -> None:
        text = self.text(selector)
        assert all(part in text for part in parts), (selector, parts, text)

    def expect_rows(self, selector: str, *rows: str) -> None:
        found = [text.strip() for text in self.texts(selector)]
        assert found == list(rows), (selector, rows, found)


def compile_to(page: str, *arguments: str | bytes, source: bytes = b"") -> None:
    command = ["gpucc", "--target=ptx", "-fno-specialize", "-w", f"--report={page}", *arguments]
    subprocess.run([*command, "-o", os.devnull], input=source, check=True)


def lines_link_to_their_instructions(page: Page) -> None:
    page.open("kernels.html")
    for target, instructions in INSTRUCTIONS.items():
        page.pick("target", target)
        for line, portable, instruction in zip(LINES, PORTABLE, instructions, strict=True):
            page.point_at("source", line)
            page.expect("#portable .match", portable)
            page.expect("#assembly .match", instruction)
            assert all(page.shows_match(pane) for pane in PANES), (target, line)
            # No line has another's arithmetic.
            for other in {*instructions[1:4]} - {instruction}:
                if line != "return sqrtf(":  # It may take several steps.
                    assert other not in page.text("#assembly .match"), (target, line, other)
        noise = r"!dbg|#dbg|\.loc\s|\.cfi|\.Ltmp|L__tmp|, !|\x01"
        assert not re.search(noise, page.text(".row")), target


def instructions_link_to_their_lines(page: Page) -> None:
    page.open("kernels.html")
    for target, instructions in INSTRUCTIONS.items():
        page.pick("target", target)
        page.point_at("assembly", instructions[2])
        page.expect_rows("#source .match", "return sqrtf(value);")
        page.expect_rows("#source .related", "float rooted = root(squared);")
        page.expect("#source .count", "library.c:", ", inlined at kernels.c:")
        page.expect("#ir .match", "sqrt")
        page.point_at("ir", "floor")
        page.expect_rows("#source .match", "float floored = floorf(rooted);")
        page.expect_rows("#source .related")
    page.expect_rows("#source .heading", "kernels.c", "library.c", "square.h")
    page.point_at("source", "= square(loaded)")
    page.expect("#assembly .related", "vmulss")


def variants_and_called_functions_are_shown(page: Page) -> None:
    page.open("amd.html", "variant=apart")
    page.expect("#facts", "in, out (written)", " registers")
    page.expect("#assembly .row", "first__apart:")
    page.point_at("source", "return sqrtf(")
    page.expect("#assembly .match", "v_sqrt_f32")
    page.pick("kernel", "tiled")
    page.expect("#facts", "400 bytes of static shared memory")

    page.open("kernels.html", "kernel=partial&target=ptx:sm_70")
    page.expect_rows("#assembly .heading", "apart")
    page.point_at("source", "1 / value")
    page.expect("#assembly .match", "rcp.rn.f32")
    page.pick("target", "spirv:base")
    page.expect("#assembly .row", "OpTypeFloat 32")
    assert "OpTypeFloat 64" not in page.text("#assembly .row")

    page.open("debug.html")
    for target, multiplication in (("ptx:sm_70", "mul.rn.f32"), ("cpu:x86-64", "mulss")):
        page.pick("target", target)
        page.point_at("source", "return value * value;")
        page.expect("#assembly .match", multiplication)
        assert not re.search(r"dbg|\.loc\s", page.text(".row")), target


def what_is_missing_is_explained(page: Page) -> None:
    page.open("kernels.html", "kernel=wide&target=air:macos14")
    line = Path("kernels.c").read_text().split("\n").index("  *x /= 3;") + 1
    page.expect(
        "#assembly .notice", f"kernels.c:{line}: kernel 'wide' is left out for air", "double"
    )
    page.expect("#target option:checked", "(left out)")
    page.expect("#portable .row", "fdiv")
    page.pick("target", "spirv:base")
    page.expect("#assembly .row", "OpFDiv", "OpTypeFloat 64")
    page.expect_rows("#assembly .notice:not([hidden])")
    page.pick("kernel", "partial")
    page.pick("target", "amdgcn:gfx942")
    page.expect("#assembly .notice", "no kernel 'partial' when __GPUCC_AMDGCN__ is defined")
    # No kernel is sure to compile differently with lines, so the data is made to say so.
    page.evaluate("""unpack("target-0").then((code) => {
      code.assembly.forEach((routine) => (routine.isApproximate = true));
    })""")
    page.pick("target", "ptx:sm_70")
    page.expect("#assembly .notice:not([hidden])", "compiles a little differently")
    page.expect_rows("#ir .notice:not([hidden])")
    page.open("portable.html")
    page.expect("#assembly .notice", "no target is built")
    page.point_at("source", "= floorf(")
    page.expect("#portable .match", "floor")
    page.open("empty.html")
    page.expect("#assembly .notice", "no kernel")


def a_click_holds_a_line(page: Page) -> None:
    page.open("kernels.html", "target=ptx:sm_70")
    page.click_on("source", "= floorf(")
    page.point_at("source", "out[i] =")
    page.expect_rows("#source .match", "float floored = floorf(rooted);")
    page.pick("target", "amdgcn:gfx942")
    page.expect("#assembly .match", "v_floor_f32")
    assert page.shows_match("assembly")
    page.click_on("source", "*x /= 3;")
    assert page.chosen("kernel") == "wide"
    page.expect("#assembly .match", "v_div_fixup_f64")
    assert "kernel=wide&target=amdgcn" in page.evaluate("location.hash")
    page.press("Escape")
    page.expect_rows(".match")


def the_keyboard_does_it_all(page: Page) -> None:
    page.open("kernels.html")
    page.press("Tab", "ArrowDown")
    assert page.chosen("kernel") == "wide"
    page.press("ArrowUp")
    for _ in range(10):
        if not page.texts("#source .scroller:focus"):
            page.press("Tab")
    # The first arrow takes the top row, which is three above the kernel's.
    page.press(*["ArrowDown"] * 10)
    page.expect_rows("#source .match", "float floored = floorf(rooted);")
    page.press("Tab", "Tab", "Tab", "ArrowDown")
    page.expect("#assembly [aria-selected]", "cvt.rmi.f32")
    page.press("ArrowDown")
    page.expect_rows("#source .match", "out[i] = floored;")
    page.press("2", "3")
    page.expect_rows("section:not([hidden]) h2", "Source", "Assembly")

    # A label divides this line's IR in two.
    page.press("2", "3")
    page.click_on("source", "if (i >= n) return;")
    position = "document.querySelector('#portable .scroller').scrollTop"
    page.press("n")
    before = page.evaluate(position)
    page.press("n")
    assert page.evaluate(position) != before and page.shows_match("portable")
    page.press("p")
    assert page.evaluate(position) == before


def it_fits_a_laptop_in_light_and_dark(page: Page) -> None:
    page.open("kernels.html")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
    colours = "getComputedStyle(document.querySelector('section'))"
    for scheme in ("dark", "light"):
        page.prefer(scheme)
        ink, paper = (
            int(re.findall(r"\d+", page.evaluate(f"{colours}.{name}"))[0])
            for name in ("color", "backgroundColor")
        )
        assert (ink - paper if scheme == "dark" else paper - ink) > 150, scheme
    asked = [event["request"]["url"] for event in page.events_named("Network.requestWillBeSent")]
    assert [url.split("?")[0] for url in asked] == [Path("kernels.html").resolve().as_uri()], asked


def text_stays_text(page: Page) -> None:
    name = b"<b>&amp;\\ \"'\xff<!--.c"
    markup = b"// </script><script>document.title = 'run'</script> <!-- <img src=x> &lt;"
    lines = [
        b"\xef\xbb\xbf" + markup + b"\r\n",
        b"// \xe9 caf\xc3\xa9 \xe2\x82\r",
        b"@data\n".join([b"/*\n", b"*/\n"]),
        b"__global__ void caf\xc3\xa9(float *x) {\r\n",
        b"\tx[0] = sqrtf(x[0]);\r\n",
        b'\tasm volatile("// </script> <i>\\n{\\n}");\n',
        b"#line 900\n",
        b"\tx[1] = floorf(x[1]);\n",
        b'#line 7 "made\\\\up.y"\n',
        b"\tx[2] = ceilf(x[2]);\n",
        b"}",
    ]
    Path(os.fsdecode(name)).write_bytes(b"".join(lines))
    compile_to("named.html", name)
    compile_to("piped.html", "-", source=b"".join(lines))
    for file, title in (("named.html", name.decode(errors="replace")), ("piped.html", "<stdin>")):
        page.open(file)
        assert page.evaluate("document.title").startswith(title)
        rows = page.texts("#source .row")
        assert rows[:2] == [title, markup.decode()], rows
        assert re.fullmatch("// \ufffd café \ufffd+", rows[2]) and rows[4] == "@data", rows
        assert rows[7] == "\tx[0] = sqrtf(x[0]);" and len(rows) == 14, rows
        assert not page.texts("main b, main i, main img, main script")
        page.expect("#assembly .row", "// </script> <i>", "ret;")
        for function, instruction in (("sqrtf", "sqrt."), ("floorf", ".rmi."), ("ceilf", ".rpi.")):
            page.point_at("assembly", instruction)
            assert [function in row for row in page.texts("#source .match")] == [True], function
            page.expect("#portable .match", function[:-1])


def the_last_of_a_hundred_kernels_is_found(page: Page) -> None:
    kernels = [f"__global__ void k{i}(int *x) {{\n  *x = {7000 + i};\n}}\n" for i in range(100)]
    compile_to("many.html", "-", source="".join(kernels).encode())
    page.open("many.html", "kernel=k99")
    page.point_at("assembly", "st.global")
    page.expect_rows("#source .match", "*x = 7099;")
    assert page.shows_match("source")
    assert re.findall(r"\b70\d\d\b", page.text("#assembly .row")) == ["7099"]


CHECKS: list[Callable[[Page], None]] = [
    lines_link_to_their_instructions,
    instructions_link_to_their_lines,
    variants_and_called_functions_are_shown,
    what_is_missing_is_explained,
    a_click_holds_a_line,
    the_keyboard_does_it_all,
    it_fits_a_laptop_in_light_and_dark,
    text_stays_text,
    the_last_of_a_hundred_kernels_is_found,
]


def main() -> None:
    page = Page(Path("profile"))
    try:
        for check in CHECKS:
            check(page)
    finally:
        page.close()


if __name__ == "__main__":
    main()
