"""Usage: entry.py FILE.ptx KERNEL [--most-loads | --loops]

Prints one kernel of a PTX file, its block with the most loads, or the blocks that branch back to
their own starts.
"""

import re
import sys
from pathlib import Path

path, kernel, *options = sys.argv[1:]
found = re.search(rf"\.entry {kernel}\(.*?\n}}\n", Path(path).read_text(), re.DOTALL)
if not found:
    sys.exit(f"{path} has no kernel {kernel}")
body = found[0]
if options == ["--most-loads"]:
    print(max(re.split(r"\bbra\b|\n\$L\w+:", body), key=lambda block: block.count("ld.global")))
elif options == ["--loops"]:
    for loop in re.finditer(r"\n(\$L\w+):((?:(?!\n\$L).)*?)bra\s+\1;", body, re.DOTALL):
        print(loop[2])
else:
    print(body)
