"""The pages of a patent that have no running text: drawings and the search report."""

from .. import tables
from ..blocks import Block, Box, PageBreak
from ..exhibits import side_by_side
from ..openings import Opening
from ..pictures import picture
from ..writer import Writer
from .offices import in_office_script, office_of, with_number

# What a figure's name and the gaps around it take of a sheet, in points.
NAME_HEIGHT = 65
FOOT_FIELDS = (("Place", "{name}"), ("Date of completion of the search", "{date}"), ("Examiner", "{person}"))


def drawings(writer: Writer) -> Opening:
    """One or two sheets. Japanese ones have two columns of figures."""
    office, rng, language = office_of(writer), writer.rng, writer.wording.language
    is_typeset = language in ("ja", "ko", "zh")  # elsewhere the name is lettered by the draughtsman
    scale = 1.0 if is_typeset else rng.uniform(1.1, 2)
    font = writer.font(
        scale, bold=language != "ja" and writer.chance(0.5), italic=not is_typeset and writer.chance(0.3)
    )
    is_above = language in ("ja", "ko") or (not is_typeset and writer.chance(0.5))
    align = rng.choice(["left", "center"]) if office.figure_name_align == "any" else office.figure_name_align
    pattern = rng.choice(office.figure_names)
    sorts = {sort: weight for sort, weight in writer.kind.pictures.items() if sort != "molecule"}

    def column(frame: Writer, _: int) -> list[Block]:
        count, blocks = rng.randint(1, 3), list[Block]()
        for _ in range(count):
            width = frame.width * rng.uniform(0.55, 1)
            height = min((frame.room / count - NAME_HEIGHT) * rng.uniform(0.6, 1), width * 1.6)
            drawn = picture(frame, frame.weighted(sorts), width, height, align)
            words = in_office_script(frame, with_number(pattern, frame.count("figure")))
            name = frame.line("caption", words, font, align=align, before=8, after=8)
            blocks.append(Box([name, drawn] if is_above else [drawn, name], after=14, whole=True))
        return blocks

    shares, count = [1.0] * (2 if language == "ja" else 1), rng.randint(1, 2)
    sheets = [(side_by_side(writer, shares, column, 0), PageBreak()) for _ in range(count)]
    return Opening([block for sheet in sheets for block in sheet], own_pages=count)


def search_report(writer: Writer) -> Opening:
    """A ruled form of the documents that the examiner cites."""
    writer = writer.restyled(body=writer.font()._replace(size=writer.rng.uniform(8, 9.5)))
    builder, fill = tables.Builder(writer, "search report"), writer.wording.fill
    builder.head_fill = None
    typed = builder.font._replace(family=writer.style.families.mono)
    names = ("Category", "Citation of document, with indication, where appropriate, of passages", "Relevant to claim")
    rows = [[builder.head("DOCUMENTS CONSIDERED TO BE RELEVANT", "center", 3)]]
    rows.append([builder.cell(name, "center") for name in names])
    for _ in range(writer.rng.randint(2, 6)):
        texts = (writer.rng.choice("XYA"), fill("{cited_document}"), fill("1-{2-20}"))
        rows.append([builder.cell(words, font=typed) for words in texts])
    rows.append([builder.cell("\u00a0\n" * writer.rng.randint(4, 22), span=3)])
    rows.append([builder.cell(fill(f"{key}¶{value}")) for key, value in FOOT_FIELDS])
    form = builder.ruled(tables.shares(writer.width, [1, 5, 1.4]), rows, writer.rng.choice(["grid", "columns"]), 2)
    name = writer.phrase("section-header", "search_report", writer.font(1.2, bold=True), align="center", after=14)
    return Opening([name, form, PageBreak()], own_pages=1)
