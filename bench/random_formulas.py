"""Random formulas, each in the notations of LaTeX, Typst and LibreOffice Math."""

import random
import re
from typing import NamedTuple


class Source(NamedTuple):
    latex: str  # as edgelayout spells it, but for what `comparable` evens out
    typst: str
    starmath: str


def _table(text: str) -> list[Source]:
    """One to a line, with "¦" between the notations. A single notation stands for all three."""
    rows = [[cell.strip() for cell in line.split("¦")] for line in text.strip().splitlines()]
    return [Source(*(row * 3)[:3]) for row in rows]


def _same(text: str) -> list[Source]:
    return [Source(word, word, word) for word in text.split()]


LETTERS = _same("a b c f g h i j k m n p q t x y z A B F M P T V W") + [
    Source(f"\\{name}", name, f"%i{name}") for name in ("alpha", "beta", "lambda", "pi")
]
STYLED = _table(r"""
    \mathbb{R} ¦ RR ¦ setR
    \mathbb{Z} ¦ ZZ ¦ setZ
    \mathcal{F} ¦ cal(F) ¦ ℱ
    \mathfrak{H} ¦ frak(H) ¦ ℌ
    \mathbf{v} ¦ bold(upright(v)) ¦ {bold nitalic v}
    \Omega ¦ Omega ¦ %OMEGA
    \Gamma ¦ Gamma ¦ %GAMMA
    \ell ¦ ell ¦ ℓ
    \varphi ¦ phi ¦ %ivarphi
    \phi ¦ phi.alt ¦ %iphi
    \epsilon ¦ epsilon.alt ¦ %iepsilon
""")
NUMBERS = _same("0 1 2 3 10 42")
BINARY = _same("+ - + -") + _table(r"""
    \times ¦ times ¦ times
    \cdot ¦ dot.op ¦ cdot
    \pm ¦ plus.minus ¦ +-
    \cup ¦ union ¦ union
    \otimes ¦ ⊗ ¦ otimes
    \circ ¦ compose ¦ circ
""")
RELATIONS = _same("= = = <") + _table(r"""
    \leq ¦ <= ¦ <=
    \geq ¦ >= ¦ >=
    \neq ¦ != ¦ <>
    \in ¦ in ¦ in
    \notin ¦ in.not ¦ notin
    \to ¦ -> ¦ toward
    \mapsto ¦ |-> ¦ `↦`
    \subseteq ¦ ⊆ ¦ subseteq
    \cong ¦ ≅ ¦ `≅`
    \approx ¦ approx ¦ approx
    \hookrightarrow ¦ ↪ ¦ `↪`
    \Longrightarrow ¦ ⟹ ¦ `⟹`
""")
FUNCTIONS = _table(r"""
    \sin ¦ sin ¦ sin
    \log ¦ log ¦ log
    \det ¦ det ¦ func det
    \operatorname{rank} ¦ op("rank") ¦ func rank
""")

# In these forms, each # stands for a part.
ACCENTED = _table(r"""
    \hat{#} ¦ hat(#) ¦ {hat #}
    \tilde{#} ¦ tilde(#) ¦ {tilde #}
    \dot{#} ¦ dot(#) ¦ {dot #}
    \bar{#} ¦ macron(#) ¦ {bar #}
    \vec{#} ¦ arrow(#) ¦ {vec #}
    \overline{#} ¦ overline(#) ¦ {overline #}
    #' ¦ #' ¦ #^′
""")
FENCED = _table(r"""
    \left(#\right) ¦ lr((#)) ¦ left ( # right )
    \left[#\right] ¦ lr([#]) ¦ left [ # right ]
    \left\{#\right\} ¦ lr({#}) ¦ left lbrace # right rbrace
    \left|#\right| ¦ abs(#) ¦ left lline # right rline
    \left\|#\right\| ¦ norm(#) ¦ left ldline # right rdline
    \left\langle #\right\rangle ¦ lr(⟨#⟩) ¦ left langle # right rangle
    \left\lfloor #\right\rfloor ¦ floor(#) ¦ left lfloor # right rfloor
""")
ROOTS = _table(r"""
    \sqrt{#} ¦ sqrt(#) ¦ sqrt{#}
    \sqrt[3]{#} ¦ root(3, #) ¦ nroot{3}{#}
""")
LARGE = _table(r"""
    \sum_{#=1}^{#} # ¦ sum_(# = 1)^(#) # ¦ sum from {# = 1} to {#} {#}
    \prod_{#=1}^{#} # ¦ product_(# = 1)^(#) # ¦ prod from {# = 1} to {#} {#}
    \int_{#}^{#} # ¦ integral_(#)^(#) # ¦ int_{#}^{#} {#}
    \sum_{#\in #} # ¦ sum_(# in #) # ¦ sum from {# in #} {#}
    \lim_{#\to #} # ¦ lim_(# -> #) # ¦ lim from {# toward #} {#}
    \max_{#\leq #} # ¦ max_(# <= #) # ¦ {func max} csub {# <= #} {#}
""")
SUBSCRIPT, SUPERSCRIPT, SCRIPTS, FRACTION, APPLIED, SEQUENCE, PAIR, TRIPLE = _table(r"""
    #_{#} ¦ #_(#) ¦ #_{#}
    #^{#} ¦ #^(#) ¦ #^{#}
    #_{#}^{#} ¦ #_(#)^(#) ¦ #_{#}^{#}
    \frac{#}{#} ¦ frac(#, #) ¦ {{#} over {#}}
    # (#) ¦ # (#) ¦ #(#)
    (#, \ldots, #) ¦ (#, ..., #) ¦ (#, dotslow, #)
    # #
    # # #
""")
BLOCKS = [
    *_table(r"""
        #=\binom{#}{#} ¦ # = binom(#, #) ¦ # = left ( binom{#}{#} right )
        #=\underbrace{#+#}_{#} ¦ # = underbrace(# + #, #) ¦ # = {# + #} underbrace {#}
        #=\overline{#+#} ¦ # = overline(# + #) ¦ # = overline{# + #}
        #=#\quad\text{for all }# ¦ # = # quad "for all" # ¦ # = # ~~ "for all " #
    """),
    Source(
        r"#=\begin{pmatrix}#&#\\#&#\\#&#\end{pmatrix}",
        "# = mat(#, #; #, #; #, #)",
        "# = left ( matrix{#♯#♯♯#♯#♯♯#♯#} right )",
    ),
    Source(
        r"#=\begin{bmatrix}#&#\\#&#\end{bmatrix}",
        '# = mat(delim: "[", #, #; #, #)',
        "# = left [ matrix{#♯#♯♯#♯#} right ]",
    ),
    Source(
        r"#=\begin{cases}#&\text{if }#\\#&#\end{cases}",
        '# = cases(# &quad "if" #, # &quad #)',
        '# = left lbrace matrix{alignl # ♯ alignl "if " # ♯♯ alignl # ♯ alignl #} right none',
    ),
    Source(
        r"\begin{aligned}#&=#\\&\leq #\end{aligned}",
        r"# &= # \ &<= #",
        "matrix{alignr # ♯ alignl {} = # ♯♯ {} ♯ alignl {} <= #}",
    ),
]


def _filled(form: Source, *parts: Source) -> Source:
    """Parts beyond those that the form takes are not used. "♯" is LibreOffice's own "#", which parts cells."""

    def fill(notation: int) -> str:
        pieces = form[notation].split("#")
        return pieces[0] + "".join(part[notation] + piece for part, piece in zip(parts, pieces[1:], strict=False))

    return Source(fill(0), fill(1), fill(2).replace("♯♯", " ## ").replace("♯", " # "))


class Generator:
    """`depth` is how many levels of structure may still follow."""

    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)

    def letter(self) -> Source:
        return self.rng.choice(LETTERS if self.rng.random() < 0.8 else STYLED)

    def index(self, depth: int) -> Source:
        letter, other, number = self.letter(), self.letter(), self.rng.choice(NUMBERS)
        forms = [letter, letter, number, _filled(TRIPLE, letter, BINARY[0], number), _filled(PAIR, letter, other)]
        if depth:
            forms += [_filled(SUBSCRIPT, letter, number), _filled(SUPERSCRIPT, letter, other)]
            forms += [self.rng.choice([_filled(SCRIPTS, letter, number, other), _filled(FRACTION, letter, number)])]
        return self.rng.choice(forms)

    def scripted(self, base: Source, depth: int) -> Source:
        form = self.rng.choice([None, SUBSCRIPT, SUPERSCRIPT, SCRIPTS])
        return _filled(form, base, self.index(depth), self.index(depth)) if form else base

    def term(self, depth: int) -> Source:
        choice = self.rng.choice
        match self.rng.randrange(11 if depth else 3):
            case 0 | 1:
                return self.scripted(self.letter(), depth)
            case 2:
                return _filled(choice(ACCENTED), self.letter())
            case 3 | 4:
                return _filled(FRACTION, self.sum(depth - 1), self.sum(depth - 1))
            case 5:
                return _filled(choice(ROOTS), self.sum(depth - 1))
            case 6:
                return self.scripted(_filled(choice(FENCED), self.sum(depth - 1)), 0)
            case 7:
                return _filled(APPLIED, choice(FUNCTIONS), self.sum(0))
            case 8:
                return _filled(SEQUENCE, self.term(0), self.term(0))
            case _:
                return _filled(choice(LARGE), self.letter(), self.index(depth - 1), self.term(depth - 1))

    def sum(self, depth: int) -> Source:
        total = self.term(depth)
        while self.rng.random() < 0.3:
            total = _filled(TRIPLE, total, self.rng.choice(BINARY), self.term(max(depth - 1, 0)))
        return total

    def relation(self, depth: int) -> Source:
        return _filled(TRIPLE, self.term(1), self.rng.choice(RELATIONS), self.sum(depth))

    def display(self) -> Source:
        if self.rng.random() < 0.65:
            return self.relation(2)
        return _filled(self.rng.choice(BLOCKS), self.letter(), *(self.term(0) for _ in range(6)))


def pairs(seed: int, count: int) -> list[tuple[Source, Source]]:
    """Each has a formula for within a line, and one to display."""
    generator = Generator(seed)
    return [(generator.relation(1), generator.display()) for _ in range(count)]


# A column of two in parentheses prints as a binomial does.
_COLUMN = re.compile(r"\\begin\{pmatrix\}((?:(?!\\\\)[^&])*)\\\\((?:(?!\\\\)[^&])*)\\end\{pmatrix\}")


def comparable(latex: str) -> str:
    """Without spaces and the sizes of fences, and with one spelling for what some fonts do not tell apart."""
    latex = (
        latex.replace("slant", "")
        .replace("mathscr", "mathcal")
        .replace("varepsilon", "epsilon")
        .replace(r"\overline", r"\bar")
    )
    latex = re.sub(r"\\(?:left|right|q?quad)(?![a-z])|(?<!\\)\\;|\s", "", latex)
    return _COLUMN.sub(r"\\binom{\1}{\2}", latex)
