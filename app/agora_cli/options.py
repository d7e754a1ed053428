"""Options that several commands share."""

import argparse
from dataclasses import fields
from pathlib import Path

import agora
from agora import AgoraError, Settings


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object instead of a summary")


def add_settings(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--rules", choices=["classic", "reformed"], help="default: classic")
    parser.add_argument(
        "--order", choices=["curious", "page", "novelty"], help="how pages are chosen (default: curious)"
    )
    parser.add_argument("--no-analyst", action="store_true", help="leave the analyst out")
    parser.add_argument(
        "--set", action="append", default=[], metavar="NAME=VALUE", help="change a setting (listed below)"
    )
    parser.epilog = "settings, with their defaults:\n" + "\n".join(
        f"  {f'{each.name}={each.default}':26}{each.metadata['meaning']}" for each in fields(Settings)
    )


def settings(arguments: argparse.Namespace) -> Settings:
    changes: dict[str, object] = {
        name: value for name, _, value in (each.partition("=") for each in arguments.set)
    }
    if arguments.rules:
        changes["rules"] = arguments.rules
    if arguments.order:
        changes["order"] = arguments.order
    if arguments.no_analyst:
        changes["analyst"] = False
    return Settings().changed(**changes)


def source_text(source: str) -> str:
    """The text of a built-in corpus or of a file."""
    if source in agora.catalogue():
        return agora.corpus(source)
    try:
        return Path(source).read_text("utf-8-sig")
    except FileNotFoundError:
        raise AgoraError(
            f"{source!r} is neither a file nor a corpus ({', '.join(agora.catalogue())})."
        ) from None
    except (OSError, UnicodeError) as error:
        raise AgoraError(f"Cannot read {source!r}: {error}") from None
