"""Classes of characters. They come from csrc/common/unicode.h, so that C++ and Python agree.

Each is what goes between the brackets of a regular expression. The large ones take milliseconds to compile, so their
patterns are left as strings for `re` to compile when text first needs them.
"""

import re

from edgelayout._core import BULLETS, CJK, RIGHT_TO_LEFT, count_right_to_left

__all__ = ["BULLETS", "CJK", "RIGHT_TO_LEFT", "THAI", "is_mostly_right_to_left"]

THAI = "\u0e00-\u0e7f"
# Words in Latin script have more letters, so this part of the letters is half of the text.
RIGHT_TO_LEFT_SHARE = 0.4

_LETTER = re.compile(r"[^\W\d_]")


def is_mostly_right_to_left(text: str) -> bool:
    count = count_right_to_left(text)
    return count > 0 and count > RIGHT_TO_LEFT_SHARE * len(_LETTER.findall(text))
