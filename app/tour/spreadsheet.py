"""A chart's rows as a CSV file."""

import csv
import io
from collections.abc import Mapping, Sequence

from agora.core.cells import inert


def as_csv(rows: Sequence[Mapping[str, object]]) -> bytes:
    """UTF-8 with a byte-order mark, which Excel needs. Formulas are made inert.

    >>> as_csv([{"word": "=1+1", "bits": -2.5}]).decode("utf-8-sig").split()
    ['word,bits', "'=1+1,-2.5"]
    """
    text = io.StringIO()
    writer = csv.DictWriter(
        text, list(dict.fromkeys(column for row in rows for column in row))
    )
    writer.writeheader()
    for row in rows:
        safe = {name: inert(it) for name, it in row.items() if isinstance(it, str)}
        writer.writerow({**row, **safe})
    return text.getvalue().encode("utf-8-sig")
