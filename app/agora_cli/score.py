"""Price texts with a saved market, in bits. The market learns nothing from them.

examples:
  agora score bard.agora sonnet.txt letters/
  agora score bard.agora sonnet.txt --by-word
  agora score bard.agora sentences.txt --lines > sentences.csv
  agora score bard.agora stimuli.csv --column sentence --by-word --details
  echo "My lord, the wifi is down." | agora score bard.agora --by-word --json
"""

import argparse
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count
from typing import Any

from agora import AgoraError
from agora.core.cells import is_formula
from agora.surprisal import Surprisal, Totals
from agora.surprisal.expectations import Expectation
from agora_cli import options, output, spreadsheets

Fields = dict[str, Any]
# A word's fields. The column `text` names the file, so its spelling is `written`.
WORD_FIELDS = {"word": "word", "bits": "bits", "new": "new", "written": "text"}
WORD_FIELDS |= {"start": "start", "end": "end"}


@dataclass(frozen=True)
class Item:
    """A file, a line or a cell, to be priced alone."""

    source: int  # its file's place among the sources
    line: int
    text: str
    cells: Sequence[object]  # what stands before its figures in a CSV


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_market(parser)
    options.add_sources(parser)
    apart = parser.add_mutually_exclusive_group()
    apart.add_argument("--lines", action="store_true", help="price each line apart")
    apart.add_argument(
        "--column",
        metavar="NAME",
        help="price each cell of this column of a CSV apart, keeping the other columns",
    )
    parser.add_argument(
        "--by-word",
        action="store_true",
        help="price each word: whole files are coloured on a terminal; all else is CSV",
    )
    parser.add_argument(
        "--details",
        action="store_true",
        help="as --by-word, with each word's entropy, rank and favourite (slower)",
    )
    parser.add_argument(
        "--excel", action="store_true", help="mark the CSV as UTF-8, which Excel needs"
    )
    options.add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    market = options.market(arguments)
    sources = options.source_texts(arguments.sources, arguments.encoding)
    names, by_word = (
        [name for name, _ in sources],
        arguments.by_word | arguments.details,
    )
    whole = arguments.column is None and not arguments.lines
    header, items = _items(arguments, sources)
    with output.waiting("Pricing"):
        texts = [item.text for item in items]
        priced = market.surprisal(texts, details=arguments.details)
    if not priced.words:
        what = "text" if arguments.column is None else f"column {arguments.column!r}"
        raise AgoraError(f"The {what} has no words in it.")
    if arguments.json:
        files = _files(names, header, items, priced, whole=whole, by_word=by_word)
        output.show(arguments, _figures(priced.total) | {"files": files}, "")
    elif whole and not by_word:
        output.show(arguments, {}, _summary(names, priced))
    elif not whole or arguments.details or arguments.excel or not _paint(names, priced):
        _write_csv(header, items, priced, by_word=by_word, bom=arguments.excel)


def _items(
    arguments: argparse.Namespace, sources: Sequence[tuple[str, str]]
) -> tuple[list[str], list[Item]]:
    """What there is to price, and the names of its cells."""
    if arguments.column is not None:
        if len(sources) > 1:
            raise AgoraError("--column takes one file at a time.")
        name, text = sources[0]
        table = spreadsheets.read(text, name, arguments.column)
        return table.header, [
            Item(0, line, cells[table.column], cells) for line, cells in table.rows
        ]
    named = [(at, _as_path(name), text) for at, (name, text) in enumerate(sources)]
    if not arguments.lines:
        return ["text"], [Item(at, 1, text, [name]) for at, name, text in named]
    # The words' own rows spell out the line, so they do not repeat it.
    width = 2 if arguments.by_word or arguments.details else 3
    return ["text", "line", "written"][:width], [
        Item(at, number, line, [name, number, line][:width])
        for at, name, text in named
        for number, line in enumerate(text.split("\n"), 1)
        if line.strip()
    ]


def _as_path(name: str) -> str:
    """A file's name in a form that no spreadsheet takes for a formula."""
    return output.printable(f"./{name}" if is_formula(name) else name)


def _figures(totals: Totals) -> Fields:
    """Neither JSON nor a spreadsheet has NaN or infinity."""
    row = totals.row()
    return {name: each if math.isfinite(each) else None for name, each in row.items()}


def _word_fields(priced: Surprisal) -> dict[str, str]:
    """Our name for each field of a word, and the library's."""
    details = Expectation._fields if priced.expectations else ()
    return WORD_FIELDS | {name: name for name in details}


def _words(priced: Surprisal, item: int) -> Iterator[Fields]:
    fields = _word_fields(priced).items()
    return ({ours: row[its] for ours, its in fields} for row in priced.rows_of(item))


def _files(
    names: Sequence[str],
    header: Sequence[str],
    items: Sequence[Item],
    priced: Surprisal,
    *,
    whole: bool,
    by_word: bool,
) -> list[Fields]:
    """The JSON's entry for each source."""
    columns = _distinct(header)
    in_source: list[list[int]] = [[] for _ in names]
    for at, item in enumerate(items):
        in_source[item.source].append(at)

    def words(at: int) -> Fields:
        return {"by_word": list(_words(priced, at))} if by_word else {}

    def entry(at: int) -> Fields:
        item, figures = items[at], _figures(priced.totals[at])
        cells = dict(zip(columns, item.cells, strict=True))
        place = {"line": item.line, "written": item.text, "cells": cells}
        return place | figures | words(at)

    files = []
    for name, own in zip(names, in_source, strict=True):
        figures = _figures(Totals.of(priced.totals[at] for at in own))
        figures["bits_per_word"] = figures["bits_per_word"] or 0.0
        parts = words(own[0]) if whole else {"items": list(map(entry, own))}
        files.append({"name": name} | figures | parts)
    return files


def _summary(names: Sequence[str], priced: Surprisal) -> str:
    scores = list(zip(names, priced.totals, strict=True))
    rows = [
        (
            f"{each.words:,}",
            f"{each.bits:,.1f}",
            f"{each.perplexity:,.6g}",
            f"{each.bits_per_character:.2f}",
            f"{each.bits_per_word:.2f}",
            name,
        )
        if each.words
        else ("0", "0.0", "", "", "", name)
        for name, each in scores + [("in all", priced.total)] * (len(scores) > 1)
    ]
    numbers = ("words", "bits", "perplexity", "bits a character", "bits a word")
    return output.table(dict.fromkeys(numbers, ">") | {"text": "<"}, rows)


def _paint(names: Sequence[str], priced: Surprisal) -> bool:
    from agora_cli.colours import paint  # rich is slow to import

    painted = paint(names, priced)
    if painted:
        print(output.printable(_summary(names, priced)))
    return painted


def _write_csv(
    header: Sequence[str],
    items: Sequence[Item],
    priced: Surprisal,
    *,
    by_word: bool,
    bom: bool,
) -> None:
    """Each row has its item's cells, and then a word's figures or the item's own."""
    added = _word_fields(priced) if by_word else priced.total.row()
    rows = (
        [*item.cells, *figures.values()]
        for at, item in enumerate(items)
        for figures in (
            _words(priced, at) if by_word else [_figures(priced.totals[at])]
        )
    )
    columns = [*header, *_distinct([*header, *added])[len(header) :]]
    spreadsheets.write(columns, rows, bom=bom)


def _distinct(names: Sequence[str]) -> list[str]:
    """The names, with a number after any that is taken.

    >>> _distinct(["word", "bits", "word"])
    ['word', 'bits', 'word_2']
    """
    taken: dict[str, None] = {}
    for name in names:
        forms = (f"{name}_{number}" for number in count(2))
        taken[next(each for each in chain([name], forms) if each not in taken)] = None
    return list(taken)
