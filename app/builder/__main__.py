"""The commands of build.py, run inside .venv."""

import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from builder import ROOT, BuildError
from builder.browsers import install_browsers
from builder.site import build_site
from builder.texts import build_corpora
from builder.wikipedia import build_wikipedia


def run(*command: str | Path) -> None:
    """Run a program, and stop with its exit code if it fails."""
    if code := subprocess.run(command, cwd=ROOT).returncode:
        sys.exit(code)


def python(*arguments: str) -> None:
    run(sys.executable, "-m", *arguments)


def site(_: list[str]) -> None:
    print(f"The site is in {build_site().relative_to(ROOT)}", flush=True)


def texts(_: list[str]) -> None:
    build_corpora()


def wikipedia(_: list[str]) -> None:
    print(build_wikipedia())


def serve(arguments: list[str]) -> None:
    site([])
    python("agora_cli", "serve", *arguments)


def needs_browsers(arguments: list[str]) -> bool:
    """Whether pytest, given these arguments, may run a test in tests/browser."""
    browser_tests = ROOT / "tests/browser"
    given = ((ROOT / each.partition("::")[0]).resolve() for each in arguments)
    paths = [path for path in given if path.exists()]
    return not paths or any(
        path.is_relative_to(browser_tests) or browser_tests.is_relative_to(path)
        for path in paths
    )


def test(arguments: list[str]) -> None:
    site([])
    if needs_browsers(arguments):
        install_browsers("chromium", "firefox", "webkit")
    if not arguments:
        python("ruff", "check")
        python("ruff", "format", "--check")
        python("mypy")
        run(Path(sys.executable).with_name("lint-imports"))
    # Each test process has a core to itself, so BLAS should not start more threads.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # The slow browser files stay first, so that none is left to run alone at the end.
    in_parallel = "--numprocesses=2", "--dist=loadfile", "--no-loadscope-reorder"
    python("pytest", *(arguments or in_parallel))


def bench(arguments: list[str]) -> None:
    site([])
    install_browsers("chromium")
    python("benchmarks", *arguments)


def wheel(_: list[str]) -> None:
    python("hatchling", "build", "--target", "wheel")


def lock(arguments: list[str]) -> None:
    """Pin the widest group, and hold the narrower ones to the same versions."""
    pin = [
        "uv",
        "pip",
        "compile",
        "pyproject.toml",
        "--universal",
        "--python-version=3.11",
        "--quiet",
    ]
    pin += ["--no-header", "--no-annotate", *arguments]
    held = "--constraints=requirements/bench.txt"
    python(*pin, "--all-extras", "--group=bench", "-o", "requirements/bench.txt")
    python(*pin, "--all-extras", "--group=test", "-o", "requirements/test.txt", held)
    python(*pin, "--group=build", "-o", "requirements/build.txt", held)


COMMANDS: list[Callable[[list[str]], None]] = [
    site,
    texts,
    wikipedia,
    serve,
    test,
    bench,
    wheel,
    lock,
]

if __name__ == "__main__":
    try:
        {command.__name__: command for command in COMMANDS}[sys.argv[1]](sys.argv[2:])
    except BuildError as error:
        sys.exit(f"build.py: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
