"""Firefox, driven through WebDriver BiDi. Playwright drives only a build of its own."""

import json
import shutil
import subprocess
from contextlib import ExitStack
from itertools import count

from websockets.sync.client import connect

from tests.support.services import free_port, require
from tests.support.waiting import eventually

# Nothing but the page under test is to be asked for anything.
_PREFERENCES = {
    "network.proxy.type": 1,
    "network.proxy.socks": "127.0.0.1",
    "network.proxy.socks_port": 1,
}
_CENTRE = """(() => {
    const element = [...document.querySelectorAll(%s)].find((each) => each.textContent.match(%s));
    if (!element || element.disabled || document.getAnimations().length) return null;
    element.scrollIntoView({ block: "nearest" });
    const { x, y, width, height } = element.getBoundingClientRect();
    return [Math.round(x + width / 2), Math.round(y + height / 2)];
})()"""


class Firefox:
    def __init__(self, folder):
        program = require(shutil.which("firefox-esr") or shutil.which("firefox"), "Firefox")
        preferences = {**_PREFERENCES, "ui.prefersReducedMotion": 1}
        lines = [f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in preferences.items()]
        (folder / "user.js").write_text("".join(lines))
        self.port, self.errors, self._ids = free_port(), [], count()
        self._open = ExitStack()
        flags = ["--headless", "--profile", folder, "--remote-debugging-port", str(self.port)]
        self.process = subprocess.Popen(
            [program, *flags],
            env={"HOME": str(folder)},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )

    def open(self, url):
        address = f"ws://127.0.0.1:{self.port}/session"
        self._socket = eventually(
            lambda: self._open.enter_context(connect(address, proxy=None)), ignoring=Exception
        )
        self._call("session.new", capabilities={})
        self._call("session.subscribe", events=["log.entryAdded"])
        self._tab = self._call("browsingContext.getTree")["contexts"][0]["context"]
        self._call("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def evaluate(self, expression):
        script = {"expression": f"JSON.stringify({expression})", "awaitPromise": False}
        answer = self._call("script.evaluate", target={"context": self._tab}, **script)
        assert answer["type"] == "success", answer
        return json.loads(answer["result"].get("value", "null"))

    def wait_for(self, selector, text=""):
        """The centre of the first element that fits."""
        return eventually(lambda: self.evaluate(_CENTRE % (json.dumps(selector), json.dumps(text))))

    def click(self, selector, text=""):
        x, y = self.wait_for(selector, text)
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        steps = [{"type": "pointerMove", "x": x, "y": y}, *presses]
        self._call(
            "input.performActions",
            context=self._tab,
            actions=[{"type": "pointer", "id": "mouse", "actions": steps}],
        )
        self._call("input.releaseActions", context=self._tab)  # or the next is a double click

    def close(self):
        self._open.close()
        self.process.kill()
        self.process.wait()

    def _call(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(60)))["type"] == "event":
            if message["params"].get("level") == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]
