"""Random formulas in LaTeX and in Typst's notation, and pages that TeX and Typst set with them."""

import random
import re
import subprocess
from typing import NamedTuple


class Source(NamedTuple):
    latex: str  # as edgelayout spells it, but for spaces and the sizes of fences
    typst: str


def _pairs(text):
    return [Source(*entry.split(":")) if ":" in entry else Source(entry, entry) for entry in text.split()]


LETTERS = _pairs(r"a b c f g h i j k m n p q t x y z A B F M P T V W \alpha:alpha \beta:beta \lambda:lambda \pi:pi")
STYLED = _pairs(r"\mathbb{R}:RR \mathbb{Z}:ZZ \mathcal{F}:cal(F) \mathfrak{g}:frak(g) \mathbf{v}:bold(upright(v))")
STYLED += _pairs(r"\Omega:Omega \Gamma:Gamma \ell:ell \varphi:phi \phi:phi.alt \epsilon:epsilon.alt")
NUMBERS = _pairs("0 1 2 3 10 42")
BINARY = _pairs(r"+ - + - \times:times \cdot:dot.op \pm:plus.minus \cup:union \otimes:⊗ \circ:compose")
RELATIONS = _pairs(r"= = < \leq:<= \geq:>= \neq:!= \in:in \notin:in.not \to:-> \mapsto:|-> \subseteq:⊆ \cong:≅")
RELATIONS += _pairs(r"\Longrightarrow:⟹ \approx:approx \hookrightarrow:↪ \longrightarrow:⟶")
ACCENTS = _pairs(r"\hat:hat \tilde:tilde \dot:dot \bar:macron \vec:arrow \overline:overline")
FUNCTIONS = _pairs(r'\sin:sin \log:log \exp:exp \det:det \operatorname{rank}:op("rank")')
LARGE = _pairs(r"\sum:sum \prod:product \int:integral \bigcup:union.big")
FENCES = [("(", ")", "(", ")"), ("[", "]", "[", "]"), (r"\{", r"\}", "{", "}"), ("|", "|", "|", "|")]


def _form(latex, typst, *parts):
    """Each # in the two patterns stands for the next part."""
    fill = [iter(column) for column in zip(*parts, strict=True)]
    return Source(*(re.sub("#", lambda _, texts=texts: next(texts), form) for form, texts in zip((latex, typst), fill)))


class Generator:
    def __init__(self, seed):
        self.rng = random.Random(seed)

    def letter(self):
        return self.rng.choice(LETTERS if self.rng.random() < 0.8 else STYLED)

    def index(self, depth):
        letter, number = self.letter(), self.rng.choice(NUMBERS)
        forms = [
            letter,
            letter,
            number,
            _form("#+#", "# + #", letter, number),
            _form("# #", "# #", letter, self.letter()),
        ]
        if depth:
            forms += [_form("#_{#}", "#_(#)", letter, number), _form("#^{#}", "#^(#)", letter, self.letter())]
        return self.rng.choice(forms)

    def scripted(self, base, depth):
        lower, upper = self.index(depth), self.index(depth)
        return self.rng.choice(
            [
                base,
                _form("#_{#}", "#_(#)", base, lower),
                _form("#^{#}", "#^(#)", base, upper),
                _form("#_{#}^{#}", "#_(#)^(#)", base, lower, upper),
            ]
        )

    def term(self, depth):
        rng, letter = self.rng, self.letter()
        kind = rng.randrange(10 if depth else 3)
        if kind < 2:
            return self.scripted(letter, depth)
        if kind == 2:
            return _form("#{#}", "#(#)", rng.choice(ACCENTS), letter)
        inner = self.sum(depth - 1)
        if kind < 5:
            return _form(r"\frac{#}{#}", "frac(#, #)", inner, self.sum(depth - 1))
        if kind == 5:
            return rng.choice([_form(r"\sqrt{#}", "sqrt(#)", inner), _form(r"\sqrt[3]{#}", "root(3, #)", inner)])
        if kind == 6:
            left, right, opening, closing = rng.choice(FENCES)
            return self.scripted(_form(rf"\left{left} #\right{right}", f"lr({opening} # {closing})", inner), 0)
        if kind == 7:
            return _form("# (#)", "# (#)", rng.choice(FUNCTIONS), self.sum(0))
        if kind == 8:
            return _form(r"\lim_{# \to 0} #", "lim_(# -> 0) #", letter, self.term(depth - 1))
        limits = rng.choice(LARGE), letter, self.index(0)
        return _form("#_{#=1}^{#} #", "#_(# = 1)^(#) #", *limits, self.term(depth - 1))

    def sum(self, depth):
        total = self.term(depth)
        while self.rng.random() < 0.35:
            total = _form("# # #", "# # #", total, self.rng.choice(BINARY), self.term(max(depth - 1, 0)))
        return total

    def relation(self, depth):
        return _form("# # #", "# # #", self.term(1), self.rng.choice(RELATIONS), self.sum(depth))

    def display(self):
        cells, left = [self.term(0) for _ in range(6)], self.letter()
        return self.rng.choice(
            [self.relation(2)] * 7
            + [
                _form(r"#=\begin{pmatrix}#&#\\#&#\\#&#\end{pmatrix}", "# = mat(#, #; #, #; #, #)", left, *cells),
                _form(
                    r"#=\begin{cases}#&#>0\\#&#<0\end{cases}", "# = cases(# quad & # > 0, # & # < 0)", left, *cells[:4]
                ),
                _form(r"#=\binom{#}{#}", "# = binom(#, #)", left, *cells[:2]),
                _form(r"\begin{aligned}#&=#\\&\leq #\end{aligned}", r"# &= # \ &<= #", left, self.sum(1), self.sum(1)),
            ]
        )


def comparable(latex):
    """Without spaces and the sizes of fences, and with one spelling for what some fonts do not tell apart."""
    latex = latex.replace("mathscr", "mathcal").replace("varepsilon", "epsilon")
    return re.sub(r"\\(?:left|right|q?quad)(?![a-z])|(?<!\\)\\;|\s", "", latex)


BEFORE = "The rows of the orchard are counted from the top of the slope, and for each of them we know that"
BETWEEN = "holds on every night of the spring in which the air is still, so that the yield of the whole field obeys"


def typeset_with_typst(pairs):
    """Each pair is a formula for within a line and one to display."""
    import typst

    body = "".join(f"{BEFORE} ${inline.typst}$ {BETWEEN}\n$ {shown.typst} $\n\n" for inline, shown in pairs)
    return typst.compile(f"#set par(justify: true)\n{body}{BEFORE} all is well.".encode(), ignore_system_fonts=True)


def typeset_with_tex(pairs, folder, preamble=""):
    body = "".join(f"{BEFORE} ${inline.latex}$ {BETWEEN}\n\\[ {shown.latex} \\]\n\n" for inline, shown in pairs)
    head = (
        rf"\documentclass[11pt]{{article}}\usepackage{{amsmath,amssymb}}{preamble}\relpenalty=10000\binoppenalty=10000"
    )
    (folder / "page.tex").write_text(f"{head}\n\\begin{{document}}\n{body}{BEFORE} all is well.\n\\end{{document}}\n")
    subprocess.run(["pdflatex", "-interaction=batchmode", "page.tex"], cwd=folder, check=True, capture_output=True)
    return (folder / "page.pdf").read_bytes()
