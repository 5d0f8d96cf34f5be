"""Drives a headless Chromium with its DevTools protocol, over pipes, as a user would by hand."""

import base64
import fcntl
import json
import os
import subprocess
from pathlib import Path
from typing import Any

FLAGS = [
    "--headless",
    "--remote-debugging-pipe",
    "--no-sandbox",  # It cannot start as root, or in most containers.
    "--no-first-run",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-extensions",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--process-per-site",
    "--disable-features=BackForwardCache,SpareRendererForSitePerProcess",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]
COMMAND_DESCRIPTOR, REPLY_DESCRIPTOR = 3, 4

# The page is busy while it unpacks. It colours rows in the frame after they appear.
SETTLED = """(async () => {
  const frame = () => new Promise(requestAnimationFrame);
  for (let i = 0; document.body.ariaBusy !== "false"; i++) {
    if (i > 3000) throw new Error(`still busy: ${document.getElementById("facts").textContent}`);
    await frame();
  }
  await frame();
})()"""


class Browser:
    """One tab. An exception in a page's script, or what its policy blocks, is a failure."""

    def __init__(self, profile: Path) -> None:
        their_commands, commands = os.pipe()
        replies, their_replies = os.pipe()

        def place_descriptors() -> None:
            copies = [
                fcntl.fcntl(end, fcntl.F_DUPFD, 10) for end in (their_commands, their_replies)
            ]
            os.dup2(copies[0], COMMAND_DESCRIPTOR)
            os.dup2(copies[1], REPLY_DESCRIPTOR)

        profile.mkdir(exist_ok=True)
        self.process = subprocess.Popen(
            ["chromium", *FLAGS, f"--user-data-dir={profile}", "about:blank"],
            env={**os.environ, "HOME": str(profile.resolve())},
            stderr=(profile / "messages").open("w"),
            close_fds=False,
            preexec_fn=place_descriptors,
        )
        os.close(their_commands)
        os.close(their_replies)
        self.commands, self.replies = commands, replies
        self.received = b""
        self.count = 0
        self.session: dict[str, str] = {}
        self.events: list[dict[str, Any]] = []
        tab = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **tab, flatten=True)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        self.resize(1366, 768)

    def close(self) -> None:
        os.close(self.commands)  # This ends the browser.
        self.process.wait()

    def receive(self) -> dict[str, Any]:
        while b"\0" not in self.received:
            more = os.read(self.replies, 1 << 20)
            assert more, "the browser has ended"
            self.received += more
        text, self.received = self.received.split(b"\0", 1)
        message: dict[str, Any] = json.loads(text)
        assert message.get("method") not in ("Runtime.exceptionThrown", "Log.entryAdded"), message
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method: str, **parameters: Any) -> Any:
        self.count += 1
        command = {"id": self.count, "method": method, "params": parameters, **self.session}
        os.write(self.commands, json.dumps(command).encode() + b"\0")
        while (reply := self.receive()).get("id") != self.count:
            pass
        assert "result" in reply, reply
        return reply["result"]

    def evaluate(self, expression: str) -> Any:
        reply = self.call(
            "Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True
        )
        assert "exceptionDetails" not in reply, (expression, reply)
        return reply["result"].get("value")

    def events_named(self, method: str) -> list[dict[str, Any]]:
        return [event["params"] for event in self.events if event["method"] == method]

    def open(self, page: str, fragment: str = "") -> None:
        """A new query has the page loaded again, where only a new fragment would not."""
        self.events.clear()
        self.call("Page.navigate", url=f"{Path(page).resolve().as_uri()}?{self.count}#{fragment}")
        while not self.events_named("Page.loadEventFired"):
            self.receive()
        self.settle()

    def settle(self) -> None:
        self.evaluate(SETTLED)

    def resize(self, width: int, height: int) -> None:
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)

    def prefer(self, scheme: str) -> None:
        feature = {"name": "prefers-color-scheme", "value": scheme}
        self.call("Emulation.setEmulatedMedia", features=[feature])

    def point(self, x: float, y: float) -> None:
        self.call("Input.dispatchMouseEvent", type="mouseMoved", x=x, y=y)

    def click(self, x: float, y: float) -> None:
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)
        self.settle()

    def press(self, *keys: str) -> None:
        codes = {"Tab": 9, "Escape": 27, "End": 35, "Home": 36, "ArrowUp": 38, "ArrowDown": 40}
        for key in keys:
            code = codes.get(key) or ord(key.upper())
            for kind in ("rawKeyDown", "keyUp"):
                self.call("Input.dispatchKeyEvent", type=kind, key=key, windowsVirtualKeyCode=code)
        self.settle()

    def screenshot(self, path: str) -> None:
        Path(path).write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))
