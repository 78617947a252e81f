"""Colour codes that carry each mark's region through a typesetter."""

from dataclasses import dataclass

# Every code has this red value, so that a colour which a typesetter chose by itself is told from ours.
CODE_RED = 200


@dataclass(frozen=True, eq=False)
class Region:
    label: str
    gutters: tuple[float, ...] = ()  # x of the gutters that the region may be broken across
    furniture: bool = False  # placed on a page whether or not the body reaches that page


class Ledger:
    """Gives a code to each pair of region and true colour. A region of None marks decoration."""

    def __init__(self) -> None:
        self._codes: dict[tuple[Region | None, str], str] = {}
        self._entries: dict[tuple[int, ...], tuple[Region | None, str]] = {}
        self.images: dict[tuple[int, int], Region | None] = {}

    def ink(self, region: Region | None, colour: str) -> str:
        """The colour to typeset with in place of `colour`; both are `#rrggbb`."""
        entry = region, colour
        if entry not in self._codes:
            code = (CODE_RED, *divmod(len(self._codes), 256))
            self._codes[entry] = "#" + bytes(code).hex()
            self._entries[code] = entry
        return self._codes[entry]

    def decode(self, rgb: tuple[int, ...]) -> tuple[Region | None, str] | None:
        return self._entries.get(rgb)

    def image_size(self, region: Region | None, width: int, height: int) -> tuple[int, int]:
        """A size in pixels that no other image has: an image has no one colour, so its size is its code."""
        while (width, height) in self.images:
            width += 1
        self.images[width, height] = region
        return width, height
