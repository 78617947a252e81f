"""A document as HTML for printing, in colour codes."""

from collections.abc import Iterable
from html import escape

from . import blocks as model
from .blocks import SIDES, Block, Box, Cell, Document, Font, Formula, Math, Paragraph, Placed, Span, Table
from .marks import Mark, Region

STYLE_SHEET = """
html{print-color-adjust:exact}body{margin:0}p{margin:0;white-space:pre-wrap;overflow-wrap:anywhere}
main{box-decoration-break:clone}div>:first-child{margin-top:0!important}svg{display:inline-block;vertical-align:top}
table{border-collapse:collapse;table-layout:fixed}tr{break-inside:avoid}sup{line-height:0;font-size:68%}
"""


def html_source(document: Document) -> str:
    return _Source(document).whole()


class _Source:
    def __init__(self, document: Document) -> None:
        self.document = document

    def whole(self) -> str:
        document = self.document
        left, top, right, bottom = document.margins
        placed = "".join(self.placed(item, page) for page, items in enumerate(document.placed) for item in items)
        letters = f'.letter{{text-transform:none;font-style:italic;font-family:"{document.math_letters}"}}'
        letters = letters if document.math_letters else ""
        # The margins are padding, repeated on each page, because nothing can be placed in a true page margin.
        return (
            f'<!doctype html><html lang="{document.language}"><style>{STYLE_SHEET}{letters}'
            f'@page{{size:{document.width}pt {document.height}pt;margin:0}}math{{font-family:"{document.math_family}"}}'
            f'</style><body><main dir="{"rtl" if document.right_to_left else "ltr"}" '
            f'style="padding:{top}pt {right}pt {bottom}pt {left}pt">{self.blocks(document.body)}</main>{placed}'
        )

    def placed(self, item: Placed, page: int) -> str:
        turn = f"transform:rotate({item.angle}deg);transform-origin:0 0;contain:size;" if item.angle else ""
        return (
            f'<div style="position:absolute;left:{item.x:.2f}pt;top:{item.y + page * self.document.height:.2f}pt;'
            f'width:{item.width:.2f}pt;{turn}z-index:{-1 if item.early else 1}">{self.blocks(item.blocks)}</div>'
        )

    def blocks(self, blocks: Iterable[Block]) -> str:
        return "".join(map(self.block, blocks))

    def block(self, block: Block) -> str:
        match block:
            case model.Paragraph():
                return self.paragraph(block)
            case model.Formula():
                return self.formula(block)
            case model.Drawing():
                return f'<div style="text-align:{block.align};line-height:0">{block.svg}</div>'
            case model.Table():
                return self.table(block)
            case model.Box():
                return self.box(block)
            case model.Row():
                widths = " ".join(f"{width:.2f}pt" for width in block.widths)
                cells = "".join(f"<div>{self.blocks(cell)}</div>" for cell in block.cells)
                return f'<div style="display:grid;grid-template-columns:{widths};gap:{block.gap:.2f}pt">{cells}</div>'
            case model.Columns():
                return f'<div style="columns:{block.count};gap:{block.gap:.2f}pt">{self.blocks(block.blocks)}</div>'
            case model.Float():
                span = "all" if block.wide else "none"
                return f'<div style="column-span:{span};margin:12pt 0">{self.blocks(block.blocks)}</div>'
            case model.Space():
                return f'<div style="height:{block.height:.2f}pt"></div>'
            case model.PageBreak():
                return '<div style="break-after:page"></div>'

    def font(self, mark: Mark, font: Font) -> str:
        return (
            f"font-family:'{font.family}';font-size:{font.size:.2f}pt;font-weight:{700 if font.bold else 400};"
            f"font-style:{'italic' if font.italic else 'normal'};letter-spacing:{font.tracking:.2f}pt;"
            f"color:{self.document.codes.ink(mark, font.colour)};"
        )

    def span(self, paragraph: Paragraph, span: Span | Math) -> str:
        if isinstance(span, Math):
            return f"<math>{span.mathml}</math>"
        text = f"<sup>{escape(span.text)}</sup>" if span.raised else escape(span.text)
        text = f"<u>{text}</u>" if span.font.underline else text
        return f'<span style="{self.font(paragraph.mark(span.role), span.font)}">{text}</span>'

    def paragraph(self, paragraph: Paragraph) -> str:
        text = "".join(self.span(paragraph, span) for span in paragraph.spans)
        if paragraph.marker:
            marker = self.span(paragraph, paragraph.marker)
            text = (
                f'<span style="display:inline-block;text-indent:0;width:{paragraph.hang:.2f}pt">{marker}</span>{text}'
            )
        if paragraph.leader:
            dots = '<i style="flex:1;border-bottom:1px dotted;margin-bottom:0.3em"></i>'
            text = f'<span style="display:flex;text-indent:0"><span>{text}</span>{dots}</span>'
        return (
            f'<p style="{self.font(paragraph.mark(), paragraph.font)}line-height:{paragraph.leading:.2f};'
            f"text-align:{'start' if paragraph.align == 'left' else paragraph.align};"
            f"margin:{paragraph.before:.2f}pt 0 {paragraph.after:.2f}pt {paragraph.left:.2f}pt;"
            f"padding-inline-start:{paragraph.hang:.2f}pt;text-indent:{paragraph.indent - paragraph.hang:.2f}pt;"
            f'{"break-after:avoid" if paragraph.sticky else ""}">{text}</p>'
        )

    def formula(self, formula: Formula) -> str:
        cells = "".join(
            f'<div style="text-align:{formula.align}"><math displaystyle="true">{line.mathml}</math></div>'
            f"<div>{number}</div>"
            for line, number in formula.lines
        )
        return (
            f'<div style="{self.font(Mark(formula.region), formula.font)}display:grid;grid-template-columns:1fr auto;'
            f"align-items:center;gap:{formula.line_gap:.2f}em;break-inside:avoid;"
            f'margin:{formula.before:.2f}pt 0 {formula.after:.2f}pt 1.5em">{cells}</div>'
        )

    def paint(self, region: Region | None, fill: str | None, sides: str, rule: tuple[float, str]) -> str:
        ink, mark = self.document.codes.ink, Mark(region)
        borders = "".join(f"border-{SIDES[side]}:{rule[0]:.2f}pt solid {ink(mark, rule[1])};" for side in sides)
        return borders + (f"background:{ink(mark, fill)};" if fill else "")

    def cell(self, table: Table, cell: Cell) -> str:
        content = cell.content or cell.drawing
        return (
            f'<td colspan={cell.span} style="{self.paint(table.region, cell.fill, cell.rules, table.rule)}'
            f'padding:{table.padding[1]:.2f}pt {table.padding[0]:.2f}pt;vertical-align:{table.valign}">'
            f"{self.block(content) if content else ''}</td>"
        )

    def table(self, table: Table) -> str:
        columns = "".join(f'<col style="width:{width:.2f}pt">' for width in table.widths)
        rows = "".join("<tr>" + "".join(self.cell(table, cell) for cell in row) for row in table.rows)
        return f'<table style="width:{sum(table.widths):.2f}pt">{columns}{rows}</table>'

    def box(self, box: Box) -> str:
        return (
            f'<div style="margin:{box.before:.2f}pt {box.right:.2f}pt {box.after:.2f}pt {box.left:.2f}pt;'
            f"padding:{box.padding:.2f}pt;{self.paint(None, box.fill, box.rules, box.rule)}"
            f'{"break-inside:avoid;" if box.whole else ""}{"break-after:avoid" if box.sticky else ""}">'
            f"{self.blocks(box.blocks)}</div>"
        )
