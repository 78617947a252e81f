"""Write the character classes of unicode.h as C++ ranges, from Python's Unicode database. Run by CMake."""

import sys
import unicodedata
from itertools import groupby
from pathlib import Path

BY_CATEGORY = {
    "Lu": "kUpper",
    "Lt": "kUpper",
    "Ll": "kLower",
    "Lm": "kLetter",
    "Lo": "kLetter",
    "Mc": "kLetter",
    "Mn": "kMark",
    "Me": "kMark",
    "Nd": "kDigit",
    "Sm": "kMathSymbol",
    "Sc": "kCurrency",
    "Zs": "kSpace",
    "Zl": "kSpace",
    "Zp": "kSpace",
    "Cc": "kControl",
    "Cs": "kControl",
    "Cf": "kFormat",
}
BY_DIRECTION = {
    "L": "kLeftToRight",
    "R": "kRightToLeft",
    "AL": "kRightToLeft",
    "EN": "kNumber",
    "AN": "kNumber",
    "ES": "kNumberSeparator",
    "CS": "kNumberSeparator",
    "ET": "kNumberAffix",
}


def classes(code: int) -> str:
    character = chr(code)
    category = unicodedata.category(character)
    kind = BY_CATEGORY.get(category, "kPunctuation" if category[0] == "P" else "kSymbol")
    direction = BY_DIRECTION.get(unicodedata.bidirectional(character), "kNeutral")
    return f"Category::{kind}, Direction::{direction}"


if __name__ == "__main__":
    runs = groupby(range(sys.maxunicode + 1), classes)
    Path(sys.argv[1]).write_text("".join(f"{{{next(codes)}, {{{both}}}}},\n" for both, codes in runs))
