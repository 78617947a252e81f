"""A patent's running head, and the numbers of its pages, columns and lines."""

from ..blocks import Box, Placed
from ..furniture import ALIGNS
from ..writer import Writer
from .offices import office_of, with_number

# The frame of a line number, in points.
NUMBER_WIDTH = 20


def furnish(writer: Writer, page: int, has_body: bool) -> list[Placed]:
    writer, office, style = writer.for_furniture(), office_of(writer), writer.style
    habit = style.habit("running lines")
    number = page + habit.choice([2, habit.randint(2, 12), habit.randint(10, 90)])
    font = writer.font(family=habit.choice(style.families[:2]), tracking=0.0)._replace(size=habit.uniform(9, 11.5))
    font = font._replace(bold=bool(office.sheet_head) and not has_body)

    def piece(template: str, y: float, align: str, x: float = 0.0, width: float = style.text_width) -> Placed:
        words = with_number(writer.wording.fill(template), number)
        line = writer.line("page-header" if y > 0 else "page-footer", words, font, align=align)
        return Placed(style.margins.left + x, y % style.height, width, [line], early=y > 0)

    head = habit.choice(office.head if has_body else office.sheet_head or office.head).split("|")
    placed = [piece(words, office.head_y, align) for words, align in zip(head, ALIGNS, strict=True) if words]
    if office.has_head_rule:
        rule = Box([], rules="t", rule=(0.9, font.colour))
        placed.append(Placed(style.margins.left, office.head_y + 16, style.text_width, [rule]))
    if office.folio and (has_body or office.folio_y < 0):
        placed.append(piece(office.folio, office.folio_y, "center"))
    if has_body and style.columns == 2 and office.column_numbers_y:
        half = style.text_width / 2
        for column in range(2):
            placed.append(piece(str(2 * number - 3 + column), office.column_numbers_y, "center", column * half, half))
    return placed + (_line_numbers(writer) if has_body else [])


def _line_numbers(writer: Writer) -> list[Placed]:
    office, style = office_of(writer), writer.style
    side = writer.usual("line numbers", *office.line_numbers)
    if not side:
        return []
    is_in_gutter = side == "gutter" and style.columns == 2
    if is_in_gutter:
        x = style.margins.left + style.text_width / 2
    else:
        x = style.width - style.margins.right + 26 if side == "right" else style.margins.left - 22
    font = writer.font(0.75 if is_in_gutter else 0.95, italic=writer.kind.office == "ep", tracking=0.0)
    return [
        Placed(
            x - NUMBER_WIDTH / 2,
            style.margins.top + (line - 1) * style.line,
            NUMBER_WIDTH,
            [writer.line("line-number", str(line), font, align="center", leading=style.line / font.size)],
            early=writer.usual("line numbers first", True, False),
        )
        for line in range(office.line_step, int(style.text_height / style.line) + 1, office.line_step)
    ]
