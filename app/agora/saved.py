"""Saved markets: a ZIP archive of one JSON file and the rules' arrays.

docs/files.md has the format. A file never holds code.
"""

import io
import json
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from tokenize import TokenError
from typing import Any

import numpy as np

from agora.bookmark import Bookmark
from agora.core import disk
from agora.core.checks import MOST, State, require, typed
from agora.core.errors import AgoraError, instance
from agora.core.settings import Settings
from agora.guests.guest import Guest
from agora.guests.guests import Bettors
from agora.market import Market
from agora.records import Census, Liquidation, Sleep

FORMAT, VERSION = "agora market", 3
HEADER = "market.json"
SUFFIX = ".agora"
LARGEST_MARKET = 8000 * disk.MEGABYTE  # unpacked

# What zipfile, json, NumPy and our own checks raise when they are given nonsense.
_DAMAGE = (
    *(zlib.error, EOFError, OSError, RuntimeError, SyntaxError, TokenError),
    *(ValueError, TypeError, LookupError, ArithmeticError, MemoryError),
)


def save(market: Market, path: disk.FilePath, bookmark: Bookmark | None = None) -> None:
    """Write a market to a file, whole or not at all.

    The file holds words and phrases that the market has read. If it was loaded from
    this file, and something else has saved there since, both are kept and an error says
    where.
    """
    disk.write_bytes(path, to_bytes(market, bookmark), owner=market)


def load(path: disk.FilePath, bettors: Bettors = ()) -> Market:
    """A saved market, ready to go on exactly as if it had never stopped.

    `bettors` take the seats of the saved guests with their names. Any guest left
    without its bettor sits out, and a warning names it.
    """
    data = disk.read_bytes(path, LARGEST_MARKET)
    market = from_bytes(data, str(path))
    disk.remember(market, path, data)
    market.seat(bettors)
    if market.missing:
        warnings.warn(
            f"{path} was saved with guests who are missing, and will sit out: "
            f"{', '.join(map(repr, market.missing))}. Pass them in bettors=[...].",
            stacklevel=2,
        )
    return market


def load_bookmark(path: disk.FilePath) -> Bookmark | None:
    """The bookmark that was saved with a market, if there is one."""
    return bookmark_from_bytes(disk.read_bytes(path, LARGEST_MARKET), str(path))


def to_bytes(market: Market, bookmark: Bookmark | None = None) -> bytes:
    instance("market", market, Market, "The market comes first, and then the path.")
    if bookmark is not None:
        instance("bookmark", bookmark, Bookmark, "Make one with Bookmark.of(run).")
    header = {
        "format": FORMAT,
        "version": VERSION,
        "settings": asdict(market.settings),
        "words_read": market.words_read,
        "open_page": market.open_page,
        "sleeps": list(map(asdict, market.sleeps)),
        "guests": [
            {
                "name": guest.name,
                "stake": guest.stake,
                "tables": guest.tables,
                "stakes": guest.stakes,
                "state": guest.state(),
            }
            for guest in market.guests
        ],
        "bookmark": asdict(bookmark) if bookmark else None,
        "vocabulary": market.vocabulary.words[1:],
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with archive.open(HEADER, "w") as member:
            member.write(json.dumps(header).encode())
        for name, array in market.rules.state().items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)
    return packed.getvalue()


def from_bytes(
    data: bytes, name: str = "The file", limit: int = LARGEST_MARKET
) -> Market:
    """The market in a file's bytes, with its guests not yet seated.

    A file that is foreign, newer, damaged or over `limit` bytes unpacked is refused.
    """
    with _opened(data, name, limit) as (header, archive):
        return _market(*_upgraded(header, _arrays(archive)))


def bookmark_from_bytes(data: bytes, name: str) -> Bookmark | None:
    with _opened(data, name, LARGEST_MARKET) as (header, _):
        fields = header.get("bookmark")
        if fields and header["version"] < 3:  # no tastes were kept between choices
            fields |= {"tastes": [], "tasted_at": 0}
        return Bookmark.from_json(fields) if fields else None


def is_market(data: bytes) -> bool:
    """Whether a file starts as a saved market does."""
    # A ZIP archive names its first member at byte 30.
    return data.startswith(b"PK\x03\x04") and data.startswith(HEADER.encode(), 30)


@contextmanager
def _opened(
    data: bytes, name: str, limit: int
) -> Iterator[tuple[dict[str, Any], zipfile.ZipFile]]:
    """The header and the archive. Any fault in making sense of them is a refusal."""
    if not is_market(data):
        raise AgoraError(f"{name} is not a saved Agora market.")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > limit:
                problem = (
                    f"unpacks to more than the limit of {limit / disk.MEGABYTE:,g} MB"
                )
            elif (header := json.loads(archive.read(HEADER)))["format"] != FORMAT:
                problem = "is not a saved Agora market"
            elif (version := typed(header["version"], int)) > VERSION:
                problem = f"needs a newer Agora (format {version}). Update to open it"
            else:
                yield header, archive
                return
    except zipfile.BadZipFile:
        problem = "is damaged or cut short, so it was not loaded"
    except _DAMAGE as error:
        problem = f"is damaged, so it was not loaded ({str(error).rstrip('.'):.200})"
    raise AgoraError(f"{name} {problem}.")


def _arrays(archive: zipfile.ZipFile) -> State:
    """Each member is read whole before NumPy sees it, so its checksum is tested."""
    arrays = {
        name.removesuffix(".npy"): np.lib.format.read_array(
            io.BytesIO(archive.read(name))
        )
        for name in archive.namelist()
        if name != HEADER
    }
    require(
        all(array.dtype.kind in "biuf" for array in arrays.values()),
        "only numbers in arrays",
    )
    return arrays


def _upgraded(header: dict[str, Any], arrays: State) -> tuple[dict[str, Any], State]:
    """A market of any released version, as the present version would have it."""
    typed(header["settings"], dict).pop("pond", None)  # a reform that is gone
    if header["version"] < 2:
        # Every market slept at fixed intervals, and none had guests.
        settings = header["settings"] | {"sleep_schedule": "fixed"}
        header |= {"settings": settings, "guests": []}
        if settings["rules"] == "reformed":
            # Given only these, the reformed rules read the text again.
            slept_at = [typed(each["words_read"], int) for each in header["sleeps"]]
            arrays = {
                "text": arrays["memory.text"],
                "slept_at": np.array(slept_at, np.int64),
            }
    return header, arrays


def _market(header: dict[str, Any], arrays: State) -> Market:
    market = Market(Settings().changed(**header["settings"]))
    words = typed(header["vocabulary"], list)
    "".join(words).encode()  # refuses whatever is not text
    market.vocabulary.enrol(words)
    require(all(words) and len(market.vocabulary) == len(words) + 1, "each word once")
    market.words_read = typed(header["words_read"], int)
    require(
        len(words) <= market.words_read <= (MOST if words else 0),
        "every word to have been read",
    )
    market.open_page = [typed(number, int) for number in header["open_page"]]
    require(
        all(0 < number <= len(words) for number in market.open_page),
        "known words on the open page",
    )
    market.sleeps = list(map(_sleep, header["sleeps"]))
    market.guests.members = [_guest(each, market.settings) for each in header["guests"]]
    market.rules.restore(arrays)
    return market


def _guest(saved: dict[str, Any], settings: Settings) -> Guest:
    stake = float(saved["stake"])
    stakes = [(typed(read, int), float(each)) for read, each in saved["stakes"]]
    low, high = settings.min_analyst_stake, settings.max_analyst_stake
    all_stakes = [stake, *(each for _, each in stakes)]
    require(all(low <= each <= high for each in all_stakes), "stakes within bounds")
    name, tables = typed(saved["name"], str), typed(saved["tables"], int)
    return Guest(name, stake, None, tables, stakes, saved["state"])


def _sleep(sleep: dict[str, Any]) -> Sleep:
    def counts(name: str) -> dict[str, int]:
        return {
            key: typed(count, int) for key, count in typed(sleep[name], dict).items()
        }

    examples = tuple(
        Liquidation(
            tuple(typed(word, str) for word in each["context"]),
            typed(each["trades"], int),
            float(each["trust"]),
            typed(each["reason"], str),
        )
        for each in sleep["examples"]
    )
    before, after = Census(**counts("before")), Census(**counts("after"))
    return Sleep(
        typed(sleep["words_read"], int), before, after, counts("reasons"), examples
    )
