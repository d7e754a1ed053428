"""The main path in Firefox and WebKit, each through its own WebDriver.

Playwright can drive only its own builds of them.
"""

import itertools
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
import time
from urllib.request import ProxyHandler, Request, build_opener

import pytest
import websocket
from pytest import approx

import agora
from builder import CACHE
from builder.browsers import find_browser

SETTLED = """new Promise((resolve) => {
  const atRest = "[data-settled=true], [data-state=error]";
  const settled = () => document.body?.matches(atRest);
  const look = () => settled() ? resolve() : setTimeout(look, 50);
  look();
})"""

# Imitating a graphics card and optimising WebAssembly took two thirds of its time.
THRIFTY_WEBKIT = {
    "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
    "WEBKIT_DISABLE_DMABUF_RENDERER": "1",
    "JSC_useOMGJIT": "0",
}


class Firefox:
    def __init__(self, connection):
        self.socket, self.ids, self.errors = connection, itertools.count(1), []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.tab = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        self.socket.send(
            json.dumps({"id": next(self.ids), "method": method, "params": params})
        )
        while (message := json.loads(self.socket.recv()))["type"] == "event":
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def evaluate(self, script):
        outcome = self.send(
            "script.evaluate",
            expression=script,
            target={"context": self.tab},
            awaitPromise=True,
        )
        assert outcome["type"] == "success", outcome
        return outcome["result"].get("value")

    def open(self, url):
        self.send(
            "browsingContext.navigate", context=self.tab, url=url, wait="complete"
        )
        self.evaluate(SETTLED)


class WebKit:
    def __init__(self, port):
        self.url, self.errors = f"http://127.0.0.1:{port}/session", []
        wanted = {"alwaysMatch": {"timeouts": {"script": 120_000}}}
        self.url += "/" + self.send("", capabilities=wanted)["sessionId"]

    def send(self, path, **params):
        request = Request(self.url + path, json.dumps(params).encode())
        with build_opener(ProxyHandler({})).open(request, timeout=150) as response:
            return json.load(response)["value"]

    def evaluate(self, script):
        return self.send("/execute/sync", script=f"return {script}", args=[])

    def open(self, url):
        self.send("/url", url=url)
        self.evaluate(SETTLED)


def installed(browser):
    return find_browser(browser) or pytest.skip(f"{browser} is not installed")


@pytest.fixture
def firefox():
    # Ubuntu's Firefox is a snap, which cannot see /tmp.
    with tempfile.TemporaryDirectory(dir=CACHE, ignore_cleanup_errors=True) as profile:
        command = [installed("firefox"), "--headless", "--profile", profile]
        with subprocess.Popen(
            [*command, "--remote-debugging-port=0"],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        ) as process:
            try:
                found = (re.search(r"ws://\S+", line) for line in process.stderr)
                url = f"{next(filter(None, found))[0]}/session"
                # Firefox would stop once it had filled the pipe.
                threading.Thread(target=process.stderr.read, daemon=True).start()
                yield Firefox(
                    websocket.create_connection(url, timeout=120, suppress_origin=True)
                )
            finally:
                process.kill()


@pytest.fixture
def webkit():
    driver = installed("webkit")
    if not shutil.which("xvfb-run"):
        pytest.skip("WebKit needs xvfb-run for a screen")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["xvfb-run", "--auto-servernum", driver, f"--port={port}"]
    with subprocess.Popen(
        command, env=os.environ | THRIFTY_WEBKIT, start_new_session=True
    ) as process:
        try:
            while process.poll() is None and not listening(port):
                time.sleep(0.1)
            yield WebKit(port)
        finally:
            os.killpg(process.pid, signal.SIGTERM)


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.mark.parametrize("engine", ["firefox", "webkit"])
def test_reading_adding_a_page_and_coming_back(engine, address, request):
    browser = request.getfixturevalue(engine)

    def control(name, script):
        found = f"document.querySelector('[data-testid={name}]')"
        result = browser.evaluate(found + script)
        browser.evaluate(SETTLED)
        return result

    # With no graphics card, the opening's animation would slow all else down.
    browser.open(address + "?corpus=alice#choose")
    assert browser.evaluate("document.getElementById('failure').textContent") == ""
    control("speed", ".value = 'max'")
    control("speed", ".dispatchEvent(new Event('input', { bubbles: true }))")
    control("read", ".click()")
    assert browser.evaluate("document.body.dataset.state") == "done"
    result = agora.Run(agora.corpus("alice")).finish()
    bits, deflate = (
        control(f"{of}-bits", ".textContent") for of in ("exam", "deflate")
    )
    assert float(bits) == approx(result.bits_per_word, abs=0.001)
    assert float(deflate) == approx(result.deflate_bits_per_word, rel=0.03)
    control("own-text", ".value = 'A page of my own.'")
    control("add-page", ".click()")
    browser.open(address + "?corpus=alice&theta=4#choose")
    assert int(control("progress", ".dataset.words")) == result.words_read + 6
    assert "a page of my own." in control("figure-kept", ".textContent")
    assert browser.evaluate("!document.querySelector('[data-testid=figure-error]')")
    assert browser.errors == []
