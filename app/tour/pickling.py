"""A session as bytes, and back. Only the build that wrote them can read them.

A saved market is compressed and checked, which takes seconds for a long book, and it
has nothing of the run around it. A pickle has everything, and its arrays go as they lie
in memory.
"""

import io
import pickle
from collections.abc import Generator, Sequence
from typing import Any

import numpy as np

from agora.betting.settlements import Settlements
from tour.session import Session

LISTS_AT_ONCE = 200  # pages, or pages' costs
NOT_KEPT = ("stored_items", "pond", "destination")  # of a session's attributes


class SessionPickler(pickle.Pickler):
    """It leaves out the settlements of all but the latest page.

    They are several times the size of the market, and `History` can make them again.
    """

    latest: Settlements | None = None

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, Settlements) and thing is not self.latest:
            return type(None), ()
        if isinstance(thing, np.dtype) and thing.isbuiltin == 1:
            # Pickle would make a copy of the type, and `np.add.at` is slow with one.
            return np.dtype, (thing.char,)
        return NotImplemented


def pickled(session: Session) -> Generator[None, None, list[memoryview]]:
    """Gives the pickle and then each array, which must be copied before the run moves.

    The run may go on at each `yield`. Until the last, only lists that never change are
    written. They take most of the time, and the session then merely refers to them.
    """
    file, arrays, run = io.BytesIO(), list[pickle.PickleBuffer](), session.run
    pickler = SessionPickler(file, protocol=5, buffer_callback=arrays.append)
    fixed = [*run.pages, *(reading.costs for reading in run.readings[:-1])]
    for start in range(0, len(fixed), LISTS_AT_ONCE):
        pickler.dump(fixed[start : start + LISTS_AT_ONCE])
        yield
    pickler.latest = run.readings[-1].settlements
    pickler.dump({k: v for k, v in vars(session).items() if k not in NOT_KEPT})
    return [file.getbuffer(), *(array.raw() for array in arrays)]


def restore(session: Session, parts: Sequence[bytearray]) -> None:
    """Bring a new session to where a pickled one with the same start had got."""
    unpickler = pickle.Unpickler(io.BytesIO(parts[0]), buffers=parts[1:])
    while isinstance(state := unpickler.load(), list):
        pass
    vars(session).update(state, plan=session.plan)
