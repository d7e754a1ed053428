"""Keeping a user's text from running as a formula when a spreadsheet opens it."""

import re

_FORMULA = re.compile(r"\s*[=+\-@].", re.DOTALL)
_NUMBER = re.compile(r"\s*[+-][\d.,]+(?:[eE][+-]?\d+)?%?\s*")


def is_formula(text: str) -> bool:
    return bool(_FORMULA.match(text) and not _NUMBER.fullmatch(text))


def inert(text: str) -> str:
    """Some text as a cell that no spreadsheet takes for a formula.

    >>> [inert(each) for each in ("=1+1", " @home", "-3.5", "-")]
    ["'=1+1", "' @home", '-3.5', '-']
    """
    return f"'{text}" if is_formula(text) else text
