"""The site holds all that the page asks for, and little else."""

import gzip
import io
import shutil
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest

import agora
from agora.files import decode
from builder import SITE
from builder.runtime import ON_DEMAND, WHEELS
from builder.site import files
from builder.sources import npm_package, pypi_file
from documents import WRITERS
from driving import Reader, serving

# Python runs sitecustomize as it starts. This one tells the console of every module
# that is looked for, even if the code that wanted it goes on to hide the failure.
SPY = """
import _imp, sys
class Spy:
    def find_spec(name, *_):
        if not _imp.is_frozen(name):
            print("imports", name)
print("imports", *(name for name in sys.modules if not _imp.is_frozen(name)))
sys.meta_path.insert(0, Spy)
"""
# Shipped for tracebacks, warnings, huge integers, and calls that may never come.
STANDING_BY = (
    "_ast_unparse",
    "_pylong",
    "difflib",
    "pkgutil",
    "tracemalloc",
    "encodings.",
    "numpy.ma",
    "numpy._typing",
)
DOCUMENTS = Path(__file__).parents[1] / "data/documents"
# The archive that has each format's library.
LIBRARIES = {
    "html": "html.zip",
    "epub": "epub.zip",
    "docx": "word.zip",
    "pdf": "pdf.zip",
}
TEXT = agora.corpus("hugo")[:9_000]
FOREIGN = {
    "cp1250": "Děti večer spí a žádná nepláče. ",
    "iso2022_jp": "船は朝に出ました。",
    "shift_jis": "船は朝に出ました。",
    "gbk": "道可道，非常道。名可名，非常名。",
    "gb18030": "\ufeff道可道，非常道。",
    "koi8_r": "Все счастливые семьи похожи друг на друга. ",
    "utf_7": "\ufeffDéjà vu. ",
    "utf_32_be": "\ufeffDéjà vu. ",
}


def modules(*archives):
    names = (
        name for archive in archives for name in zipfile.ZipFile(archive).namelist()
    )
    code = (
        name.partition(".")[0]
        for name in names
        if name.endswith((".py", ".pyc", ".so"))
    )
    return {name.removesuffix("/__init__").replace("/", ".") for name in code}


def repacked(market, compression):
    packed = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(market)) as old,
        zipfile.ZipFile(packed, "w", compression) as new,
    ):
        for name in old.namelist():
            new.writestr(name, old.read(name))
    return packed.getvalue()


def open_texts(reader):
    """The page takes and refuses the same files as the library."""
    ours = (
        "utf_8",
        "utf_8_sig",
        "utf_16",
        "utf_16_le",
        "utf_16_be",
        "utf_32",
        "cp1252",
    )
    texts = dict.fromkeys(ours, TEXT) | {
        name: text * 400 for name, text in FOREIGN.items()
    }
    for encoding, text in texts.items():
        try:
            expected = (
                f"on {len(agora.Run(decode(text.encode(encoding))).book.pages)} pages"
            )
        except agora.AgoraError as error:
            expected = str(error)[-30:]
        assert expected in reader.open_file(encoding, text.encode(encoding)).text(
            "#notice"
        ), encoding
    assert "a PDF" in reader.open_file("paper", b"%PDF-1.7\n" + bytes(500)).text(
        "#notice"
    )
    for path in DOCUMENTS.glob("*.*"):
        # Each is too short for a book, and the refusal counts its words.
        count = f"it has {len(agora.words(agora.read_text(path)))}."
        assert count in reader.open_file(path.name, path.read_bytes()).text("#notice")
    assert "is open" in reader.open_file("a.gz", gzip.compress(TEXT.encode())).text(
        "#notice"
    )
    reader.open_file("book.txt", TEXT.encode())


def use_every_figure(reader):
    reader.page.evaluate(
        "for (const more of document.querySelectorAll('details.more')) more.open = true"
    )
    reader.read_all().add_page("A page of my own.").click("#sleep", "Sleep now").click(
        "#game", "Reveal"
    )
    for figure in reader.page.locator("main [data-figure]").all():
        figure.scroll_into_view_if_needed()
        reader.page.wait_for_timeout(50)
        reader.settle()
    reader.click("#library", "Step through")


def use_files(reader, *compressions):
    market = reader.download("#kept", "Download this market")
    assert "damaged" in reader.open_file("cut.agora", market[:-40]).text("#notice")
    for compression in compressions:
        assert "Opened" in reader.open_file(
            "mine.agora", repacked(market, compression)
        ).text("#notice")


@pytest.fixture(scope="module")
def used(browser, tmp_path_factory):
    """The files and modules that the page asks for when a reader tries everything."""
    site = shutil.copytree(SITE, tmp_path_factory.mktemp("spied") / "site")
    with zipfile.ZipFile(next(site.glob("*/python_stdlib.zip")), "a") as stdlib:
        stdlib.writestr("sitecustomize.py", SPY)
    requests, lines = set(), []
    # The service worker fetches every file, wanted or not.
    with (
        serving(site) as address,
        browser.new_context(reduced_motion="reduce") as context,
    ):
        context.add_init_script("delete Navigator.prototype.serviceWorker")
        context.on(
            "request", lambda request: requests.add(request.url.removeprefix(address))
        )
        reader = Reader(context, address)
        reader.page.on("console", lambda line: lines.append(line.text.split()))
        open_texts(reader.open())
        use_every_figure(reader)
        # test_reforms_page.py has the proof under the reformed rules.
        reader.click("#proof", "Compress the exam").download("#exam", "as CSV")
        reader.download("#exam", "as SVG")
        use_files(reader, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
        reader.look_at("#beat").page.select_option("#beat-book", "alice")
        reader.press("bettor-run").control("bettor-saving").wait_for()
        use_every_figure(reader.apply(rules="reformed").click("#tastes", "Plant noise"))
        use_files(reader, zipfile.ZIP_DEFLATED)
        assert reader.problems == []
    imports = {name for line in lines if line[:1] == ["imports"] for name in line[1:]}
    return SimpleNamespace(files=requests, modules=imports)


def test_no_module_that_the_page_looks_for_was_left_out(used):
    published = modules(
        npm_package("pyodide") / "python_stdlib.zip", *map(pypi_file, WHEELS)
    )
    assert {"numpy.random", "encodings.cp1252", "csv"} <= used.modules
    assert used.modules & published - modules(*SITE.glob("*/*.zip")) == set()


def test_every_module_is_used_or_stands_by(used):
    # What these are asked for depends on the reader's document, or their code.
    excused = (*ON_DEMAND, "bettors.zip")
    archives = (path for path in SITE.glob("*/*.zip") if path.name not in excused)
    unused = modules(*archives) - used.modules
    assert {name for name in unused if not name.startswith(STANDING_BY)} == set()


def test_every_file_is_requested(used):
    unused = {
        path.name
        for path in files(SITE)
        if path.relative_to(SITE).as_posix() not in used.files
    }
    # The page is asked for as "./", and a headless browser shows no icon.
    assert unused <= {"index.html", "icon.svg", "licences.txt", "service-worker.js"}


DROP = """([name, bytes]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""
CACHED = """async () => {
    const cache = await caches.open((await caches.keys())[0]);
    return (await cache.keys()).map(({ url }) => url.split("/").pop());
}"""


def test_decoders_and_libraries_come_on_first_need_and_then_work_offline(browser):
    story = (DOCUMENTS / "ferry.txt").read_text("utf-8") * 3

    def drop(suffix):
        """Drop a file on the page, read it, and give what the market made of it."""
        reader.page.evaluate("agora.dismiss()")
        reader.page.evaluate(DROP, [f"ferry.{suffix}", list(WRITERS[suffix](story))])
        reader.control("notice").wait_for()
        assert "Your book is open" in reader.settle().text("#notice")
        if reader.state != "done":
            reader.read_all()
        return reader.words_read, reader.bits

    def libraries():
        return set(reader.page.evaluate(CACHED)).intersection(ON_DEMAND)

    with browser.new_context(reduced_motion="reduce") as context:
        with serving() as address:
            reader, asked = Reader(context, address), []
            reader.page.on("request", lambda request: asked.append(request.url))
            reader.open().page.wait_for_function("navigator.serviceWorker.controller")
            assert not any(url.endswith("files.zip") for url in asked)
            context.set_offline(True)
            for encoding, word in ("cp1250", "nepláče"), ("shift_jis", "船"):
                reader.open_file(encoding, (FOREIGN[encoding] * 400).encode(encoding))
                market = reader.read_all().download("#kept", "Download this market")
                assert word in agora.saved.from_bytes(market).vocabulary
            context.set_offline(False)
            plain = drop("txt.gz")
            assert libraries() == set()
            for count, name in enumerate(LIBRARIES, 1):
                assert drop(name) == plain
                assert libraries() == set(list(LIBRARIES.values())[:count])
        context.set_offline(True)
        reader.reload()
        for name in LIBRARIES:
            assert drop(name) == plain
        assert reader.problems == []
