"""Headless Chromium, driven through its debugging pipe."""

import json
import os
import signal
import socket
import subprocess

from harness import PATIENCE

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--no-proxy-server",
         "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--remote-debugging-pipe"]


class Browser:
    def __init__(self, program, profile):
        self.exceptions, self.unread, self.last_id, self.session = [], b"", 0, {}
        self.pipe, far_end = socket.socketpair()
        self.pipe.settimeout(PATIENCE)
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        with far_end:  # it talks on descriptors 3 and 4
            self.process = subprocess.Popen(
                ["sh", "-c", 'exec "$@" 3<&0 4<&0 </dev/null', "sh", program, *FLAGS, *as_root,
                 f"--user-data-dir={profile}"],
                stdin=far_end, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                start_new_session=True)

    def close(self):
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.pipe.close()

    def call(self, method, **params):
        self.last_id += 1
        request = {"id": self.last_id, "method": method, "params": params, **self.session}
        self.pipe.sendall(json.dumps(request).encode() + b"\0")
        while (message := self._receive()).get("id") != self.last_id:
            if message.get("method") == "Runtime.exceptionThrown":
                self.exceptions.append(message["params"])
        assert "result" in message, message
        return message["result"]

    def _receive(self):
        while b"\0" not in self.unread:
            more = self.pipe.recv(1 << 20)
            assert more, "Chromium has ended"
            self.unread += more
        message, _, self.unread = self.unread.partition(b"\0")
        return json.loads(message)

    def visit(self, url, width, height):
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        self.call("Runtime.enable")
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=width < 600)
        self.call("Page.navigate", url=url)

    def evaluate(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        return answer["result"].get("value")

    def text(self):
        return self.evaluate("document.body?.innerText") or ""

    def click(self, selector, count=1):
        element = f"document.querySelector('{selector}')"
        box = self.evaluate(f"{element}.getBoundingClientRect().toJSON()")
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=count,
                      x=box["x"] + 5, y=box["y"] + 9)

    def press_enter(self):
        self.call("Input.dispatchKeyEvent", type="keyDown", key="Enter", text="\r",
                  windowsVirtualKeyCode=13)
