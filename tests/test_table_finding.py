"""Where a table begins and ends, whatever the page model makes of it."""

import numpy as np
import pytest
from pdfs import PROSE, fill, lines, one_page, paragraph, rectangle, text

from edgelayout import Label, _core
from edgelayout.models.glam import Glam
from edgelayout.pdf import open_parser
from edgelayout.pdf.source import read_source

LABELS = list(Label)
CROPS = [
    ["Crop", "Sown", "Sold"],
    *([name, f"1{n}.5", f"{n}40"] for n, name in enumerate("Oats Rye Flax Hops Peas".split())),
]
TOP, PITCH = 200, 14


def set_rows(rows, xs=(72, 200, 300), top=TOP):
    return "".join(
        text(x, top + PITCH * n, cell) for n, row in enumerate(rows) for x, cell in zip(xs, row, strict=True)
    )


def as_text(rows):
    return "\n".join(map(" ".join, rows))


def regions(content, *bands):
    """The model is made to see one region in each band: its label, and the height at which it ends."""
    layout = _core.Layout(open_parser(read_source(one_page(content)), None).read(0))
    band = np.searchsorted([foot for _, foot in bands], layout.geometry()[:, 1:4:2].mean(axis=1))

    def network(inputs):
        classes = np.eye(len(LABELS) + 1)[[LABELS.index(bands[n][0]) for n in band]]
        return [classes, band[:, None] == band[inputs["neighbours"]], *np.zeros((2, len(band), 4))]

    return [(region.label, region.text) for region in Glam(LABELS, network).find_regions(layout).regions]


@pytest.mark.parametrize("label", [Label.TABLE, Label.TEXT])
def test_rows_that_the_model_parts_from_their_table_rejoin_it(label):
    found = regions(set_rows(CROPS), (Label.TABLE, TOP + 3 * PITCH), (label, 792))
    assert found == [(Label.TABLE, as_text(CROPS))]


def test_a_table_with_its_own_header_stays_apart_from_the_one_above():
    content = set_rows(CROPS) + set_rows(CROPS, top=TOP + 6 * PITCH + 6)
    assert regions(content, (Label.TABLE, TOP + 5 * PITCH), (Label.TABLE, 792)) == [(Label.TABLE, as_text(CROPS))] * 2


def test_the_sentence_over_a_table_and_the_note_under_it_are_no_rows():
    lead, note = (
        "These crops were sown in the upper fields last year:",
        "Note: what the mice have eaten is counted as sold.",
    )
    content = text(72, TOP - PITCH, lead) + set_rows(CROPS) + text(72, TOP + 6 * PITCH, note)
    assert regions(content, (Label.TABLE, 792)) == [
        (Label.TEXT, lead),
        (Label.TABLE, as_text(CROPS)),
        (Label.TEXT, note),
    ]


def test_a_short_note_under_a_ruled_grid_is_no_row():
    top, foot = TOP - 11, TOP + 6 * PITCH - 11
    rules = [fill(68, y, 350, y + 0.5, "0 g") for y in range(top, foot + 1, PITCH)]
    rules += [fill(x, top, x + 0.5, foot, "0 g") for x in (68, 195, 295, 350)]
    found = regions("".join(rules) + set_rows(CROPS) + text(72, foot + 14, "In tons."), (Label.TABLE, 792))
    assert found == [(Label.TABLE, as_text(CROPS)), (Label.TEXT, "In tons.")]


def test_the_name_of_a_first_section_stays_in_its_table():
    found = regions(text(72, TOP - PITCH, "Spring crops:") + set_rows(CROPS[1:]), (Label.TABLE, 792))
    assert found == [(Label.TABLE, "Spring crops:\n" + as_text(CROPS[1:]))]


def test_rules_under_a_caption_make_a_table():
    rules = "".join(fill(72, y, 340, y + 0.5, "0 g") for y in (TOP - 12, TOP + 4, TOP + 5 * PITCH + 5))
    content = text(72, TOP - 20, "Table 3. Crops") + rules + set_rows(CROPS)
    found = regions(content, (Label.CAPTION, TOP - 15), (Label.TEXT, 792))
    assert found == [(Label.CAPTION, "Table 3. Crops"), (Label.TABLE, as_text(CROPS))]


def test_labels_with_a_colon_beside_their_values_are_a_table():
    rows = [["Owner:", "Anna Leek"], ["Plot:", "The long meadow"], ["Crop:", "Winter barley"]]
    found = regions(paragraph(72, 100) + set_rows(rows, (72, 160)), (Label.TEXT, 180), (Label.TEXT, 792))
    assert found[1:] == [(Label.TABLE, as_text(rows))] and found[0][1].split() == PROSE.split()


def test_names_in_the_margin_of_a_paragraph_make_no_table():
    names = "".join(lines(40, 100, ["prune", "graft", "harvest"], font="M"))
    found = regions(names + paragraph(110, 100), (Label.TEXT, 792))
    assert Label.TABLE not in dict(found)


def test_the_numbers_of_rows_are_not_taken_for_line_numbers():
    rows = [["No.", "Task"], *([str(n), f"prune the trees in row {n} of the old orchard"] for n in range(1, 13))]
    assert regions(set_rows(rows, (72, 110)), (Label.TABLE, 792)) == [(Label.TABLE, as_text(rows))]


def frame(x0, y0, x1, y1):
    return f"q 0.5 w {rectangle(x0, y0, x1, y1)} S Q\n"


SETTINGS = [["Crop", "Oats"], ["Sown in", "March"], ["Field", "Upper slope"], ["Sold to", "The mill"]]


def settings_with_frames(*sides):
    rows = [(TOP + 20 * n, row) for n, row in enumerate(SETTINGS)]
    frames = [frame(x0, y - 12, x1, y + 4) for y, _ in rows for x0, x1 in sides]
    return "".join(frames + [text(72, y, label) + text(200, y, value) for y, (label, value) in rows])


def test_framed_values_beside_bare_labels_are_a_form():
    found = regions(settings_with_frames((198, 340)), (Label.TABLE, 792))
    assert found == [(Label.TEXT, " ".join(row)) for row in SETTINGS]


def test_cells_that_each_have_a_frame_stay_a_table():
    found = regions(settings_with_frames((70, 194), (198, 340)), (Label.TABLE, 792))
    assert found == [(Label.TABLE, as_text(SETTINGS))]


def test_the_edge_of_a_backdrop_does_not_cut_a_sentence():
    sentence = ["The growers have agreed to pick all of the", "apples on the upper slope in one week, and", "no later."]
    content = fill(60, TOP + 3, 400, TOP + 120, "0.9 g") + set_rows([[line] for line in sentence], xs=[72])
    assert regions(content, (Label.TEXT, 792)) == [(Label.TEXT, "\n".join(sentence))]


def test_framed_words_stay_in_their_sentence():
    words = [(72, "We have been looking for"), (210, "pears"), (260, "for a long while, so please ring"), (420, "Anna")]
    frames = frame(205, TOP - 12, 240, TOP + 4) + frame(415, TOP - 12, 450, TOP + 4)
    content = frames + "".join(text(x, TOP, word) for x, word in words)
    assert regions(content, (Label.TEXT, 792)) == [(Label.TEXT, " ".join(word for _, word in words))]
