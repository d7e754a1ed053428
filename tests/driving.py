"""Serving the built site and driving it, for the browser tests and the benchmarks."""

import threading
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from agora_cli.serve import Files, Server
from builder import SITE
from builder.browsers import QUIET, find_browser

PATIENCE = 90_000  # milliseconds
# The page learns what is in sight once a frame has been drawn.
LOOK = """async (figure) => {
  figure.scrollIntoView({ block: "center", behavior: "instant" });
  for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
}"""
NO_PYTHON = "delete globalThis.WebAssembly"  # the recording stays, and a visit is quick


@contextmanager
def serving(folder=SITE, handler=Files):
    """Gives the address of a site, served from a sub-path as a static host might."""
    with Server(folder.parent, 0, handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{folder.name}/"
        server.shutdown()


@contextmanager
def chromium(*flags):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=find_browser("chromium"), args=[*QUIET, *flags]
        )


class Reader:
    """Someone with the essay open in a tab."""

    def __init__(self, context, address):
        self.page, self.address, self.problems = context.new_page(), address, []
        self.page.set_default_timeout(PATIENCE)
        self.page.on(
            "console",
            lambda line: (
                line.type in ("error", "warning") and self.problems.append(line.text)
            ),
        )
        self.page.on("pageerror", lambda error: self.problems.append(str(error)))
        context.on("request", self._check)

    def _check(self, request):
        if (
            not request.url.startswith((self.address, "blob:"))
            or request.method != "GET"
        ):
            self.problems.append(f"outside request: {request.method} {request.url}")

    def open(self, link=""):
        self.page.goto(self.address + link)
        return self.settle()

    def reload(self):
        self.page.reload()
        return self.settle()

    def settle(self):
        """Wait until nothing is left to do, and every figure is drawn."""
        self.page.wait_for_selector(
            "body[data-settled=true], body[data-state=error]", state="attached"
        )
        assert self.state != "error", self.text("#failure")
        return self

    @property
    def state(self):
        return self.page.get_attribute("body", "data-state")

    @property
    def words_read(self):
        return int(self.control("progress").get_attribute("data-words"))

    @property
    def bits(self):
        return float(self.control("exam-bits").inner_text())

    def in_worker(self, code):
        """Run some Python beside the tour, and give its last expression."""
        worker = next(w for w in self.page.workers[::-1] if w.url.endswith("worker.js"))
        return worker.evaluate("(code) => pyodide.runPython(code)", code)

    def control(self, name):
        return self.page.get_by_test_id(name)

    def unfold(self, selector):
        """Open the folds around an element."""
        self.page.locator(selector).first.evaluate("(element) => agora.unfold(element)")
        return self

    def look_at(self, selector):
        """Bring a figure into sight, and wait for whatever work that starts."""
        self.unfold(selector).page.locator(selector).evaluate(LOOK)
        return self.settle()

    def text(self, selector):
        return self.unfold(selector).page.inner_text(selector)

    def press(self, name):
        self.control(name).click()
        return self.settle()

    def click(self, figure, label):
        self.unfold(figure)
        self.page.locator(figure).get_by_role("button", name=label).first.click()
        return self.settle()

    def fill(self, selector, value):
        self.unfold(selector)
        self.page.fill(selector, str(value))
        return self.settle()

    def choose(self, name, value):
        self.control(name).select_option(value)
        return self.settle()

    def read_all(self):
        self.choose("speed", "max").press("read")
        assert self.state == "done"
        return self

    def add_page(self, text):
        self.control("own-text").fill(text)
        return self.press("add-page")

    def open_file(self, name, content):
        self.page.evaluate("agora.dismiss()")
        self.control("own-file").set_input_files(
            {"name": name, "mimeType": "text/plain", "buffer": content}
        )
        self.control("notice").wait_for()
        return self.settle()

    def apply(self, **settings):
        self.control("settings").click()
        for name, value in settings.items():
            field = self.page.locator(f"#settings [name={name}]")
            field.select_option(value) if isinstance(value, str) else field.fill(
                str(value)
            )
        return self.click("#settings", "Apply and restart")

    def download(self, figure, label):
        self.unfold(figure)
        with self.page.expect_download() as download:
            self.page.locator(figure).get_by_role("button", name=label).first.click()
        return download.value.path().read_bytes()
