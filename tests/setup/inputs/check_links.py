"""Usage: check_links.py ROOT

Prints each link in the README and the manual whose file or heading does not exist.
"""

import re
import sys
from pathlib import Path


def prose_of(page: Path) -> str:
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)


def anchors_of(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def main(root: Path) -> int:
    broken = 0
    for page in [root / "README.md", *sorted(root.glob("docs/*.md"))]:
        for name, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", prose_of(page)):
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                print(f"{page}: {name}#{anchor}")
                broken += 1
    return min(broken, 1)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
