"""Parses the command line and hands over to a command.

A command is a module with `add_arguments(parser)` and `run(arguments)`. Only the chosen one is imported,
so that `agora --help` does not wait for NumPy.
"""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

COMMANDS = {
    "read": "learn a text and sit the exam",
    "prove": "turn the exam into real bytes, and decode them again",
    "pond": "learn characters with a reservoir and its library",
    "serve": "open the essay in your browser",
}


def parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="agora",
        description="A market of word-betting traders that learns from books.",
        epilog="Try: agora read shakespeare",
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(
            name, help=summary, formatter_class=argparse.RawDescriptionHelpFormatter
        )
        if argv[:1] == [name]:
            module = import_module(f"agora_cli.{name}")
            command.description = module.__doc__
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser.parse_args(argv)


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parse(list(sys.argv[1:] if argv is None else argv))
    from agora.errors import AgoraError

    try:
        arguments.run(arguments)
    except AgoraError as error:
        print(f"agora: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
