"""Usage: check_listings.py PAGE STEM

Checks a page's data against the files of --save-temps, which have no marks: every function is
there, with the same instructions in the same order, and the build with lines has given the same.
"""

import base64
import json
import re
import sys
import zlib
from pathlib import Path
from typing import Any

NOT_CODE = re.compile(r"\s*(\.|\$L__(tmp|func)|#dbg|$)")
FUNCTION = re.compile(r"^define |^\.visible \.entry|^\.func.*\((\))?$|,@function$|= OpFunction ")


def instructions(text: str) -> list[str]:
    lines = [re.sub(r"(, !.*| +; preds.*)$| !dbg !\d+", "", line) for line in text.split("\n")]
    return [line for line in lines if not NOT_CODE.match(line)]


def check(listing: list[dict[str, Any]], path: Path) -> None:
    text = path.read_text()
    whole = "\n".join(["", *instructions(text), ""])
    for routine in listing:
        assert "\n".join(["", *instructions(routine["text"]), ""]) in whole, (path, routine)
        assert not routine["isApproximate"], (path, routine["name"])
    functions = [
        line for line in text.split("\n") if FUNCTION.search(line) and "$local" not in line
    ]
    assert len(listing) == len(functions) > 0, (path, functions)


def main() -> None:
    page, stem = sys.argv[1:]
    packed = re.findall(r'octet-stream" id="([^"]+)">([^<]+)<', Path(page).read_text())
    blocks = {name: json.loads(zlib.decompress(base64.b64decode(text))) for name, text in packed}
    check(blocks["portable-0"]["ir"], Path(f"{stem}.portable.ll"))
    for number, target in enumerate(blocks["index"]["targets"]):
        name = f"{stem}.{target['backend']}-{target['processor']}"
        check(blocks[f"target-{number}"]["ir"], Path(f"{name}.ll"))
        check(blocks[f"target-{number}"]["assembly"], Path(f"{name}.s"))
        print(name)


if __name__ == "__main__":
    main()
