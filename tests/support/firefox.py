"""A stock Firefox, driven by WebDriver BiDi, since Playwright needs a build of its own."""

import itertools
import json
import re
import subprocess

from browser import AT_REST, NEXT_FRAME, firefox

PREFERENCES = {
    "network.dns.disabled": True,  # it can then reach the app's address, and nothing else
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
}


class Firefox:
    """Its profile and its downloads are in `folder`."""

    def __init__(self, folder):
        from websockets.sync.client import connect

        (folder / "profile").mkdir()
        preferences = PREFERENCES | {"browser.download.dir": str(folder)}
        lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in preferences.items())
        (folder / "profile/user.js").write_text("".join(lines))
        options = ["--headless", "--no-remote", "--remote-debugging-port=0"]
        self.process = subprocess.Popen(
            [firefox(), *options, "--profile", folder / "profile"],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )
        address = next(filter(None, (re.search(r"ws://\S+", line) for line in self.process.stderr)))
        self.socket = connect(f"{address[0]}/session", proxy=None, max_size=None).__enter__()
        self.numbers, self.events = itertools.count(), []
        self.call("session.new", capabilities={})
        self.call("session.subscribe", events=["browsingContext.downloadEnd", "log.entryAdded"])
        self.tab = self.call("browsingContext.create", type="tab")["context"]

    def close(self):
        self.socket.close()
        self.process.terminate()
        self.process.communicate()

    def receive(self):
        message = json.loads(self.socket.recv(timeout=120))
        if message["type"] == "event":
            self.events.append(message)
        assert message["type"] != "error", message
        return message

    def call(self, method, **params):
        number = next(self.numbers)
        self.socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (message := self.receive()).get("id") != number:
            pass
        return message["result"]

    def evaluate(self, expression):
        expression = f"(async () => JSON.stringify(await ({expression}) ?? null))()"
        target = {"context": self.tab}
        reply = self.call(
            "script.evaluate", expression=expression, target=target, awaitPromise=True
        )
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def visit(self, url):
        size = {"width": 1280, "height": 720}
        self.call("browsingContext.setViewport", context=self.tab, viewport=size)
        self.call("browsingContext.navigate", context=self.tab, url=url, wait="complete")
        self.settle()

    def settle(self):
        """As `Person.settle`."""
        rest = f"while (!{AT_REST}) await {NEXT_FRAME};"
        refresh = "window.treessl.outbox.send('refresh');"
        self.evaluate(f"(async () => {{ {rest} {refresh} {rest} await {NEXT_FRAME}; }})()")

    def act(self, kind, *actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self.call("input.performActions", context=self.tab, actions=[source])
        self.settle()

    def click(self, x, y):
        presses = ({"type": way, "button": 0} for way in ("pointerDown", "pointerUp"))
        self.act("pointer", {"type": "pointerMove", "x": round(x), "y": round(y)}, *presses)

    def key(self, key):
        self.act("key", *({"type": way, "value": key} for way in ("keyDown", "keyUp")))

    def press(self, name):
        buttons = "[...document.querySelectorAll('button')]"
        found = f"{buttons}.find(button => button.innerText.trim() === {json.dumps(name)})"
        box = self.evaluate(f"{found}.getBoundingClientRect()")
        self.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def download(self, name):
        """Press a button, and return the path of the file that comes."""
        seen = len(self.events)
        self.press(name)
        while not (ends := [e for e in self.events[seen:] if e["method"].endswith("downloadEnd")]):
            self.receive()
        return ends[0]["params"]["filepath"]

    @property
    def errors(self):
        logged = (event["params"] for event in self.events)
        return [entry["text"] for entry in logged if entry.get("type") == "javascript"]
