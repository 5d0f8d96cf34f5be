"""lit's format for scripts, which in a sanitized build folder also fails a test for any report.

Reports go to files. So one counts even if it is from a forked worker, or from a command whose
failure or messages the test expects.
"""

import os
import re
import shutil
import tomllib
from pathlib import Path
from typing import Any

import lit.formats
import lit.Test

FOLDER = Path(__file__).parent / "sanitizers"

# A signal or a failed allocation goes to the program as it does without a sanitizer, since tests
# of the runtime rely on both.
COMMON = (
    "exitcode=86 log_exe_name=1 allocator_may_return_null=1 use_sigaltstack=0 handle_segv=0"
    " handle_sigbus=0 handle_sigfpe=0"
)
OPTIONS = {
    # LLVM's libraries do not keep up the marks that an instrumented std::vector would have.
    # The runtime's --check finds a worker's stack by a variable, which must be on that stack.
    "ASAN_OPTIONS": f"{COMMON} detect_container_overflow=0 detect_stack_use_after_return=0",
    "UBSAN_OPTIONS": f"{COMMON} print_stacktrace=1",
    "TSAN_OPTIONS": f"{COMMON} die_after_fork=0 atexit_sleep_ms=0",
}

# What a sanitizer logs without having found a fault.
# The second is from the child that starts a program, which has its stack in the arena.
HARMLESS = re.compile(
    r".*WARNING: \w+ failed to allocate 0x[0-9a-f]+ bytes"
    r"|.*WARNING: ASan is ignoring requested __asan_handle_no_return.*"
    r"\nFalse positive.*\nFor details.*"
)


def set_up_sanitizer(config: Any, sanitizer: str | None) -> None:
    config.sanitizer = sanitizer
    if sanitizer:
        config.left_out = tomllib.loads((FOLDER / "left_out.toml").read_text())


def reports_in(folder: Path) -> str:
    texts = [path.read_text(errors="replace") for path in sorted(folder.iterdir())]
    return "\n".join(text for text in texts if HARMLESS.sub("", text).strip())


class ScriptFormat(lit.formats.ShTest):  # type: ignore[misc]
    def run(self, test: Any, lit_config: Any) -> Any:
        return super().execute(test, lit_config)

    def execute(self, test: Any, lit_config: Any) -> Any:
        config = test.config
        if not config.sanitizer:
            return self.run(test, lit_config)
        name = "/".join(test.path_in_suite)
        if reason := (config.left_out["any"] | config.left_out[config.sanitizer]).get(name):
            return lit.Test.UNSUPPORTED, reason

        folder = config.reports / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        for variable, options in OPTIONS.items():
            value = f'{options} log_path="{folder}/report"'
            if variable == "ASAN_OPTIONS" and name in config.left_out["leaks"]:
                value += " detect_leaks=0"
            config.environment[variable] = os.environ[variable] = value
        result = self.run(test, lit_config)
        reports = reports_in(folder)
        return (lit.Test.FAIL, reports) if reports else result
