import io
import textwrap

import numpy as np
import pikepdf
import pypdfium2
import pytest
from pdfs import (
    PROSE,
    Maker,
    fill,
    first_page,
    image,
    lines,
    one_page,
    paragraph,
    rectangle,
    text,
    text_of,
    width_of,
    words_of,
)
from pikepdf import Dictionary, Name, ObjectStreamMode

import edgelayout

BODY = paragraph(72, 100)
AREA = (60, 285, 300, 310)
WHOLE_PAGE = (0, 0, 612, 792)


def note(before=""):
    return text(72, 300, "marginal note", before=before)


def shows_note(data, **options):
    words = words_of(data, **options)
    assert set(PROSE.split()) <= set(words)
    assert words.count("marginal") == words.count("note") <= 1
    return "note" in words


HIDDEN = {
    "off the page": text(700, 300, "marginal note"),
    "clipped": note(f"{rectangle(0, 0, 50, 50)} W n"),
    "white on white": note("1 g"),
    "white in CMYK": note("0 0 0 0 k"),
    "black on black": fill(*AREA, "0 g") + note(),
    "white on a white box over a dark one": fill(*AREA, "0 g") + fill(*AREA) + note("1 g"),
    "painted over": note() + fill(*AREA),
    "painted over in colour": note() + fill(*AREA, "1 0 0 rg"),
    "without ink": note("3 Tr"),
    "too small to see": text(72, 300, "marginal note", 0.1),
    "fully transparent": note("/Clear gs"),
}
SHOWN = {
    "white on a dark band": fill(*AREA, "0 0 0.4 rg") + note("1 g"),
    "white on a photograph": image(*AREA) + note("1 g"),
    "over a background picture": image(0, 200, 612, 792) + note(),
    "light grey": note("0.8 g"),
    "under a translucent box": note() + fill(*AREA, "/Faint gs 1 1 0 rg"),
    "inside a frame drawn later": note() + f"{rectangle(*AREA)} S ",
    "struck out": note() + fill(60, 296, 300, 297, "0 g"),
    "inside its clip": note(f"{rectangle(*AREA)} W n"),
    "over its own white shadow": note("1 g") + note(),
    "drawn again over the box that covers it": note() + fill(*AREA) + note(),
    "drawn once for each of two clips": "".join(note(f"{rectangle(x, 280, x + 100, 320)} W n") for x in (0, 100)),
}
# Telling these from hidden text takes a rendering, which only the default back end makes.
SHOWN_BY_RENDERING = {
    "under a highlighter": note() + fill(*AREA, "/Tint gs 1 1 0 rg"),
    "inside a filled ring": note() + f"{rectangle(50, 275, 310, 320)} {rectangle(*AREA)} f* ",
    "as a stencil for a fill": f"q BT 7 Tr /R 11 Tf 72 492 Td (marginal note) Tj ET {rectangle(*AREA)} f Q",
    "white with a black outline": note("1 g 0 G 2 Tr"),
}


@pytest.mark.parametrize("how", HIDDEN)
def test_what_a_reader_cannot_see_is_left_out(how, backend):
    assert not shows_note(one_page(BODY + HIDDEN[how]), backend=backend)


@pytest.mark.parametrize("how", SHOWN)
def test_what_a_reader_can_see_is_kept(how, backend):
    assert shows_note(one_page(BODY + SHOWN[how]), backend=backend)


@pytest.mark.parametrize("how", SHOWN_BY_RENDERING)
def test_text_that_only_seems_hidden_is_kept(how):
    assert shows_note(one_page(BODY + SHOWN_BY_RENDERING[how]))


def test_a_box_over_part_of_a_line_hides_only_that_part(backend):
    start = 72 + width_of("paid to ")
    cover = fill(start - 1, 288, start + width_of("Nobody") + 1, 304, "0 g")
    data = one_page(text(72, 300, "paid to Nobody in full") + cover)
    assert words_of(data, backend=backend) == ["paid", "to", "in", "full"]


def test_a_correction_pasted_over_old_text_replaces_it(backend):
    data = one_page(BODY + note() + fill(*AREA) + text(72, 300, "fresh wording"))
    assert not shows_note(data, backend=backend)
    assert "wording" in words_of(data, backend=backend)


@pytest.mark.parametrize(("opacity", "shows"), [(255, False), (0, True)])
def test_an_image_hides_text_only_where_it_is_opaque(opacity, shows):
    maker = Maker()
    maker.image("Sticker", bytes([200] * 4), 2, SMask=maker.image("Mask", bytes([opacity] * 4), 2))
    assert shows_note(maker.page(BODY + note() + image(*AREA, "Sticker")).save()) == shows


def test_text_outside_its_forms_box_is_left_out(backend):
    maker = Maker()
    assert not shows_note(maker.page(BODY + maker.form(note(), box=(0, 0, 50, 50))).save(), backend=backend)


@pytest.mark.parametrize("on", [True, False])
@pytest.mark.parametrize("how", ["mark", "form", "marked form"])
def test_text_on_a_layer_shows_with_the_layer(how, on, backend):
    maker = Maker()
    layer = maker.layer("Notes", on)
    maker.layer("Body", True)
    drawn = {"mark": note(), "form": maker.form(note(), OC=layer), "marked form": maker.form(note())}[how]
    content = f"/OC /Body BDC {BODY} EMC " + (drawn if how == "form" else f"/OC /Notes BDC {drawn} EMC")
    assert shows_note(maker.page(content).save(object_stream_mode=ObjectStreamMode.generate), backend=backend) == on


def test_a_box_on_a_hidden_layer_hides_nothing(backend):
    maker = Maker()
    maker.layer("Covers", False)
    assert shows_note(maker.page(f"{BODY}{note()} /OC /Covers BDC {fill(*AREA)} EMC").save(), backend=backend)


@pytest.mark.parametrize(
    "content",
    [
        image(*WHOLE_PAGE) + paragraph(72, 100, before="3 Tr"),
        image(*WHOLE_PAGE) + paragraph(72, 100, before="/Clear gs"),
        BODY + image(*WHOLE_PAGE),
        BODY + "".join(image(0, y, 612, y + 99) for y in range(0, 792, 99)),
        image(*WHOLE_PAGE) + BODY + paragraph(73, 101, before="3 Tr"),
    ],
    ids=["invisible", "transparent", "under the scan", "under strips", "repeating real text"],
)
def test_an_ocr_layer_is_read_once(content, backend):
    page = first_page(one_page(content), backend=backend)
    assert sorted(word.text for word in page.words) == sorted(PROSE.split())
    assert not page.needs_ocr


@pytest.mark.parametrize(
    ("under", "over", "expected"),
    [
        ("Page 1 of 13", "Criteria for the keepers of orchards", "Criteria for the keepers of orchards"),
        ("Criteria for the keepers of orchards", "COPY", "COPY Criteria for the keepers of orchards"),
    ],
    ids=["a cover's artwork", "a scan with a stamp"],
)
def test_text_under_a_large_image_is_kept_only_where_the_image_is_a_scan_of_it(under, over, expected):
    data = one_page(text(72, 500, under) + image(0, 0, 540, 792) + text(72, 300, over))
    assert words_of(data, ocr=False) == expected.split()


SOWN = "Oats were sown in the upper field on the first dry day"


def under_an_image_of(printed, covered=SOWN):
    """The `covered` words, and over them an image of that part of a page with `printed` on it."""
    pixels = pypdfium2.PdfDocument(one_page(printed))[0].render(scale=4, grayscale=True).to_numpy()
    part = pixels[4 * 280 : 4 * 320, 4 * 60 : 4 * 400]
    maker = Maker()
    maker.image("Part", part.tobytes(), part.shape[1])
    content = paragraph(72, 100) + text(72, 300, covered) + image(60, 280, 400, 320, "Part")
    return text_of(maker.page(content).save(), ocr=False).removeprefix(PROSE)


@pytest.mark.parametrize(
    "printed",
    [
        text(72, 300, SOWN),
        text(72.4, 299.2, SOWN),
        fill(60, 280, 400, 320, "0.2 g") + text(72, 300, SOWN, before="1 g"),
        text(72, 300, SOWN) + fill(60, 301, 400, 301.5, "0 g"),
    ],
    ids=["exactly", "shifted", "light on dark", "underlined"],
)
def test_text_under_an_image_of_itself_is_kept(printed):
    assert SOWN in under_an_image_of(printed)


@pytest.mark.parametrize(("old", "new"), ["06", "14", "41", "27", "35", "38", "56", "68", "83", "90"])
def test_a_digit_that_is_changed_in_an_image_of_its_line_stays_out(old, new):
    line = "The sum for plot 1{}7 was paid on the first dry day"
    assert line.format(" ") in under_an_image_of(text(72, 300, line.format(new)), line.format(old))


def test_text_under_an_image_of_other_words_stays_out():
    assert "sown" not in under_an_image_of(text(72, 300, "Rye was cut in the lower field on the last wet day of it"))


def test_a_word_that_is_blacked_out_in_an_image_of_its_line_stays_out():
    start = 72 + width_of("Oats were sown in the ")
    found = under_an_image_of(text(72, 300, SOWN) + fill(start - 1, 289, start + width_of("upper") + 1, 304, "0 g"))
    assert "Oats were sown in the field on the first dry day" in found


def test_a_drawing_in_a_scan_is_found_by_its_ink():
    scan = np.full((792, 612), 255, np.uint8)
    for step in range(120):
        scan[300 + step : 303 + step, [200 + step, 201 + step, 440 - step, 441 - step]] = 0
    scan[:, :9] = 0  # the shadow of the binding
    maker = Maker()
    maker.image("Scan", scan.tobytes(), 612)
    content = image(*WHOLE_PAGE, "Scan") + "".join(paragraph(72, y, before="3 Tr") for y in (150, 220, 470, 540))
    (picture,) = (region for region in first_page(maker.page(content).save()).regions if not region.text)
    assert picture.bbox == pytest.approx((200, 300, 441, 422), abs=10)


@pytest.mark.parametrize(
    ("content", "needs_ocr"),
    [
        ("", False),
        (fill(*WHOLE_PAGE), False),
        (fill(72, 700, 540, 701, "0 g"), False),
        (text(300, 760, "7"), False),
        (image(*WHOLE_PAGE) + text(72, 400, "Annual Report", 30), False),
        (image(*WHOLE_PAGE), True),
        (image(*WHOLE_PAGE) + text(72, 780, "Scanned at the county library", 8), True),
        ("".join(f"{x} 500 m {x + 3} 508 l {x + 6} 500 l f " for x in range(72, 500, 8)), True),
    ],
    ids=["blank", "white", "a rule", "a page number", "a cover", "a scan", "a stamped scan", "outlined text"],
)
def test_a_page_needs_ocr_if_it_shows_content_without_text(content, needs_ocr, backend):
    assert first_page(one_page(content), backend=backend, ocr=False).needs_ocr == needs_ocr


def test_a_scan_with_a_typed_stamp_across_it_still_needs_ocr():
    with edgelayout.open(one_page("".join(paragraph(72, y) for y in range(100, 700, 70)))) as pdf:
        scan = pdf.render(0, 100)[..., 0]
    maker = Maker()
    maker.image("Scan", scan.tobytes(), scan.shape[1])
    data = maker.page(image(*WHOLE_PAGE, "Scan") + text(200, 400, "RECEIVED 12 May", 20)).save()
    assert first_page(data, ocr=False).needs_ocr


def test_the_place_of_a_scan_is_marked_in_every_output():
    data = Maker().page(BODY).page(image(*WHOLE_PAGE)).page(paragraph(72, 100, "Last.")).save()
    document = edgelayout.analyze(data, ocr=False)
    for output in (document.to_text(), document.to_markdown()):
        assert output.index("overnight") < output.index("Page 2 has no usable text layer") < output.index("Last.")
    assert "needs OCR" in document.pages[1]._repr_svg_()
    assert '"needs_ocr":true' in document.to_json()


def with_fields(*entries, listed=True):
    maker = Maker()
    widgets = [
        maker.pdf.make_indirect(
            Dictionary(Type=Name.Annot, Subtype=Name.Widget, Rect=[150, 488 - 30 * n, 400, 506 - 30 * n], F=4)
        )
        for n in range(len(entries))
    ]
    fields = []
    for n, (widget, own) in enumerate(zip(widgets, entries, strict=True)):
        field = widget
        if own.pop("inherited", False):
            field = widget.Parent = maker.pdf.make_indirect(Dictionary(Kids=[widget]))
        for key, value in ({"FT": Name.Tx, "T": f"field{n}", "DA": "/Helv 0 Tf 0 g"} | own).items():
            field[f"/{key}"] = value
        fields.append(field)
    if listed:
        maker.pdf.Root.AcroForm = Dictionary(Fields=fields, NeedAppearances=True)
    return maker.page(BODY + text(72, 300, "Variety:"), Annots=widgets).save()


@pytest.mark.parametrize("inherited", [False, True])
def test_a_filled_field_is_read_after_its_label(inherited, backend):
    data = with_fields({"V": "Reinette grise d'été", "inherited": inherited})
    assert text_of(data, backend=backend).endswith("Variety: Reinette grise d'été")


@pytest.mark.filterwarnings("ignore:This document has 1 form widget")
def test_a_field_that_the_form_does_not_list_is_read():
    assert text_of(with_fields({"V": "Russet"}, listed=False)).endswith("Variety: Russet")


def test_hidden_fields_and_passwords_are_not_read(backend):
    data = with_fields({"V": "unseen", "F": 2}, {"V": "secret", "Ff": 1 << 13})
    assert not {"unseen", "secret"} & set(words_of(data, backend=backend))


def test_a_choice_shows_its_label_and_a_check_box_its_state():
    states = Dictionary(N=Dictionary(Yes=Dictionary(), Off=Dictionary()))
    choice = {"FT": Name.Ch, "Ff": 1 << 17, "Opt": [["r", "Russet"], ["p", "Pippin"]], "V": "p"}
    data = with_fields(choice, {"FT": Name.Btn, "V": Name.Yes, "AS": Name.Yes, "AP": states})
    assert words_of(data)[-2:] == ["Pippin", "☒"]


@pytest.mark.parametrize("value", ["שלום עולם 2024 הנמל", PROSE])
def test_a_field_value_keeps_its_order_and_stays_in_its_box(value):
    words = [word for word in first_page(with_fields({"V": value})).words if word.bbox.x0 > 149 and word.bbox.y0 > 280]
    assert " ".join(word.text for word in words) == value
    assert max(word.bbox.x1 for word in words) <= 400.1


@pytest.mark.parametrize(
    "mark",
    [
        "/Faint gs BT /B 70 Tf 0.7 0.7 -0.7 0.7 150 450 Tm (DRAFT) Tj ET",
        "0.85 g BT /B 60 Tf 0.87 0.5 -0.5 0.87 150 100 Tm (DRAFT) Tj ET",
        "1 0 0 rg BT /B 60 Tf 0.87 0.5 -0.5 0.87 150 560 Tm (DRAFT) Tj ET",
        "0.85 g BT /B 90 Tf 150 600 Td (DRAFT) Tj ET",
        "0.85 g BT /B 90 Tf 150 300 Td (DRAFT) Tj ET",
        "0.8 g " + "".join(f"BT /B 10 Tf 0.7 0.7 -0.7 0.7 {x} 300 Tm (DRAFT) Tj ET " for x in (100, 250, 400)),
    ],
    ids=["translucent", "pale beside the text", "red", "level", "level beside the text", "tiled"],
)
def test_a_watermark_is_a_region_but_no_part_of_the_text(mark, backend):
    data = one_page(f"q {mark} Q " + BODY + paragraph(72, 160) + paragraph(72, 220))
    assert text_of(data, backend=backend) == " ".join([PROSE] * 3)
    assert "DRAFT" in words_of(data, backend=backend)


@pytest.mark.parametrize(("x", "step"), [(45, 1), (58, 1), (45, 5), (560, 1)])
def test_line_numbers_stay_out_of_the_text(x, step, backend):
    rows = textwrap.wrap(" ".join([PROSE] * 6), 95)
    numbers = [text(x, 100 + 13.75 * (n - 1), str(n), 8) for n in range(step, len(rows) + 1, step)]
    assert text_of(one_page("".join(lines(72, 100, rows) + numbers)), backend=backend) == " ".join(rows)


@pytest.mark.parametrize(("columns", "count"), [(1, 4), (2, 20)])
def test_line_numbers_stay_out_of_a_short_page_and_of_two_columns(columns, count):
    rows = textwrap.wrap(" ".join([PROSE] * 4), 45)[:count]
    content = "".join(
        text(40 + 270 * column, 200 + 13.75 * n, str(101 + column * count + n), 8)
        + text(72 + 270 * column, 200 + 13.75 * n, row)
        for column in range(columns)
        for n, row in enumerate(rows)
    )
    assert text_of(one_page(content)) == " ".join(rows * columns)


def test_a_court_papers_numbers_stay_out_although_few_lines_are_written():
    numbers = "".join(text(45, 60 + 24 * n, str(n)) for n in range(1, 29))
    assert text_of(one_page(numbers + paragraph(90, 300))) == PROSE


@pytest.mark.parametrize("rotate", [90, 180, 270])
def test_field_values_turn_with_their_page(rotate):
    with pikepdf.open(io.BytesIO(with_fields({"V": "Russet"}))) as pdf:
        pdf.pages[0].Rotate = rotate
        pdf.save(turned := io.BytesIO())
    assert text_of(turned).endswith("Variety: Russet")


@pytest.mark.parametrize(("first", "x"), [(2005, 110), (1, 260)], ids=["years", "far from their text"])
def test_the_first_column_of_a_table_is_no_line_numbers(first, x):
    rows = [
        text(72, 200 + 14 * n, str(first + n)) + text(x, 200 + 14 * n, "pears, plums, apples and quinces")
        for n in range(12)
    ]
    assert {str(first + n) for n in range(12)} <= set(text_of(one_page("".join(rows))).split())


def test_the_numbers_of_a_list_or_a_table_are_no_line_numbers():
    rows = [
        text(72, 100 + 14 * n, str(n)) + text(100, 100 + 14 * n, "Pick the fruit of one whole row")
        for n in range(1, 13)
    ]
    assert all(f"{n} Pick" in text_of(one_page("".join(rows))) for n in range(1, 13))
