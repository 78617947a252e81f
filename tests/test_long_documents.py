"""What is kept from page to page, for speed, does not show in the results."""

import pytest
import typst
from pdfs import PROSE, Maker, paragraph, text

import edgelayout

pytestmark = pytest.mark.slow


def test_a_page_is_the_same_alone_as_among_others_with_more_fonts_than_are_kept():
    maker = Maker()
    for page in range(20):
        fonts = [f"F{(7 * page + n) % 90}" for n in range(10)]
        for font in fonts:
            if f"/{font}" not in maker.resources.Font:
                maker.font(font, 400 + int(font[1:]))
        rows = "".join(text(72, 300 + 20 * n, f"Row {n} of page {page}", font=font) for n, font in enumerate(fonts))
        maker.page(paragraph(72, 100) + rows)
    data = maker.save()
    together = edgelayout.analyze(data).pages
    assert together == tuple(edgelayout.analyze(data, pages=[page]).pages[0] for page in range(20))
    assert [word.text for word in together[-1].words].count("19") == 10


def test_tags_are_read_from_every_page_of_a_batch():
    sections = "".join(f"= Soil {n}\n{PROSE}\n\n== Clay {n}\n{PROSE}\n#pagebreak(weak: true)\n" for n in "ABCDEFGHIJ")
    source = f"#set heading(bookmarked: false)\n#show heading: set text(14pt)\n{PROSE}\n\n{sections}"
    assert [heading.level for heading in edgelayout.analyze(typst.compile(source.encode())).outline] == [1, 2] * 10
