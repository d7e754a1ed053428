"""The page in Chromium: starting, moving, reading, answering, and what it weighs."""

import gzip
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from agora import Settings
from agora.pages import Book
from agora_cli.serve import Files
from benchmarks.peers.bare_page import plain_python, write_bare_page
from benchmarks.report import (
    TARGET_COLUMNS,
    Report,
    Row,
    Table,
    against,
    at_most,
    target,
    verdict,
)
from benchmarks.speed import javascript_seconds
from benchmarks.texts import CORPUS, LONG, text_file, words_of
from builder import SITE
from builder.runtime import INTERPRETER
from builder.site import files
from builder.texts import catalogue, cut
from tests.driving import Reader, chromium, serving

REPEATS = 3
READ = "[data-testid=read]"
PHRASE = "and the man said to her that it was not so"
TYPED = [PHRASE[:end] for end in range(2, len(PHRASE), 2) if PHRASE[end - 1] != " "]
COMMON = ["the", "and", "of", "to", "he", "she", "it", "was", "in", "that", "his", "my"]
# What a reader does: a control, and what is typed into it (None is a click).
ASKS: dict[str, tuple[str, list[Any]]] = {
    "table": ("#table [data-do='table.step'][data-value='-1']", [None] * 15),
    "odds": ("#odds-phrase", TYPED),
    "writing": ("#write-prompt", COMMON[:6]),
    "coder, typing": ("#coder-message", TYPED),
    "coder, flipping a bit": ("#coder-flip", list(range(3, 40, 4))),
    "tree": ("#tree-search", COMMON),
    "roles": ("#roles-word", COMMON),
    "pond ripples": ("#ripples-text", TYPED),
    "pond query": ("#pond-phrase", TYPED[:9]),
    "pond blend": ("#library-w", [step / 10 for step in range(10)]),
}
FILING = "pond filed, tuned and scored"
# Lets the benchmark see the main thread's Python. It is added to a copy of the site.
EXPOSE = "\nimport js, pyodide_js\njs.pyodide = pyodide_js\n"
LIVE_BYTES = "import gc, sys; gc.collect(); sum(map(sys.getsizeof, gc.get_objects()))"


@contextmanager
def visit(
    browser: Any, address: str, link: str = "", motion: str = "reduce"
) -> Iterator[Any]:
    """A first visit, with the stopwatch running from the start."""
    screen = {"width": 1280, "height": 800}
    with browser.new_context(reduced_motion=motion, viewport=screen) as context:
        context.add_init_script(path=Path(__file__).with_name("stopwatch.js"))
        reader = Reader(context, address)
        reader.page.set_default_timeout(600_000)
        reader.page.goto(address + link)
        reader.ready_after = reader.page.evaluate("stopwatch.ready")
        yield reader


def stopwatch(reader: Any, method: str, *given: object) -> float:
    """Call a method of stopwatch.js."""
    call = f"(given) => stopwatch.{method}(...given)"
    return float(reader.page.evaluate(call, list(given)))


def run_seconds(reader: Any) -> float:
    """Press Read on an empty market, at full speed, with the exam chart in sight."""
    reader.settle().choose("speed", "max").press("reset").look_at("#exam")
    seconds = stopwatch(reader, "pressUntil", READ, "done")
    reader.settle()
    return seconds


def measure(repeats: int = REPEATS) -> Report:
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        site = exposed_site(Path(scratch, "site"))
        with (
            serving(site) as address,
            serving(write_bare_page(site, Path(scratch, "bare"))) as bare,
            serving(write_bare_page(site, Path(scratch, "stock"), stock=True)) as stock,
        ):
            races = racing(browser, address, repeats)
            tables = [
                starting(browser, (address, bare, stock), repeats),
                moving(browser, address),
                reading(browser, address, bare, repeats),
            ]
            answers, slowest = answering(browser, address)
            back = returning(browser, address)
        headlines = [*races, *slowest, *back, *downloads(browser)]
        return Report([*tables, answers], headlines=headlines)


def exposed_site(folder: Path) -> Path:
    shutil.copytree(SITE, folder)
    page = folder / "index.html"
    text = page.read_text("utf-8")
    page.write_text(text.replace("\nawait start()", EXPOSE + "await start()"), "utf-8")
    return folder


def starting(browser: Any, addresses: tuple[str, str, str], repeats: int) -> Table:
    """The addresses are of the essay, and of a bare page on each of two runtimes."""
    starts: dict[str, list[float]] = {address: [] for address in addresses}
    paints = []
    for address in addresses * repeats:
        with visit(browser, address) as reader:
            starts[address].append(reader.ready_after)
            if address == addresses[0]:
                paints.append(stopwatch(reader, "painted"))
                height = reader.page.locator("main").evaluate(
                    "(main) => main.getBoundingClientRect().bottom + scrollY"
                )
    ready, least, stock = map(median, starts.values())
    size = sum(len(gzip.compress(file.read_bytes())) for file in files(SITE)) / 1e6
    precompiled = "Ready, against a bare page on Agora's precompiled runtime"
    route = "The essay's height at 1280 px, with its folds closed"
    return Table(
        "Starting",
        f"Chromium {browser.version}, from a local server with an empty cache; medians "
        f"of {repeats}. The bare page starts PyScript and, beside it, a worker with "
        "NumPy, from the packages as published. It does nothing else.",
        TARGET_COLUMNS,
        [
            at_most("Prose is painted", 0.5, median(paints), " s"),
            against("Ready, against a bare page", 0.55, ready, stock),
            against(precompiled, 1.2, ready, least),
            at_most("The whole site, gzipped", 13, size, " MB"),
            target(route, "20,000 px", f"{height:,.0f} px", height <= 20_000),
        ],
    )


def moving(browser: Any, address: str) -> Table:
    def watch(what: str) -> list[Row]:
        stopwatch(reader, "longestTask")
        rate, task = stopwatch(reader, "frameRate", 5), stopwatch(reader, "longestTask")
        return [
            target(f"{what}: frames a second", "50", f"{rate:.0f}", rate >= 50),
            at_most(f"{what}: longest task", 50, task, " ms"),
        ]

    with visit(browser, address, motion="no-preference") as reader:
        at_start = stopwatch(reader.settle(), "longestTask")
        rows = watch("The opening")
        reader.choose("speed", "line").press("step-page").look_at("#table")
        reader.control("read").click()
        rows += watch("The table at 10 words a second")
        reader.press("read").choose("speed", "fast").look_at("#roles")
        reader.control("read").click()
        rows += watch("The analyst's map at 5 pages a second")
    return Table(
        "Moving",
        "Each is watched for five seconds at 1280 by 800 px, with no graphics card. "
        "Browsers report only main-thread tasks of over 50 ms, so 0 means none.",
        TARGET_COLUMNS,
        [*rows, at_most("Longest task while Python starts", 50, at_start, " ms")],
    )


def downloads(browser: Any) -> list[Row]:
    """A new context is a private window, whose cache is too small for the runtime."""
    served: list[str] = []

    class Counting(Files):
        def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
            if code == 200:
                served.append(self.path.split("/")[-1])

    with serving(SITE, Counting) as counted, visit(browser, counted) as reader:
        reader.page.wait_for_function("navigator.serviceWorker.controller")
        reader.settle().press("bettor-run").control("bettor-saving").wait_for()
        fetches = max(map(served.count, (*INTERPRETER, "packages.zip")))
        served.clear()
        reader.open()
    what = "Fetches of the runtime in a private window, with a bettor run"
    return [
        at_most(what, 1, fetches, ""),
        at_most("Files downloaded on a second visit", 0, len(served), ""),
    ]


def returning(browser: Any, address: str) -> list[Row]:
    """What a reload takes at the end of a long book, beyond one at its start."""

    def reload_seconds() -> float:
        reader.page.reload()
        seconds = float(reader.page.evaluate("stopwatch.ready"))
        reader.settle()
        return seconds

    rows = []
    for rules, text in ("classic", text_file(LONG).read_bytes()), ("reformed", whale()):
        with visit(browser, address, f"?rules={rules}") as reader:
            reader.settle().open_file("book.txt", text).look_at("#exam")
            opening = min(reload_seconds() for _ in range(2))
            read, words = run_seconds(reader), reader.words_read
            back = min(reload_seconds() for _ in range(2))
            assert (reader.state, reader.words_read) == ("done", words)
        what = (
            f"Returning after {words:,} words under the {rules} rules, against reading "
            f"them (beyond the {opening:.1f} s of a reload with nothing read)"
        )
        rows.append(against(what, 0.1, back - opening, read))
    return rows


def whale() -> bytes:
    return cut(catalogue()["moby-dick"], 10**9).encode()


def racing(browser: Any, address: str, repeats: int) -> list[Row]:
    rows, peer = [], javascript_seconds(CORPUS, 2 * repeats + 1)
    races = (
        ("no analyst", "?analyst=off", 2),
        ("with the analyst", "", 4),
        ("reformed", "?rules=reformed", 12),
    )
    for which, link, limit in races:
        firsts = []
        for _ in range(repeats):
            with visit(browser, address, link) as reader:
                firsts.append(run_seconds(reader))
        what = f"A visit's first run in the browser, {which}, against JavaScript"
        rows.append(against(what, limit, median(firsts), peer))
    return rows


def reserved_megabytes(page: Any) -> float:
    interpreters = page, *page.workers
    heaps = sum(each.evaluate("pyodide._module.HEAP8.length") for each in interpreters)
    session = page.context.new_cdp_session(page)
    session.send("HeapProfiler.collectGarbage")
    return float(heaps + session.send("Runtime.getHeapUsage")["usedSize"]) / 1e6


def slowest_pause(reader: Any, run: float, tries: int) -> float:
    """In milliseconds, of pauses all through the first half of a run of this length."""
    waits = []
    for turn in range(1, tries + 1):
        reader.press("reset")
        waits.append(stopwatch(reader, "pauseAfter", READ, run * turn / tries / 2))
    return 1000 * max(waits)


def reading(browser: Any, address: str, bare: str, repeats: int) -> Table:
    with visit(browser, bare) as reader:
        code = plain_python(Book.cut(words_of(CORPUS), Settings()))
        run = "async (code) => (await worker).sync.run(code)"
        plain = median(reader.page.evaluate(run, code) for _ in range(repeats))

    more = 3 * repeats
    with visit(browser, address) as reader:
        page, runs, memory, live, tasks = reader.page, [], [], [], []
        for _ in range(2 + more):
            stopwatch(reader.settle(), "longestTask")
            runs.append(run_seconds(reader))
            tasks.append(stopwatch(reader, "longestTask"))
            memory.append(reserved_megabytes(page))
            live.append(reader.in_worker(LIVE_BYTES))
        pause = slowest_pause(reader, min(runs), more)
        reformed = run_seconds(reader.apply(rules="reformed"))
        reformed_pause = slowest_pause(reader, reformed / 2, 2 * repeats)
        reader.apply(rules="classic").open_file("moby-dick.txt", whale())
        stopwatch(reader, "longestTask")
        whale_run, whale_task = run_seconds(reader), stopwatch(reader, "longestTask")
        whale_note = f" ({reader.words_read:,} words in {whale_run:.1f} s)"

    after = f"after {more} more runs with resets"
    grown = f" ({memory[1]:.1f} MB after the second, {memory[-1]:.1f} MB at the end)"
    pausing = f"Pause under the reformed rules, the slowest of {2 * repeats}"
    return Table(
        "Reading",
        f"A whole `{CORPUS}` run at full speed, from the click on Read until done, "
        "with the exam chart in sight and being redrawn. Plain Python is the tests' "
        "oracle with no analyst, in the same browser; the JavaScript peer runs in "
        f"Node. A first run is the median of {repeats} visits, and is slower because "
        "the browser is still compiling WebAssembly; these rows are of later "
        "runs. Live objects are the bytes that the worker's garbage collector can see. "
        "Reserved memory is both interpreters' heaps and the page's own; a WebAssembly "
        "heap grows in steps as it fragments, and never shrinks.",
        TARGET_COLUMNS,
        [
            against("With the analyst, against plain Python", 0.5, median(runs), plain),
            at_most(f"Pause, the slowest of {more}", 100, pause, " ms"),
            at_most(pausing, 100, reformed_pause, " ms"),
            at_most(f"Longest task, over {len(runs)} runs", 50, max(tasks), " ms"),
            at_most(f"Live objects {after}", 1.01, live[-1] / live[1], "×"),
            at_most(
                f"Reserved memory {after}", 1.01, memory[-1] / memory[1], "×", grown
            ),
            at_most(
                "Longest task on all of Moby-Dick", 50, whale_task, " ms", whale_note
            ),
        ],
    )


def answer_times(browser: Any, address: str, size: str, rules: str) -> dict[str, float]:
    with visit(browser, address, f"?rules={rules}") as reader:
        if size != CORPUS:
            reader.settle().open_file("book.txt", text_file(size).read_bytes())
        times = {"whole run": run_seconds(reader)}
        times[FILING] = stopwatch(reader, "lookUntilShown", "#pond", ".pond-voters")
        for name, (control, values) in ASKS.items():
            reader.look_at(control.split()[0].partition("-")[0])
            waits = [stopwatch(reader.settle(), "answer", control, v) for v in values]
            times[name] = quantiles(waits, n=20, method="inclusive")[-1]
        if size == CORPUS:
            reader.look_at("#proof")
            proof = "#proof button", "#proof .proved"
            times["proof"] = stopwatch(reader, "pressUntilShown", *proof)
        reader.look_at("#tree")
        times["tree, sleep"] = stopwatch(reader, "answer", "[data-do='tree.sleep']")
    return times


def duration(seconds: float | None) -> str:
    if seconds is None:
        return "–"
    return f"{seconds:.2f} s" if seconds >= 0.5 else f"{1000 * seconds:.0f} ms"


def answering(browser: Any, address: str) -> tuple[Table, list[Row]]:
    cases = (CORPUS, "classic"), (CORPUS, "reformed"), (LONG, "classic")
    columns = {", ".join(case): answer_times(browser, address, *case) for case in cases}
    usual, clicks = columns[f"{CORPUS}, classic"], [*ASKS, "tree, sleep"]
    limits = dict.fromkeys(clicks, 0.05) | {FILING: 8}

    def line(name: str) -> Row:
        limit = limits.get(name)
        judged = verdict(usual[name] <= limit) if limit else "–"
        shown = (duration(times.get(name)) for times in columns.values())
        return [name.capitalize(), *shown, duration(limit), judged]

    slowest = max(clicks, key=usual.__getitem__)
    what = "Slowest click or keystroke, 95th percentile"
    table = Table(
        "Answering",
        "Clicks and keystrokes are at the 95th percentile of 6 to 16, from the event "
        "until the answer is drawn and laid out. Work that goes on in slices after "
        "that is not counted: the pond's discs, writing, a long decoding, and the one "
        f"sleep. The verdict is for `{CORPUS}` under the classic rules.",
        ["What", *columns, "Target", "Verdict"],
        list(map(line, usual)),
    )
    proof = columns[f"{CORPUS}, reformed"]["proof"]
    return table, [
        at_most(what, 50, 1000 * usual[slowest], " ms", f" ({slowest})"),
        at_most("The reformed proof in the browser", 5.5, proof, " s"),
    ]
