"""The real app on a loopback port, and a person at a browser. Benchmarks use this too."""

import os
import shutil
import socket
import subprocess
import sys
from urllib.parse import urlsplit

NO_BACKGROUND_TRAFFIC = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


def chromium():
    """The browser's path: $CHROMIUM, or the first usual name on the PATH."""
    names = ("chromium", "chromium-browser", "google-chrome")
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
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
        self.home = home
        self.start()

    def start(self):
        env = os.environ | {"NX_TREESSL_HOME": str(self.home / "work")}
        self.process = subprocess.Popen(
            self._command, env=env, cwd=self.home, stderr=subprocess.PIPE, text=True
        )
        for line in self.process.stderr:
            if self.url in line:
                return
        raise RuntimeError("the app did not start")

    def stop(self):
        """Kill the app, as a crash would. Return what it printed."""
        self.process.kill()
        return self.process.communicate()[1]


class Person:
    def __init__(self, browser, url, **context):
        self.context = browser.new_context(viewport={"width": 1366, "height": 768}, **context)
        self.context.set_default_timeout(40_000)  # the first run compiles
        self.page, self.hosts, self.errors = self.context.new_page(), set(), []
        self.context.on("request", lambda request: self.hosts.add(urlsplit(request.url).hostname))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.visit(url)

    def visit(self, url):
        self.page.goto(url)
        self.page.wait_for_function("window.treessl?.canvas.paint")
        self.settle()

    def settle(self):
        """Wait until the script has been at rest for a moment."""
        self.page.evaluate("window.restingSince = performance.now()")
        self.page.wait_for_function(
            """() => {
                const state = document.querySelector('[data-testid=stApp]').dataset.testScriptState;
                if (state !== 'notRunning') window.restingSince = performance.now();
                return performance.now() - window.restingSince > 350;
            }"""
        )

    def press(self, name):
        self.page.locator("button, label, summary").get_by_text(name, exact=True).first.click()
        self.settle()

    def type(self, label, text):
        box = self.page.get_by_label(label, exact=True).and_(self.page.locator("input, textarea"))
        box.fill(text)
        box.press("Enter" if box.evaluate("box => box.tagName") == "INPUT" else "Tab")
        self.settle()

    def choose(self, label, text):
        box = self.page.get_by_role("combobox", name=label)
        box.scroll_into_view_if_needed()
        self.settle()  # a list closes if its panel is still scrolling
        box.click()
        box.fill(text)
        self.page.get_by_role("option").filter(has_text=text).first.click()
        self.settle()

    def uploader(self, label):
        return self.page.get_by_test_id("stFileUploader").filter(has_text=label).locator("input")

    def upload(self, label, path):
        with self.page.expect_response(lambda response: "upload_file" in response.url):
            self.uploader(label).set_input_files(path)
        self.settle()

    def download(self, name):
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=name).click()
        return started.value.path()

    def canvas(self, expression):
        return self.page.evaluate(f"(canvas => canvas.{expression})(window.treessl.canvas)")

    def place_of(self, name):
        """Where a node is on the screen."""
        return self.page.evaluate(
            """name => {
                const { canvas } = window.treessl;
                const point = canvas.point(canvas.geometry.names.indexOf(name));
                const { x, y } = canvas.network.canvasToDOM(point);
                const box = canvas.root.getBoundingClientRect();
                return [box.left + x + 1, box.top + y + 1];
            }""",
            name,
        )

    def click_node(self, name):
        self.page.mouse.click(*self.place_of(name))
        self.settle()

    def click_first_row(self):
        self.page.get_by_test_id("stDataFrame").last.click(position={"x": 30, "y": 50})
        self.settle()

    @property
    def text(self):
        return self.page.get_by_test_id("stMain").inner_text().replace("\u2060", "")


if __name__ == "__main__" and not chromium():
    print(
        "Chromium is missing, so the app's browser tests will be skipped. Install it "
        "(on Debian: apt-get install chromium), or set CHROMIUM to its path."
    )
