import hashlib
from functools import partial

import pytest
from pypi_simple import PyPISimple

from builder import BuildError, sources
from driving import serving


@pytest.fixture
def index(tmp_path, monkeypatch):
    """A package index on loopback that offers one file, and a catalogue that pins it."""
    (project := tmp_path / "simple/book").mkdir(parents=True)
    (project / "index.html").write_text('<a href="book-1.tar.gz">book-1.tar.gz</a>')
    (project / "book-1.tar.gz").write_bytes(b"the book")
    (tmp_path / "corpora").mkdir()
    pin = f'[book]\nfile = "book-1.tar.gz"\nsha256 = "{hashlib.sha256(b"the book").hexdigest()}"'
    (tmp_path / "corpora/sources.toml").write_text(pin)
    monkeypatch.setattr(sources, "ROOT", tmp_path)
    monkeypatch.setattr(sources, "CACHE", tmp_path / "cache")
    with serving(tmp_path / "simple") as address:
        monkeypatch.setattr(sources, "PyPISimple", partial(PyPISimple, address))
        yield project


def test_a_download_is_kept_and_a_damaged_copy_is_replaced(index):
    sources.pypi_file("book").write_bytes(b"the bo")
    assert sources.pypi_file("book").read_bytes() == b"the book"
    (index / "book-1.tar.gz").unlink()
    assert sources.pypi_file("book").read_bytes() == b"the book"


def test_a_file_that_is_not_the_pinned_one_is_refused(index):
    (index / "book-1.tar.gz").write_bytes(b"another book")
    with pytest.raises(BuildError, match="does not match its pinned checksum"):
        sources.pypi_file("book")


def test_a_failed_download_is_explained(index):
    (index / "book-1.tar.gz").unlink()
    with pytest.raises(BuildError, match="Could not download book-1"):
        sources.pypi_file("book")


def test_missing_node_is_explained(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(BuildError, match="needs Node 20"):
        sources.node_tool("npm")
