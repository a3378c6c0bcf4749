"""The real app on a loopback port, and a person at a browser. Benchmarks use this too."""

import json
import os
import shutil
import socket
import subprocess
import sys
from typing import ClassVar
from urllib.parse import parse_qs, urlsplit

NO_BACKGROUND_TRAFFIC = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


def _program(variable, *names):
    """A browser's path: from the environment, or the first of its usual names on the PATH."""
    return os.environ.get(variable) or next(filter(None, map(shutil.which, names)), None)


def chromium():
    return _program("CHROMIUM", "chromium", "chromium-browser", "google-chrome")


def firefox():
    return _program("FIREFOX", "firefox-esr", "firefox")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    homes: ClassVar = {}  # by port

    def __init__(self, home, *arguments, python=sys.executable):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._command = [
            python,
            "-m",
            "nx_treessl",
            "app",
            *arguments,
            "--no-browser",
            f"--port={self.port}",
        ]
        self.home = self.homes[self.port] = home
        self.start()

    def start(self):
        env = os.environ | {"NX_TREESSL_HOME": str(self.home / "work")}
        self.process = subprocess.Popen(
            self._command, env=env, cwd=self.home, stderr=subprocess.PIPE, text=True
        )
        for line in self.process.stderr:
            if self.url in line:
                self.announced = next(word for word in line.split() if self.url in word)
                return
        raise RuntimeError("the app did not start")

    def stop(self):
        """Kill the app, as a crash would. Return what it printed."""
        self.process.kill()
        return self.process.communicate()[1]


# Scripts that both Chromium and Firefox run.
CANVAS = "(window.canvas ?? window.treessl?.widgets.get('stage')?.canvas)"
AT_REST = """(
    window.treessl?.widgets.has('page') && !window.treessl.outbox.waiting.length
    && document.querySelector('[data-testid=stApp]').dataset.testScriptState === 'notRunning'
    && !document.querySelector('[data-testid=stSkeleton]')
)"""
NEXT_FRAME = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
PLACE_OF = f"""name => {{
    const {{ scene, camera, stage }} = {CANVAS};
    const [x, y] = scene.pixel(scene.names.indexOf(name), camera.view);
    const box = stage.getBoundingClientRect();
    return [box.left + x, box.top + y];
}}"""


class Person:
    """Someone at one tab. Pass another's `context` for a second tab of the same browser."""

    def __init__(self, browser, url, context=None, **options):
        options.setdefault("viewport", {"width": 1366, "height": 768})
        self.context = context or browser.new_context(**options)
        self.context.set_default_timeout(60_000)  # the first run compiles
        self.page, self.hosts, self.errors = self.context.new_page(), set(), []
        self.context.on("request", lambda request: self.hosts.add(urlsplit(request.url).hostname))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.visit(url)

    def visit(self, url):
        self.page.goto(url)
        if url.startswith("http"):
            self.settle()
        else:
            self.page.evaluate(NEXT_FRAME)

    def settle(self):
        """Wait until the app has answered all that was done, by sending it one more event."""
        self.page.wait_for_function(AT_REST)
        self.page.evaluate("window.treessl.outbox.send('refresh')")
        self.page.wait_for_function(AT_REST)
        self.page.evaluate(NEXT_FRAME)

    def control(self, name, within="body"):
        controls = self.page.locator(within).locator("button, label, summary")
        named = self.page.locator(within).get_by_role("button", name=name, exact=True)
        return controls.get_by_text(name, exact=True).or_(named).filter(visible=True).first

    def press(self, *names, within="body"):
        for name in names:
            self.control(name, within).click()
            self.settle()

    def go(self, panel, section=None):
        self.press(panel, within=".st-key-panel")
        if section:
            self.press(section, within=".st-key-side")

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.settle()

    def box(self, label):
        boxes = self.page.locator("input, textarea, [role=textbox]")
        return self.page.get_by_label(label, exact=True).and_(boxes)

    def type(self, label, text):
        box = self.box(label)
        box.fill(text)
        box.press("Tab" if box.evaluate("box => box.tagName") == "TEXTAREA" else "Enter")
        self.settle()

    def choose(self, label, text):
        """Choose from one of Streamlit's lists."""
        box = self.page.get_by_role("combobox", name=label).first
        box.scroll_into_view_if_needed()
        self.page.evaluate(NEXT_FRAME)  # a list closes if its panel is still scrolling
        box.click()
        box.fill(text)
        self.page.get_by_role("option").filter(has_text=text).first.click()
        self.settle()

    def select(self, label, text):
        """Choose from one of the browser's own lists."""
        menu = self.page.get_by_label(label, exact=True).and_(self.page.locator("select")).first
        menu.focus()
        menu.select_option(label=text)
        self.settle()

    def uploader(self, label):
        return self.page.get_by_test_id("stFileUploader").filter(has_text=label).locator("input")

    def upload(self, label, path):
        field = self.uploader(label).element_handle()
        field.set_input_files(path)
        self.page.wait_for_function("field => !field.isConnected", arg=field)  # it is renewed
        self.settle()

    def download(self, name):
        with self.page.expect_download() as started:
            self.control(name).click()
        return started.value.path()

    def canvas(self, expression):
        return self.page.evaluate(f"(canvas => canvas.{expression})({CANVAS})")

    def place_of(self, name):
        """Where a node is on the screen."""
        return self.page.evaluate(PLACE_OF, name)

    def click_node(self, name):
        self.page.mouse.click(*self.place_of(name))
        self.settle()

    def paste(self, text):
        self.go("Seeds", "Paste or upload")
        self.box("Paste a node and its class on each line").fill(text)
        self.press("Add these seeds")

    @property
    def folder(self):
        """Where the work that is open is stored."""
        address = urlsplit(self.page.url)
        return Server.homes[address.port] / "work" / parse_qs(address.query)["work"][0]

    def stored(self):
        return json.loads((self.folder / "work.json").read_text())

    def stored_seeds(self):
        work = self.stored()
        return {node: work["classes"][key]["name"] for node, key in work["seeds"].items()}

    @property
    def card(self):
        return self.page.locator(".node-card").inner_text()

    @property
    def attributes(self):
        texts = self.page.locator(".attributes > *").all_inner_texts()
        return dict(zip(texts[::2], texts[1::2], strict=True))

    @property
    def selected(self):
        return self.page.locator(".node-card h2").inner_text()

    def rows(self):
        """The cells of the first table of nodes, as text."""
        rows = self.page.locator(".node-table").first.locator("tbody tr")
        return rows.evaluate_all("rows => rows.map(row => [...row.cells].map(c => c.innerText))")

    @property
    def legend(self):
        """Each class on the canvas → its number of nodes."""
        paint = self.canvas("scene.paint")
        return {k: n for k, n in zip(paint["classes"][1:], paint["counts"][1:], strict=True) if n}

    @property
    def text(self):
        return self.page.get_by_test_id("stMain").inner_text().replace("\u2060", "")


if __name__ == "__main__":
    for name, path in (("Chromium", chromium()), ("Firefox", firefox())):
        if not path:
            print(
                f"{name} is missing, so the app's tests in it will be skipped. Install it, or set "
                f"{name.upper()} to its path."
            )
