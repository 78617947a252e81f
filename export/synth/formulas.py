"""Random mathematics, written for Typst and as MathML at once."""

import random
from html import escape

from .blocks import Math

LETTERS = "abcdefgijkmnpqrstuvxyzxytnABCDEFGHJKLMNPRSTUVWαβγδεθκλμνξπρστφχψωΓΔΛΦΨΩ"
FUNCTIONS = ("exp", "log", "ln", "sin", "cos", "tanh", "max", "det", "Tr")
RELATIONS = "=======≈≤≥≡∝→<"
OPERATORS = "+++−−−×·±"


def _token(tag: str, text: str) -> Math:
    return Math(text, f"<{tag}>{escape(text)}</{tag}>")


def _row(*parts: Math) -> Math:
    # Typst keeps a space that follows a boxed letter.
    typst = " ".join(part.typst for part in parts).replace(") letter", ")letter")
    return Math(typst, f"<mrow>{''.join(part.mathml for part in parts)}</mrow>")


def _combine(typst: str, tag: str, *parts: Math) -> Math:
    return Math(
        typst.format(*(part.typst for part in parts)), f"<{tag}>{''.join(part.mathml for part in parts)}</{tag}>"
    )


def _fenced(inner: Math, pair: str = "()") -> Math:
    return _row(_token("mo", pair[0]), inner, _token("mo", pair[1]))


def _atom(rng: random.Random) -> Math:
    return _token("mn", str(rng.choice([0, 1, 1, 2, 2, 2, 3, 4]))) if rng.random() < 0.3 else _letter(rng)


def _letter(rng: random.Random) -> Math:
    letter = rng.choice(LETTERS)
    return Math(f'letter("{letter}")', f'<mi class="letter">{letter}</mi>')


def symbol(rng: random.Random) -> Math:
    match rng.randrange(7):
        case 0 | 1:
            return _combine("{}_({})", "msub", _letter(rng), _row(*(_atom(rng) for _ in range(rng.randint(1, 2)))))
        case 2:
            return _combine("{}^({})", "msup", _letter(rng), _atom(rng))
        case 3:
            return _combine("{}_({})^({})", "msubsup", _letter(rng), _atom(rng), _atom(rng))
        case 4:
            return _row(_letter(rng), _fenced(_letter(rng)))
    return _letter(rng)


def _term(rng: random.Random, depth: int) -> Math:
    match rng.randrange(13) if depth else None:
        case 0 | 1 | 2 | 3:
            return _combine("frac({}, {})", "mfrac", *(_sum(rng, rng.randint(1, 2), depth - 1) for _ in range(2)))
        case 4:
            start = _row(_letter(rng), _token("mo", "="), _atom(rng))
            sign = _combine("{}_({})^({})", "munderover", _token("mo", rng.choice("∑∑∏")), start, _letter(rng))
            return _row(sign, _term(rng, depth - 1))
        case 5:
            sign = _combine("{}_({})^({})", "msubsup", _token("mo", "∫"), _atom(rng), _token("mi", "∞"))
            return _row(sign, _term(rng, depth - 1), _token("mi", "d"), _letter(rng))
        case 6:
            return _combine("sqrt({})", "msqrt", _sum(rng, rng.randint(1, 2), depth - 1))
        case 7 | 8:
            return _row(symbol(rng), _fenced(_sum(rng, 2, depth - 1), rng.choice(["()", "()", "[]", "⟨⟩"])))
        case 9:
            name = rng.choice(FUNCTIONS)
            return _row(Math(f'op("{name}")', f"<mi>{name}</mi>"), _fenced(_term(rng, depth - 1)))
    return _row(*(symbol(rng) for _ in range(rng.randint(1, 2))))


def _sum(rng: random.Random, terms: int, depth: int) -> Math:
    parts = [_term(rng, depth)]
    for _ in range(terms - 1):
        parts += [_token("mo", rng.choice(OPERATORS)), _term(rng, depth)]
    return _row(*parts)


def _matrix(rng: random.Random) -> Math:
    columns = rng.randint(1, 4)
    rows = [[rng.choice([_atom, symbol])(rng) for _ in range(columns)] for _ in range(rng.randint(2, 4))]
    typst = "; ".join(", ".join(cell.typst for cell in row) for row in rows)
    mathml = "".join("<mtr>" + "".join(f"<mtd>{cell.mathml}</mtd>" for cell in row) + "</mtr>" for row in rows)
    return Math(f"mat({typst})", f"<mrow><mo>(</mo><mtable>{mathml}</mtable><mo>)</mo></mrow>")


def _cases(rng: random.Random) -> Math:
    rows = [(_sum(rng, rng.randint(1, 2), rng.randint(0, 1)), inline(rng)) for _ in range(rng.randint(2, 3))]
    typst = ", ".join(f'{value.typst} & quad "if" {condition.typst}' for value, condition in rows)
    mathml = "".join(
        f"<mtr><mtd>{value.mathml}</mtd><mtd><mtext>if&nbsp;</mtext>{condition.mathml}</mtd></mtr>"
        for value, condition in rows
    )
    return Math(f"cases({typst})", f"<mrow><mo>{{</mo><mtable>{mathml}</mtable></mrow>")


def inline(rng: random.Random) -> Math:
    if rng.random() < 0.08:  # scripts on scripts reach into the lines above and below
        return _combine("{}_({})^({})", "msubsup", _letter(rng), symbol(rng), _fenced(symbol(rng)))
    if rng.random() < 0.6:
        return symbol(rng)
    return _row(
        symbol(rng), _token("mo", rng.choice(RELATIONS)), _sum(rng, rng.choice([1, 1, 2, 3]), rng.choice([0, 0, 1]))
    )


def equation(rng: random.Random, terms: int, continued: bool) -> Math:
    """One line of a display; a continued line has no left side."""
    right = _sum(rng, terms, rng.choice([0, 1, 1, 1, 2]))
    if rng.random() < 0.12:
        right = (
            _cases(rng) if rng.random() < 0.4 else _row(*(_matrix(rng) for _ in range(rng.randint(1, min(terms, 2)))))
        )
    start = [_token("mo", rng.choice("=+−"))] if continued else [_term(rng, 0), _token("mo", rng.choice(RELATIONS))]
    stop = rng.choice([Math("", ""), _token("mo", "."), Math("\\,", "<mo>,</mo>")])
    if terms < 3 and rng.random() < 0.25:  # a side condition
        right = _row(right, Math("\\, wide", '<mo>,</mo><mspace width="2em"></mspace>'), inline(rng))
    return _row(*start, right, stop)


def in_words(names: list[str]) -> Math:
    """The formula of a contract or a manual: the first name is the second over the third."""
    result, above, below = (Math(f'"{name}"', f"<mtext>{name}</mtext>") for name in names)
    fraction = _combine("frac({}, {})", "mfrac", above, below)
    return _row(result, _token("mo", "="), fraction, _token("mo", "×"), _token("mn", "100"))
