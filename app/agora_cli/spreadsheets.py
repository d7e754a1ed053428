"""Reading a CSV as spreadsheets save it, and writing one that is safe to open."""

import csv
import io
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import islice
from typing import Any

from agora import AgoraError
from agora.core.cells import inert
from agora.files import LARGEST_TEXT
from agora_cli import output

Line = tuple[int, list[str]]  # a row's cells, with the number of its first line

SEPARATORS = ",;\t|"
# The first of these that finds the column and fits every row is the file's own. The
# last is for tab-separated files, and single columns, in which a quote is just a quote.
DIALECTS: list[dict[str, Any]] = [
    *({"delimiter": each} for each in SEPARATORS),
    *({"delimiter": each, "skipinitialspace": True} for each in SEPARATORS),
    {"delimiter": "\t", "quoting": csv.QUOTE_NONE},
]
HEADER_WITHIN = 30  # rows; titles and notes may stand above it


@dataclass(frozen=True)
class Spreadsheet:
    header: list[str]
    column: int  # the one that was asked for
    rows: list[Line]  # each as wide as the header; empty ones are left out


def read(text: str, name: str, column: str) -> Spreadsheet:
    """The table in `text` that has a column of this name. Every cell is a string.

    >>> read('Trial 1\\nid;Sentence\\n007;"Go; now"\\n', "a.csv", "sentence")
    Spreadsheet(header=['id', 'Sentence'], column=1, rows=[(3, ['007', 'Go; now'])])
    """
    csv.field_size_limit(LARGEST_TEXT)
    problems = []
    for dialect in DIALECTS:
        try:
            if table := _table(_lines(text, dialect), column):
                return table
        except csv.Error as problem:
            problems.append(f"{name} cannot be read as a table: {problem}.")
    cells = _top_cells(text)
    if problems and column.strip().casefold() in map(str.casefold, cells):
        raise AgoraError(problems[0])
    near = get_close_matches(column, cells, n=1)
    hint = f"Did you mean {near[0]!r}?" if near else f"It begins {text[:80]!r}."
    raise AgoraError(f"{name} has no column called {column!r}. {hint}")


def _lines(text: str, dialect: dict[str, Any]) -> Iterator[Line]:
    reader, number = csv.reader(io.StringIO(text), strict=True, **dialect), 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield number, cells
            number = reader.line_num + 1
    except csv.Error as problem:
        where = f"a quotation mark in the row at line {number}"
        raise csv.Error(f"{where} is unmatched ({problem})") from None


def _table(lines: Iterator[Line], column: str) -> Spreadsheet | None:
    for number, header in islice(lines, HEADER_WITHIN):
        if places := _places(header, column):
            if len(places) > 1:
                raise csv.Error(f"line {number} has two columns called {column!r}")
            rows = [_fitted(line, len(header)) for line in lines]
            return Spreadsheet([each.strip() for each in header], places[0], rows)
    return None


def _places(header: list[str], column: str) -> list[int]:
    """The cells with this name or, if there are none, with this name in any case."""
    names = list(enumerate(map(str.strip, header)))
    exact = [at for at, each in names if each == column.strip()]
    wanted = column.strip().casefold()
    return exact or [at for at, each in names if each.casefold() == wanted]


def _fitted(line: Line, width: int) -> Line:
    number, cells = line
    # In a single column, even an empty second cell means that this is no separator.
    if any(map(str.strip, cells[width:])) or len(cells) > width == 1:
        raise csv.Error(
            f"line {number} has {len(cells)} cells and the header has {width}. "
            "Put double quotes around a cell that holds the separator"
        )
    return number, (cells + [""] * width)[:width]


def _top_cells(text: str) -> list[str]:
    lines = filter(str.strip, io.StringIO(text))
    top = "".join(islice(lines, HEADER_WITHIN))
    return [cell.strip('" ') for cell in re.split(f"[{SEPARATORS}\n]", top[:100_000])]


def write(
    header: Sequence[str], rows: Iterable[Iterable[object]], *, bom: bool
) -> None:
    """Print a table as CSV. `bom` begins it with the mark that tells Excel of UTF-8."""
    on_terminal = sys.stdout.isatty()
    if isinstance(sys.stdout, io.TextIOWrapper) and not on_terminal:
        # Unlike a terminal, a file can hold any word.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    sys.stdout.write("\ufeff" * bom)
    writer = csv.writer(sys.stdout, lineterminator="\n")
    for part in [header], rows:
        for row in part:
            cells = map(cell, row)
            writer.writerow(map(output.printable, cells) if on_terminal else cells)


def cell(value: object) -> str:
    """A value as a cell that no spreadsheet takes for a formula.

    >>> [cell(each) for each in ("=1+1", "-3.5", "-", 2 / 3, None)]
    ["'=1+1", '-3.5', '-', '0.6667', '']
    """
    if isinstance(value, str):
        return inert(value)
    if isinstance(value, float):
        return f"{value:.4f}"
    return "" if value is None else str(value)
