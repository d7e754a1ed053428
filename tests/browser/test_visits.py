"""Arriving, leaving and coming back: links, tabs, new releases and failures."""

import re
import shutil
import threading

import pytest
from pytest import approx

import agora
from agora_cli.serve import Files, LocalFiles, Server
from builder import SITE
from driving import PATIENCE, Reader, serving

FROM_SNAPSHOT = """import gc, agora.run
any(type(r) is agora.run.Reading and r.settlements is None for r in gc.get_objects())"""


def eventually(reader, script, wanted):
    """Whether a script comes to give this answer. Playwright cannot poll a promise."""
    for _ in range(PATIENCE // 500):
        if reader.page.evaluate(script) == wanted:
            return True
        # Chromium may keep a new worker waiting until the old one's next event.
        reader.page.evaluate("navigator.serviceWorker.controller?.postMessage('')")
        reader.page.wait_for_timeout(500)
    return False


def test_two_tabs_keep_their_texts_and_places_through_reloads_and_a_crash(
    newcomer, context, address
):
    one = newcomer.open()
    one.in_worker("from tour import snapshots; snapshots.WORTH_KEEPING = 0")
    one.press("step-page").add_page("Written in the first tab.")
    one.press("step-page").press("step-word")
    two = (
        Reader(context, address)
        .open("?corpus=bible&theta=6")
        .add_page("And this in the second.")
        .press("step-word")
    )
    place = one.words_read, one.bits, one.text("#book")
    assert (one.reload().words_read, one.bits, one.text("#book")) == place
    assert one.in_worker(FROM_SNAPSHOT)
    assert one.page.locator("#kept li").count() == 2
    assert "added to this run" in one.text("#kept li")
    one.page.close()

    again = Reader(context, address).open()
    assert (again.words_read, again.bits, again.text("#book")) == place
    again.click("#kept", "Forget everything").click("#kept", "Yes, forget")
    two.page.wait_for_selector("#kept li", state="detached")
    two.settle()
    assert "snapshots" not in str(again.page.evaluate("caches.keys()"))
    again.control("own-text").fill("Not added yet.")
    assert again.reload().control("own-text").input_value() == "Not added yet."
    assert (again.words_read, again.page.locator("#kept li").count()) == (0, 0)
    assert "bible" not in again.page.evaluate("JSON.stringify({...localStorage})")
    assert two.problems + again.problems == []


def test_each_book_keeps_its_place_even_one_reached_in_another_tab(
    newcomer, context, address
):
    def place(reader):
        return reader.words_read, reader.text("#book")

    def choose(title):
        newcomer.control("corpus").select_option(label=title)
        return newcomer.settle()

    places = {
        "Shakespeare": place(
            newcomer.open().press("step-page").add_page("A page of my own.")
        )
    }
    for title, corpus in {"one.txt": "alice", "two.txt": "hugo"}.items():
        newcomer.open_file(title, agora.corpus(corpus)[:12_000].encode())
        places[title] = place(newcomer.press("step-page").press("step-word"))
    other = Reader(context, address).open("?corpus=bible").press("step-word")
    places[agora.catalogue()["bible"].title] = place(other)
    assert {title: place(choose(title)) for title in places} == places
    assert place(choose("one.txt").reload()) == places["one.txt"]


def test_a_mangled_link_falls_back_and_says_so(newcomer):
    newcomer.open("?corpus=own&theta=lots&eta=0.2&%3Cb%3E=1&depth=99#reform")
    notice = newcomer.control("notice").inner_text()
    assert "(theta, <b>, depth)" in notice
    assert "own text" in notice
    assert newcomer.page.url.endswith("/?eta=0.2#reform")
    assert newcomer.look_at("#tastes").page.url.endswith("/?eta=0.2#curiosity")


def test_it_works_offline_and_takes_up_a_new_release(context, tmp_path):
    site, fetched, online = shutil.copytree(SITE, tmp_path / "site"), [], [True]

    class Host(Files):
        def do_GET(self):
            if online:
                super().do_GET()

        def log_request(self, code="-", size="-"):
            fetched.append((self.path, code))

    with serving(site, Host) as address:
        reader = Reader(context, address).open()
        reader.page.wait_for_function("navigator.serviceWorker.controller")
        large = [
            path for path, _ in fetched if path.endswith((".wasm", "packages.zip"))
        ]
        assert len(large) == 2  # once each, though this is a private window
        online.clear()
        assert reader.open("?corpus=hugo").press("step-page").bits > 0

        online.append(True)
        fetched.clear()
        reader.open()
        assert [
            path for path, code in fetched if code == 200 and not path.endswith("/")
        ] == []

        (app,) = site.glob("app-*")
        app.rename(site / "app-next")
        for file in (site / "index.html", site / "service-worker.js"):
            text = (
                file.read_text("utf-8")
                .replace(app.name, "app-next")
                .replace('RELEASE = "', 'RELEASE = "next')
            )
            file.write_text(text.replace("Agora</h1>", "A new release</h1>"), "utf-8")
        assert reader.reload().text("h1") == "A new release"
        reader.page.evaluate(
            "navigator.serviceWorker.ready.then((each) => each.update())"
        )
        only_next = "caches.keys().then((all) => all.map((name) => /next/.test(name)))"
        assert eventually(reader, only_next, [True])
        online.clear()
        assert reader.reload().text("h1") == "A new release"
    assert reader.problems == []


def test_agora_serve_leaves_no_service_worker_on_its_port(context):
    workers = "navigator.serviceWorker.getRegistrations().then((all) => all.length)"

    class Host(LocalFiles):
        keeps_worker = True  # at first, as a static host would

        def do_GET(self):
            (Files if Host.keeps_worker else LocalFiles).do_GET(self)

    with Server(SITE, 0, Host) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        reader = Reader(context, f"http://127.0.0.1:{server.server_port}/").open()
        reader.page.wait_for_function("navigator.serviceWorker.controller")
        Host.keeps_worker = False
        reader.reload()
        assert eventually(reader, workers, 0)
        server.shutdown()
    assert reader.page.evaluate("caches.keys()") == []


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("pyodide.asm.wasm", b"not wasm"),
        ("worker.zip", b"not a zip"),
        ("page.zip", None),
    ],
)
def test_when_python_will_not_start_the_essay_says_so_and_stays_readable(
    context, tmp_path, name, content
):
    site = shutil.copytree(SITE, tmp_path / "site")
    (file,) = site.glob(f"*/{name}")
    file.write_bytes(content) if content else file.unlink()
    with serving(site) as address:
        page = context.new_page()
        page.goto(address + "#the-exam")
        page.wait_for_selector("body[data-state=error]", timeout=60_000)
        assert "Python could not start" in page.inner_text("#failure")
        assert "Recorded run" in page.inner_text("#exam")
        page.wait_for_selector("#exam agora-chart svg")


def test_prose_equations_and_tables_need_no_script(browser, address):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(address)
        assert page.locator(".equation math").count() > 10
        assert "sealed" in page.text_content("#book")
        assert not re.search(r"\$\$|\\\(|\{\{", page.inner_text("main"))
        assert page.locator("#table .bets").is_visible()


@pytest.mark.parametrize("anchor", ["the-pond", "orders"])
def test_an_anchor_lands(recording, address, anchor):
    recording.goto(f"{address}#{anchor}")
    recording.evaluate("document.fonts.ready.then(() => {})")
    assert recording.locator(f"#{anchor}").bounding_box()["y"] == approx(16, abs=4)
