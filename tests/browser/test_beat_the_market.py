"""The editor and the sandbox, in a real browser."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

import agora
from agora.bettors import from_file
from builder import ROOT
from builder.bettors import FILES
from builder.sources import npm_package
from driving import PATIENCE

QUICK = "bet = lambda page: {'said': 0.3} if page[-1:] == [\"'\"] else {}\n"
# Every way for a worker to ask for an address. Each notes whether it was let through.
PROBES = """
globalThis.probes = {};
const probe = (name, act) => (async () => act(`${OTHER}/${name}`))().then(
  () => (probes[name] = "allowed"), () => (probes[name] = "refused"));
const opened = (it) => new Promise((yes, no) => {
  it.onopen = it.onmessage = yes;
  it.onerror = (event) => no(event.preventDefault());
});
const nested = (code, type) => opened(
  new Worker(`data:text/javascript,${encodeURIComponent(code)}`, { type }));
globalThis.probing = Promise.all([
  probe("fetch", (url) => fetch(url, { mode: "no-cors" })),
  probe("xhr", (url) => {
    const request = new XMLHttpRequest();
    request.open("GET", url, false);
    request.send();
  }),
  probe("socket", (url) => opened(new WebSocket(url.replace("http", "ws")))),
  probe("events", (url) => { const it = new EventSource(url);
    return opened(it).finally(() => it.close()); }),
  probe("import", (url) => import(url)),
  probe("font", (url) => new FontFace("any", `url(${url})`).load()),
  probe("scripts", (url) => nested(`importScripts("${url}"); postMessage(1)`)),
  probe("inner-import", (url) => nested(`import "${url}"; postMessage(1)`, "module")),
  probe("inner-fetch", (url) => nested(`fetch("${url}", { mode: "no-cors" })
    .then(() => postMessage(1), () => setTimeout(() => { throw 1; }))`)),
]);
"""
STORAGE_PROBES = """
globalThis.probing = Promise.all([
  probing,
  probe("databases", () => indexedDB.open(NAME)),
  probe("caches", () => caches.keys()),
  probe("files", () => navigator.storage.getDirectory()),
  probe("own-site", () => fetch(SITE, { mode: "no-cors" })),
]).then(() => new BroadcastChannel(NAME).postMessage("forget"));
"""


def write(reader, code):
    reader.page.click(".cm-content")
    reader.page.keyboard.press("Control+a")
    reader.page.keyboard.insert_text(code)
    return reader


def code_in(reader):
    return reader.control("bettor-code").evaluate("host => host.value")


def start(reader, code=None):
    if code:
        write(reader, code)
    return reader.press("bettor-run")


def ended(reader):
    reader.page.wait_for_selector("#bettor-stop[aria-disabled=true]")
    return reader.settle()


def run(reader, code=None):
    return ended(start(reader, code))


def reach(reader):
    reader.control("figure-beat").scroll_into_view_if_needed()
    reader.page.wait_for_selector(".cm-content")
    return reader.settle()


@pytest.fixture
def player(reader):
    """The shared page, at this step and on the shortest book."""
    reach(reader).page.select_option("#beat-book", "alice")
    return reader.settle()


@pytest.fixture
def other_site():
    """A second server, and the paths that it has been asked for."""
    asked = []

    class Listener(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path[1:])
            self.send_response(200)
            self.send_header("Content-Type", "text/javascript")
            self.send_header("Access-Control-Allow-Origin", "*")
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Listener) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def test_nothing_loads_early_and_the_starter_scores_as_in_the_library(reader):
    fetched = "performance.getEntriesByType('resource').map((each) => each.name).join()"
    assert "editor.js" not in reader.page.evaluate(fetched)
    assert len(reader.page.frames) == 1
    assert code_in(reach(reader)) == FILES["say_it_again"].read_text("utf-8")
    assert "editor.js" in reader.page.evaluate(fetched)
    shown = run(reader).control("bettor-saving").inner_text()
    bettors = from_file(FILES["say_it_again"])
    result = agora.Run(agora.corpus("shakespeare"), order="page", bettors=bettors)
    assert shown == f"{result.finish().accounts[0].bits_per_word_saved:.3f}"
    assert reader.page.locator("#beat svg.betting:has(.guest)").count() == 2
    assert reader.words_read == 0


def test_errors_and_prints_are_text_and_point_at_the_line(player):
    code = "print('<img src=x>')\ndef bet(page):\n    raise ValueError('<img src=x>')"
    run(player, code)
    assert player.text("#bettor-printed").strip() == "<img src=x>"
    assert "on line 3 (<img src=x>)" in player.control("bettor-error").inner_text()
    assert player.text(".blamed").strip().startswith("raise")
    assert player.page.locator("#beat img").count() == 0
    run(player, "def bet(page):\n    x = 1\n    return [x]")
    assert player.text(".blamed").strip() == "return [x]"
    player.page.add_script_tag(path=npm_package("axe-core") / "axe.min.js")
    faults = "axe.run('#beat-the-market').then((it) => it.violations.map((v) => v.id))"
    assert player.page.evaluate(faults) == []
    assert run(player, QUICK).page.evaluate(faults) == []


def test_a_bettor_can_import_what_it_would_expect_to(player):
    names = "agora numpy bisect collections dataclasses decimal difflib fractions "
    names += "functools heapq itertools json math operator pprint random re statistics "
    names += "string textwrap typing unicodedata"
    run(player, f"import {', '.join(names.split())}\n{QUICK}")
    assert player.page.locator("#beat .fault").all_inner_texts() == []


def test_loops_bombs_and_crashes_leave_the_essay_and_the_next_run_alone(player):
    start(player, "print('looping')\nwhile True: pass")
    expect(player.control("bettor-printed")).to_have_text("looping\n", timeout=PATIENCE)
    frame = player.page.frames[1]
    assert "Stopped" in ended(player.press("bettor-stop")).text("#bettor-status")
    assert frame.is_detached()
    run(player, "import numpy; a = []\nwhile True: a.append(numpy.empty(10**7))")
    assert "MemoryError on line 2" in player.control("bettor-error").inner_text()
    run(player, "import os\nos._exit(1)")
    assert "brought down" in player.control("bettor-error").inner_text()
    assert run(player, QUICK).control("bettor-saving").is_visible()
    player.problems.clear()  # Python reports its own death to the console


def test_the_code_can_reach_no_site_and_no_storage(player, other_site):
    (other, asked), page = other_site, player.page
    names = {
        "OTHER": other,
        "SITE": player.address,
        "NAME": page.evaluate("agora.site"),
    }
    given = "".join(f"const {name} = {json.dumps(v)};" for name, v in names.items())
    script = given + PROBES + STORAGE_PROBES
    run(player, f"import js\njs.eval({script!r})\n{QUICK}")
    report = f"import js\nprint(js.JSON.stringify(js.probes))\n{QUICK}"
    for _ in range(20):
        if len(found := json.loads(run(player, report).text("#bettor-printed"))) == 13:
            break
    assert list(found.values()) == ["refused"] * 13, found
    assert asked == []
    assert "Draft" in player.text("#bettor-attempts")  # nothing was forgotten
    # The same probes do get through from a worker with no policy.
    page.evaluate(
        """(code) => new Promise((done) => {
          const script = new Blob([code, "probing.then(() => postMessage(1))"]);
          new Worker(URL.createObjectURL(script)).onmessage = done;
        })""",
        given + PROBES,
    )
    assert set(asked) == set(found) - {"databases", "caches", "files", "own-site"}
    player.settle().problems.clear()  # each refusal is logged


def test_files_go_out_and_come_in_without_being_run(player, tmp_path):
    saved = tmp_path / "bettor.py"
    saved.write_bytes(write(player, "# é\n" + QUICK).download("#beat", "Download"))
    assert from_file(saved)["bettor"](["'"]) == {"said": 0.3}
    saved.write_text("print('ran')\n")
    player.control("bettor-file").set_input_files(saved)
    expect(player.page.locator(".cm-content")).to_contain_text("ran", timeout=PATIENCE)
    assert "ran" not in player.settle().control("bettor-printed").text_content()
    assert player.control("bettor-stop").get_attribute("aria-disabled") == "true"
    assert code_in(player.press("bettor-undo")) == "# é\n" + QUICK


def test_the_keyboard_indents_runs_and_leaves(player):
    keys = write(player, "def bet(page):").page.keyboard
    keys.press("Enter")
    keys.type("return {}")
    assert code_in(player) == "def bet(page):\n    return {}"
    keys.press("Control+Enter")
    assert ended(player.settle()).control("bettor-saving").inner_text() == "0.000"
    keys.press("Escape")
    keys.press("Tab")
    expect(player.control("bettor-run")).to_be_focused()


def test_drafts_and_attempts_outlast_a_reload_offline_but_not_forget(player):
    page = run(player, QUICK).page
    write(player, QUICK + "# unfinished")
    page.wait_for_function("navigator.serviceWorker.controller")
    page.context.set_offline(True)
    assert code_in(reach(player.reload())) == QUICK + "# unfinished"
    assert page.input_value("#beat-sample") == ""
    assert "Draft" in player.text("#bettor-attempts")
    assert run(player).control("bettor-saving").is_visible()
    page.context.set_offline(False)
    player.click("#kept", "Forget everything").click("#kept", "Yes, forget")
    starter = FILES["say_it_again"].read_text("utf-8")
    assert code_in(reach(player).press("bettor-undo")) == starter
    assert page.input_value("#beat-sample") == "say_it_again"
    assert player.control("bettor-attempts").count() == 0
    stored = """async () => JSON.stringify(
      [await agora.store.values(), localStorage, sessionStorage])"""
    assert "said" not in page.evaluate(stored)


def test_the_plain_market_downloads_whole(reader):
    with reader.page.expect_download() as download:
        reader.page.click("#plain-market a[download]")
    source = (ROOT / "examples/plain_market.py").read_text("utf-8")
    assert download.value.path().read_text("utf-8") == source
    assert reader.page.text_content("#plain-market pre") == source
