"""How time and memory grow with a text, and what each command costs."""

import html
import json
import re
import statistics
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import agora
from agora.crawl import Limits, crawl
from agora.proof import prove
from agora_cli.serve import Server
from benchmarks.report import (
    AGORA,
    TARGET_COLUMNS,
    Report,
    Row,
    Table,
    at_most,
    job,
    median_job,
    median_seconds,
    target,
)
from builder.joined import joined

PIECE = re.compile(r".{1,1000}\S*", re.DOTALL)
WEB_PAGE = re.compile(r".{1,20000}\S*", re.DOTALL)


def measure() -> Report:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        return Report(
            [growth(folder), oddities(folder), commands(folder)],
            headlines=promptness(folder),
        )


def opening(folder: Path, words: int) -> Path:
    """A file that holds the joined text, as far as just past this many words."""
    path = folder / f"{words}.txt"
    if not path.exists():
        text, pieces = joined().read_text("utf-8"), []
        for piece in PIECE.finditer(text):
            pieces.append(piece[0])
            if (words := words - len(agora.words(piece[0]))) <= 0:
                break
        path.write_text("".join(pieces), "utf-8")
    return path


def growth(folder: Path) -> Table:
    def seconds(words: int, rules: str, repeats: int) -> float:
        jobs = [
            job(AGORA, "read", opening(folder, words), "--rules", rules, "--json")
            for _ in range(repeats)
        ]
        return float(
            statistics.median(json.loads(each.output)["seconds"] for each in jobs)
        )

    rows, taken = [], {}
    for rules in ("classic", "reformed"):
        short = seconds(60_000, rules, 3)
        long = taken[rules] = seconds(600_000, rules, 1)
        measured = f"{long / short:.1f}× ({long:.2f} s against {short:.2f} s)"
        what = f"600,000 words against 60,000, {rules}"
        rows.append(target(what, "13×", measured, long <= 13 * short))
    six_million = opening(folder, 6_000_000)
    big = job(AGORA, "read", six_million, "--rules", "reformed", "--json")
    longest, long = json.loads(big.output)["seconds"], taken["reformed"]
    what = "6,000,000 words against 600,000, reformed"
    measured = f"{longest / long:.1f}× ({longest:.0f} s against {long:.1f} s)"
    rows.append(target(what, "12×", measured, longest <= 12 * long))
    what, peak = "6,000,000 words, reformed", big.peak_megabytes
    rows.append(target(what, "2,000 MB", f"{peak:,.0f} MB at the peak", peak <= 2000))
    big = job(AGORA, "read", six_million, "--save", folder / "big.agora")
    size = (folder / "big.agora").stat().st_size / 1e6
    measured = (
        f"{big.peak_megabytes:,.0f} MB at the peak ({big.seconds:.0f} s; a file of "
        f"{size:.0f} MB)"
    )
    met = big.peak_megabytes <= 2000
    rows.append(
        target("6,000,000 words, classic, read and saved", "2,000 MB", measured, met)
    )
    method = (
        "`agora read` with its defaults, on openings of the joined text: the pinned "
        "packages' books end to end, with repeated passages removed. The ratios "
        "compare the `seconds` that it reports."
    )
    return Table("Growth", method, TARGET_COLUMNS, rows)


def oddities(folder: Path) -> Table:
    story = agora.corpus("alice")[:10_000]
    texts = {
        "a word of 10,000,000 letters, in a short story": f"{'z' * 10_000_000} {story}",
        "a letter with 1,000,000 accents, in a short story": "a"
        + "\u0301\u0323" * 500_000
        + f" {story}",
        "one word 1,000,000 times": "spam " * 1_000_000,
    }
    rows = []
    for name, text in texts.items():
        (path := folder / "odd.txt").write_text(text, "utf-8")
        done = job(AGORA, "read", path, "--exam", path, "--json")
        result = json.loads(done.output)
        bits = result["curve"][0]["page_bits_per_word"], result["bits_per_word"]
        shown = (f"{each:,.2f}" if each > 1 else f"{each:.2g}" for each in bits)
        rows.append([name, f"{done.seconds:.2f}", f"{done.peak_megabytes:.0f}", *shown])
    method = (
        "`agora read FILE --exam FILE`: the text is read, and then priced. The oddity "
        "is on the first page, where an underflow would cost ∞ bits."
    )
    columns = [
        "Text",
        "Seconds",
        "Peak MB",
        "First page, bits a word",
        "Exam, bits a word",
    ]
    return Table("Odd texts", method, columns, rows, detail=True)


def promptness(folder: Path) -> list[Row]:
    def row(what: str, limit: float, *arguments: str | Path) -> Row:
        seconds = median_job(AGORA, *arguments, repeats=7).seconds
        return at_most(
            f"{what} (the whole process, median of seven)", limit, seconds, " s"
        )

    rows, market, page = (
        [row("`agora --help`", 0.15, "--help")],
        folder / "bard.agora",
        opening(folder, 600),
    )
    for rules in ("classic", "reformed"):
        job(AGORA, "read", "shakespeare", "--rules", rules, "--save", market)
        rows.append(
            row(
                f"Loading a {rules} market and pricing a page",
                0.5,
                "score",
                market,
                page,
            )
        )
    return rows


def commands(folder: Path) -> Table:
    (corpus := folder / "corpus.txt").write_text(agora.corpus("shakespeare"), "utf-8")
    texts = {
        "2,000 words": opening(folder, 2000),
        "`shakespeare`": corpus,
        "600,000 words": opening(folder, 600_000),
    }
    columns = [
        list(each_command(path, repeats=1 if "600" in name else 3))
        for name, path in texts.items()
    ]
    rows = [
        [cells[0][0], *(cost for _, cost in cells)]
        for cells in zip(*columns, strict=True)
    ]
    method = (
        "Each cell is the command's seconds and peak memory, then the library call's "
        "seconds with the text or the market already in memory. They are medians of "
        "three, and single runs for the longest text. `prove` includes the reading. "
        "For the rest, the market has read the column's text; `score` prices all of "
        "it, `write` writes 50 words, and `crawl` reads it as web pages from this "
        "machine, with no delay."
    )
    return Table("Each command and its library call", method, ["Command", *texts], rows)


def proved(run: agora.Run) -> None:
    run.finish()
    prove(run)


def each_command(path: Path, repeats: int) -> Iterator[tuple[str, str]]:
    def cost(
        call: Callable[[], object], command: str, *arguments: str | Path
    ) -> tuple[str, str]:
        done, seconds = (
            median_job(AGORA, command, *arguments, repeats=repeats),
            median_seconds(call, repeats),
        )
        return (
            f"`{command}`",
            f"{done.seconds:.2f} s, {done.peak_megabytes:.0f} MB; {seconds:.2g} s",
        )

    text, saved = path.read_text("utf-8"), path.with_suffix(".agora")
    yield cost(lambda: agora.Run(text).finish(), "read", path, "--save", saved)
    yield cost(lambda: proved(agora.Run(text)), "prove", path)
    market = agora.load(saved)
    yield cost(lambda: market.price(text), "score", saved, path)
    yield cost(lambda: market.write("the"), "write", saved, "the")
    yield cost(lambda: market.odds("of the"), "next", saved, "of the")
    # A market's later searches are quicker, so each is made on a fresh one.
    unasked = [agora.load(saved) for _ in range(repeats)]
    yield cost(lambda: unasked.pop().similar("the"), "similar", saved, "the")
    with website(text) as url:

        def crawl_all() -> None:
            found = crawl(url, agora.Market(), Limits(pages=500, delay=0))
            if found.stopped or len(found.read) < 0.9 * len(WEB_PAGE.findall(text)):
                raise RuntimeError(
                    f"The crawl read only {len(found.read)} pages, so its time would "
                    "mislead."
                )

        yield cost(crawl_all, "crawl", url, "--pages=500", "--delay=0")


@contextmanager
def website(text: str) -> Iterator[str]:
    """Serve a text on loopback, as a folder of web pages that the server lists."""
    with tempfile.TemporaryDirectory() as name, Server(Path(name), 0) as server:
        for number, part in enumerate(WEB_PAGE.findall(text)):
            body = "".join(
                f"<p>{html.escape(paragraph)}</p>" for paragraph in part.split("\n\n")
            )
            Path(name, f"{number:03}.html").write_text(
                f"<html><body><main>{body}</main></body></html>", "utf-8"
            )
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()
