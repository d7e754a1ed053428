"""Finding room for labels beside the marks that they name."""

from collections.abc import Sequence
from typing import NamedTuple

Spot = tuple[float, float]
GAP = 8  # between a mark and its label


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def overlaps(self, other: "Box") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom

    def is_within(self, other: "Box") -> bool:
        across = other.left <= self.left and self.right <= other.right
        return across and other.top <= self.top and self.bottom <= other.bottom

    def nearest(self, spot: Spot) -> Spot:
        x, y = spot
        return min(max(x, self.left), self.right), min(max(y, self.top), self.bottom)


def place_labels(
    marks: Sequence[Spot],
    widths: Sequence[float],
    height: float,
    ink: Sequence[Spot],
    bounds: Box,
) -> list[Box]:
    """A box for each mark's label, as near to it as there is room. Earlier marks choose
    first. A box keeps in `bounds`, and off other boxes, the marks and the `ink`.
    """
    taken = [Box(x - 5, y - 5, x + 5, y + 5) for x, y in marks]
    for (x, y), width in zip(marks, widths, strict=True):
        best, least = Box(x, y, x + width, y + height), float("inf")
        for distance, left, top in _offsets(width, height):
            box = Box(x + left, y + top, x + left + width, y + top + height)
            if distance >= least:
                break
            if not box.is_within(bounds) or any(map(box.overlaps, taken)):
                continue
            covered = sum(
                box.left - 2 < a < box.right + 2 and box.top - 2 < b < box.bottom + 2
                for a, b in ink
            )
            if (penalty := distance + 25 * covered) < least:
                best, least = box, penalty
        taken.append(best)
    return taken[len(marks) :]


def _offsets(width: float, height: float) -> list[tuple[float, float, float]]:
    """Places for a label's corner, from its mark, each after its distance."""
    offsets = [(0.0, GAP, -height / 2), (2.0, -GAP - width, -height / 2)]
    for distance in range(1, 90, 8):
        for top in distance + 5, -distance - 5 - height:
            offsets += [(distance, left, top) for left in (-width / 2, -4, 4 - width)]
            offsets += [(distance + GAP, left, top) for left in (GAP, -GAP - width)]
    return sorted(offsets, key=lambda offset: offset[0])
