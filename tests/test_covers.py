"""Text under lines, images and annotations, and the drawing of form fields."""

import io

import numpy as np
import pikepdf
import pytest
from pdfs import BACKENDS, HEIGHT, Maker, annotation, fill, image, paragraph, rectangle, text, width_of, words_of
from pikepdf import Dictionary, Name, ObjectStreamMode

import edgelayout

LINE = "paid to Nobody in full"
WHOLE, REDACTED = LINE.split(), ["paid", "to", "in", "full"]
LEFT, RIGHT = 71 + width_of("paid to "), 73 + width_of("paid to Nobody")
BOX = (LEFT, 289, RIGHT, 304)
PAGE = (0, 0, 612, 792)
PASSWORD = 1 << 13


def stroke(width, before="", y=297):
    return f"q {before} {width} w {LEFT} {HEIGHT - y} m {RIGHT} {HEIGHT - y} l S Q "


def painter():
    maker = Maker()
    maker.image("Black", bytes(1), 1)
    maker.image("Ink", bytes(300 * 100), 300)
    maker.image("White", bytes([255]), 1)
    return maker


SENTENCE = text(72, 300, LINE)
HIDING = {
    "a thick line": SENTENCE + stroke(14),
    "a line that leaves the tips": SENTENCE + stroke(7.5),
    "a line scaled by its matrix": f"{SENTENCE} q 10 0 0 10 0 0 cm 1.4 w {LEFT / 10} 49.5 m {RIGHT / 10} 49.5 l S Q",
    "a thick line behind": stroke(14) + SENTENCE,
    "a marker's curve": f"{SENTENCE} 14 w {LEFT} 495 m 115 496 125 494 {RIGHT} 495 c S",
    "narrow strips": SENTENCE + "".join(fill(LEFT, y, RIGHT, y + 4, "0 g") for y in range(288, 304, 3)),
    "a black image": SENTENCE + image(*BOX, "Black"),
    "a black image behind": image(*BOX, "Black") + SENTENCE,
    "a large black image behind": image(*BOX, "Ink") + SENTENCE,
    "a CMYK black box behind": fill(*BOX, "0 0 0 1 k") + SENTENCE,
}
SHOWING = {
    "a strike": SENTENCE + stroke(1),
    "a heavy strike": SENTENCE + stroke(2.2),
    "a thick underline": SENTENCE + stroke(4, y=304),
    "a thick frame": f"{SENTENCE} 4 w {rectangle(60, 280, 300, 315)} S",
    "white on a thick line": f"16 w 60 495 m 300 495 l S {text(72, 300, LINE, before='1 g')}",
    "white on a black image": image(60, 285, 300, 310, "Black") + text(72, 300, LINE, before="1 g"),
    "black on a white image": image(*BOX, "White") + SENTENCE,
}


@pytest.mark.parametrize("how", HIDING)
def test_words_that_are_blacked_out_stay_out(how, backend):
    assert words_of(painter().page(HIDING[how]).save(), backend=backend) == REDACTED


@pytest.mark.parametrize("how", SHOWING)
def test_words_beside_or_over_black_are_kept(how, backend):
    assert words_of(painter().page(SHOWING[how]).save(), backend=backend) == WHOLE


def test_a_highlighter_drawn_as_a_thick_line_hides_nothing():
    assert words_of(Maker().page(SENTENCE + stroke(14, "/Tint gs 1 1 0 RG")).save()) == WHOLE


def test_words_on_an_image_do_not_bring_back_those_that_it_hides():
    content = text(72, 300, "secret words lie here") + image(60, 280, 300, 310, "White") + SENTENCE
    assert words_of(painter().page(content + paragraph(72, 400, "Pickers start.")).save()) == [
        *WHOLE,
        "Pickers",
        "start.",
    ]


def test_a_black_image_hides_a_page_s_only_words(backend):
    assert (
        words_of(painter().page(SENTENCE + image(60, 280, 300, 310, "Black")).save(), backend=backend, ocr=False) == []
    )


@pytest.mark.parametrize(("cover", "backend"), [("image", "pdfium"), *(("box", name) for name in BACKENDS)])
@pytest.mark.parametrize("hidden", "7i$")
def test_one_hidden_character_stays_out(hidden, cover, backend):
    box = (72 + width_of("code 12"), 289, 72 + width_of(f"code 12{hidden}"), 304)
    drawn = fill(*box, "0 g") if cover == "box" else image(*box, "Black")
    data = painter().page(text(72, 300, f"code 12{hidden}45") + drawn).save()
    assert "".join(words_of(data, backend=backend)) == "code1245"


def annotated(content, subtype, appearance=None, maker=None, **entries):
    maker = maker or Maker()
    return maker.page(content, Annots=[annotation(maker, subtype, BOX, appearance, **entries)]).save()


QUAD = [LEFT, HEIGHT - 289, RIGHT, HEIGHT - 289, LEFT, HEIGHT - 304, RIGHT, HEIGHT - 304]
BLACK_BOX = fill(*BOX, "0 g")
OPAQUE = {
    "Square": ("Square", None, {"IC": [0, 0, 0], "C": [0, 0, 0]}),
    "Redact": ("Redact", BLACK_BOX, {}),
    "Highlight": ("Highlight", None, {"C": [0, 0, 0], "QuadPoints": QUAD}),
    "Ink": ("Ink", stroke(15), {"InkList": [[LEFT, 495, RIGHT, 495]]}),
    "Polygon": ("Polygon", BLACK_BOX, {}),
    "Stamp": ("Stamp", BLACK_BOX, {}),
}
CLEAR = {
    "yellow highlight": ("Highlight", None, {"C": [1, 1, 0], "QuadPoints": QUAD}),
    "translucent square": ("Square", None, {"IC": [0, 0, 0], "CA": 0.3}),
    "outline": ("Square", None, {"C": [0, 0, 0]}),
    "marked for redaction": ("Redact", f"1 0 0 RG {rectangle(*BOX)} S", {"IC": [0, 0, 0]}),
    "underline": ("Underline", None, {"C": [0, 0, 0], "QuadPoints": QUAD}),
    "hidden square": ("Square", BLACK_BOX, {"F": 2}),
}


@pytest.mark.parametrize("kind", OPAQUE)
def test_an_opaque_annotation_hides_the_words_under_it(kind, backend):
    subtype, appearance, entries = OPAQUE[kind]
    assert words_of(annotated(SENTENCE, subtype, appearance, **entries), backend=backend) == REDACTED


@pytest.mark.parametrize("kind", CLEAR)
def test_an_annotation_that_lets_the_words_show_hides_nothing(kind, backend):
    subtype, appearance, entries = CLEAR[kind]
    assert words_of(annotated(SENTENCE, subtype, appearance, **entries), backend=backend) == WHOLE


@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
@pytest.mark.parametrize("subtype", ["Square", "Widget"])
def test_a_white_annotation_hides_words_on_a_turned_page(subtype, rotate):
    maker = Maker()
    cover = annotation(maker, subtype, BOX, fill(*BOX), FT=Name.Tx, T="cover")
    maker.pdf.Root.AcroForm = Dictionary(Fields=[cover] * (subtype == "Widget"))
    assert words_of(maker.page(SENTENCE, Annots=[cover], Rotate=rotate).save()) == REDACTED


def scanner(printed):
    """A maker with the image Scan, which shows `printed` with a scanner's grey and grain."""
    with edgelayout.open(Maker().page(paragraph(72, 100) + printed).save()) as pdf:
        grey = pdf.render(0, 144)[..., 0] * 0.8 + 25
    grey += np.random.default_rng(0).integers(-10, 10, grey.shape)
    maker = painter()
    maker.image("Scan", grey.astype(np.uint8).tobytes(), grey.shape[1])
    return maker


def scanned(layer, over=""):
    words = paragraph(72, 100) + SENTENCE
    invisible = paragraph(72, 100, before="3 Tr") + text(72, 300, LINE, before="3 Tr")
    scan = image(*PAGE, "Scan")
    return {"over": scan + invisible + over, "over all": scan + over + invisible, "under": words + scan + over}[layer]


def last_line(data, **options):
    words = words_of(data, **options)
    return words[words.index("overnight.") + 1 :]


@pytest.mark.parametrize("layer", ["over", "over all", "under"])
@pytest.mark.parametrize("how", ["path", "white path", "line", "image", "annotation", "pixels"])
def test_a_box_on_a_scan_hides_the_ocr_layer(how, layer, backend):
    maker = scanner(SENTENCE + BLACK_BOX * (how == "pixels"))
    drawn = {"path": BLACK_BOX, "white path": fill(*BOX), "line": stroke(14), "image": image(*BOX, "Black")}
    covers = [annotation(maker, "Square", BOX, BLACK_BOX)] * (how == "annotation")
    data = maker.page(scanned(layer, drawn.get(how, "")), Annots=covers).save()
    assert last_line(data, backend=backend) == REDACTED


@pytest.mark.parametrize("layer", ["over", "under"])
@pytest.mark.parametrize("how", ["highlighter", "highlight annotation", "white on black"])
def test_what_shows_on_a_scan_keeps_its_ocr_layer(how, layer, backend):
    inverted = fill(60, 285, 300, 310, "0 g") + text(72, 300, LINE, before="1 g")
    maker = scanner(inverted if how == "white on black" else SENTENCE)
    marks = [annotation(maker, "Highlight", BOX, C=[1, 1, 0], QuadPoints=QUAD)] * (how == "highlight annotation")
    content = scanned(layer, fill(*BOX, "/Tint gs 1 1 0 rg") * (how == "highlighter"))
    assert last_line(maker.page(content, Annots=marks).save(), backend=backend) == WHOLE


def test_the_punctuation_of_white_text_on_a_dark_photograph_is_kept(backend):
    maker = Maker()
    maker.image("Dusk", np.random.default_rng(0).integers(70, 82, 400 * 500, np.uint8).tobytes(), 400)
    saying = 'they said: "paid, in full." - and left'
    data = maker.page(image(*PAGE, "Dusk") + text(72, 300, saying, before="1 g")).save()
    assert words_of(data, backend=backend, ocr=False) == saying.split()


def test_text_on_a_drop_shadow_is_kept(backend):
    content = f"q /Faint gs {image(*BOX, 'Black')} Q {SENTENCE}"
    assert words_of(painter().page(content).save(), backend=backend) == WHOLE


NOTE = (150, 400, 400, 420)


def note(maker, subtype, **entries):
    own = {"FT": Name.Tx, "T": "price", "V": "ninety"} if subtype == "Widget" else {"Contents": "ninety"}
    if subtype == "FreeText":
        own["appearance"] = text(152, 415, "ninety", 12)
    made = annotation(maker, subtype, NOTE, **{"DA": "/Helv 12 Tf 0 g"} | own | entries)
    maker.pdf.Root.AcroForm = Dictionary(Fields=[made] * (subtype == "Widget"))
    return made


def drawn(data, box=NOTE, **options):
    with edgelayout.open(data, **options) as pdf:
        return pdf.render(-1, 144, box)


LAYERS = {
    "on": (lambda on, off: on, True),
    "off": (lambda on, off: off, False),
    "any on": (lambda on, off: Dictionary(Type=Name.OCMD, OCGs=[on, off]), True),
    "member of one": (lambda on, off: Dictionary(Type=Name.OCMD, OCGs=off), False),
    "all on": (lambda on, off: Dictionary(Type=Name.OCMD, OCGs=[on, off], P=Name.AllOn), False),
    "all off": (lambda on, off: Dictionary(Type=Name.OCMD, OCGs=[off], P=Name.AllOff), True),
    "expression": (lambda on, off: Dictionary(Type=Name.OCMD, VE=[Name.And, on, [Name.Not, on]]), False),
}


@pytest.mark.parametrize("backend", ["pdfium", "pdfminer"])
@pytest.mark.parametrize("subtype", ["FreeText", "Widget"])
@pytest.mark.parametrize("layer", LAYERS)
def test_a_note_or_a_field_shows_with_its_layer(layer, subtype, backend):
    maker, (membership, shows) = Maker(), LAYERS[layer]
    made = note(maker, subtype, OC=membership(maker.layer("A", True), maker.layer("B", False)), NM="a (name) \\ ]")
    maker.page(SENTENCE).page(SENTENCE, Annots=[annotation(maker, "Link", BOX), made])
    data = maker.save(object_stream_mode=ObjectStreamMode.generate, encryption=pikepdf.Encryption(owner="owner"))
    assert ("ninety" in edgelayout.analyze(data, backend=backend).to_text(running_lines=True)) == shows
    assert (drawn(data).min() < 128) == shows


def test_a_black_annotation_on_a_hidden_layer_hides_nothing(backend):
    maker = Maker()
    data = annotated(SENTENCE, "Square", BLACK_BOX, maker, OC=maker.layer("Covers", False))
    assert words_of(data, backend=backend) == WHOLE


@pytest.mark.parametrize("subtype", ["FreeText", "Widget"])
@pytest.mark.parametrize("is_covered", [False, True])
def test_a_later_annotation_hides_a_note_or_a_field(subtype, is_covered):
    maker = Maker()
    pair = [annotation(maker, "Square", NOTE, fill(*NOTE)), note(maker, subtype)]
    data = maker.page(SENTENCE, Annots=pair[::-1] if is_covered else pair).save()
    assert ("ninety" in words_of(data)) != is_covered
    assert (drawn(data).min() < 128) != is_covered


@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
@pytest.mark.parametrize("appearance", ["own", "none", "needed"])
def test_a_field_is_drawn_where_its_words_are(appearance, rotate):
    maker = Maker()
    field = note(maker, "Widget", appearance=text(152.2, 415.2, "ninety", 12) if appearance == "own" else None)
    maker.pdf.Root.AcroForm.NeedAppearances = appearance == "needed"
    data = maker.page(SENTENCE, Annots=[field], Rotate=rotate, CropBox=[30, 50, 500, 700]).save()
    with edgelayout.open(data) as pdf:
        whole = pdf.render(0, 72)
        x0, y0, x1, y1 = next(round_out(word.bbox) for word in pdf[0].words if word.text == "ninety")
        part = pdf.render(0, 72, (x0, y0, x1, y1))
    assert (part < 128).sum() > 100
    assert np.array_equal(part, whole[y0:y1, x0:x1])


def round_out(box):
    return int(box.x0) - 5, int(box.y0) - 5, int(box.x1) + 5, int(box.y1) + 5


@pytest.mark.parametrize("inherited", [False, True])
@pytest.mark.parametrize("has_appearance", [False, True])
def test_the_drawing_of_a_password_does_not_depend_on_its_letters(has_appearance, inherited, backend):
    def form(secret):
        maker = Maker()
        field = note(maker, "Widget", V=secret, appearance=text(152, 415, secret) if has_appearance else None)
        if inherited:
            parent = maker.pdf.make_indirect(Dictionary(FT=Name.Tx, T="secret", V=secret, Kids=[field]))
            del field.T, field.FT, field.V
            field.Parent = maker.pdf.Root.AcroForm.Fields[0] = field = parent
        field.Ff = PASSWORD
        return io.BytesIO(maker.page(SENTENCE, Annots=[*field.get("/Kids", [field])], Rotate=90).save())

    assert np.array_equal(drawn(form("walnut"), None, backend=backend), drawn(form("quince"), None, backend=backend))
    assert words_of(form("walnut"), backend=backend) == WHOLE
