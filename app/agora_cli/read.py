"""Learn a text page by page, and price its sealed pages against deflate.

examples:
  agora read shakespeare
  agora read my-novel.txt --order page --json
  agora read alice --exam letter.txt --set theta=6
"""

import argparse
import json
import time
from dataclasses import asdict

from rich.console import Console
from rich.progress import track

import agora
from agora.run import Result
from agora_cli import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE", help="a corpus name or a text file")
    parser.add_argument("--exam", metavar="FILE", help="read all of SOURCE, and price all of FILE")
    parser.add_argument(
        "--keep-learning", action="store_true", help="learn through the final exam, as a compressor would"
    )
    options.add_settings(parser)
    options.add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    settings = options.settings(arguments)
    words = agora.words(options.source_text(arguments.source))
    exam = None if arguments.exam is None else agora.words(options.source_text(arguments.exam))
    started = time.perf_counter()
    reading = agora.Run(words, settings, exam=exam)
    console = Console(stderr=True)
    pages = len(reading.shelf.unread)
    for _ in track(
        reading, "Reading", pages, console=console, transient=True, disable=not console.is_terminal
    ):
        pass
    result = reading.finish(keep_learning=arguments.keep_learning)
    seconds = time.perf_counter() - started
    print(json.dumps(asdict(result) | {"seconds": seconds}) if arguments.json else summary(result, seconds))


def summary(result: Result, seconds: float) -> str:
    saving = 1 - result.bits_per_word / result.deflate_bits_per_word
    refused = f", refusing {result.noise_pages:,} as noise" if result.noise_pages else ""
    return (
        f"Read {result.words_read:,} words on {len(result.curve):,} pages in {seconds:.2f} s{refused}.\n"
        f"The market has {result.traders:,} traders.\n\n"
        f"On the exam's {result.exam_words:,} words:\n"
        f"  market   {result.bits_per_word:6.2f} bits a word\n"
        f"  deflate  {result.deflate_bits_per_word:6.2f} bits a word\n"
        f"The market pays {abs(saving):.0%} {'less' if saving > 0 else 'more'} than deflate."
    )
