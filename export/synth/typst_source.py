"""A document as Typst source, in colour codes."""

from collections.abc import Iterable

from . import blocks as model
from .blocks import SIDES, Block, Box, Cell, Document, Font, Formula, Math, Paragraph, Placed, Span, Table
from .marks import Mark, Region

# The baseline lies this far below the middle of a line, as it roughly does in CSS.
BASELINE_DROP_EM = 0.3
TIGHT = 'top-edge:"bounds",bottom-edge:"bounds"'


def typst_source(document: Document) -> str:
    return _Source(document).whole()


def _string(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


class _Source:
    def __init__(self, document: Document) -> None:
        self.document = document

    def whole(self) -> str:
        document = self.document
        margins = ",".join(f"{side}:{length:.2f}pt" for side, length in document.margins._asdict().items())
        letter = "math.italic(symbol(x))"
        if document.math_letters:
            letter = f'math.class("normal",box(text(font:"{document.math_letters}",style:"italic",{TIGHT},x)))'
        return (
            f"#{{let letter(x)={letter}\nset text(lang:{_string(document.language)},"
            "overhang:false)\nset par(leading:0pt,spacing:0pt)\nset block(spacing:0pt)\n"
            f"show math.equation:set text(font:{_string(document.math_family)})\n"
            f"set page(width:{document.width}pt,height:{document.height}pt,margin:({margins}),"
            f"background:{self.layer(early=True)},foreground:{self.layer(early=False)})\n"
            f"{self.blocks(document.body)}}}"
        )

    def layer(self, early: bool) -> str:
        pages = "".join(
            "{" + ";".join(self.placed(item) for item in items if item.early == early) + "},"
            for items in self.document.placed
        )
        return f"{{let pages=({pages});context pages.at(here().page()-1,default:none)}}"

    def placed(self, item: Placed) -> str:
        body = f"block(width:{item.width:.2f}pt,{self.blocks(item.blocks)})"
        if item.angle:
            body = f"rotate({item.angle}deg,origin:top+left,{body})"
        return f"place(top+left,dx:{item.x:.2f}pt,dy:{item.y:.2f}pt,{body})"

    def blocks(self, blocks: Iterable[Block]) -> str:
        return "{" + "\n".join(map(self.block, blocks)) + "}"

    def block(self, block: Block) -> str:
        match block:
            case model.Paragraph():
                return (
                    f"block(width:100%,above:{block.before:.2f}pt,below:{block.after:.2f}pt,"
                    f"inset:(left:{block.left:.2f}pt),sticky:{str(block.sticky).lower()},{self.paragraph(block)})"
                )
            case model.Formula():
                return self.formula(block)
            case model.Drawing():
                image = f'image(bytes({_string(block.svg)}),format:"svg",width:{block.width:.2f}pt)'
                return f"block(width:100%,align({block.align},{image}))"
            case model.Table():
                return self.table(block)
            case model.Box():
                return self.box(block)
            case model.Row():
                cells = ",".join(map(self.blocks, block.cells))
                return f"grid(columns:{self.lengths(block.widths)},column-gutter:{block.gap:.2f}pt,{cells})"
            case model.Columns():
                return f"columns({block.count},gutter:{block.gap:.2f}pt,{self.blocks(block.blocks)})"
            case model.Float():
                scope = "parent" if block.wide else "column"
                return f'place({block.edge},float:true,scope:"{scope}",block(width:100%,{self.blocks(block.blocks)}))'
            case model.Space():
                return f"block(height:{block.height:.2f}pt)"
            case model.PageBreak():
                return "pagebreak()"

    def lengths(self, lengths: Iterable[float]) -> str:
        return "(" + "".join(f"{length:.2f}pt," for length in lengths) + ")"

    def ink(self, mark: Mark, colour: str) -> str:
        return f'rgb("{self.document.codes.ink(mark, colour)}")'

    def font(self, mark: Mark, font: Font) -> str:
        return (
            f'font:"{font.family}",size:{font.size:.2f}pt,fill:{self.ink(mark, font.colour)},'
            f'weight:{700 if font.bold else 400},style:"{"italic" if font.italic else "normal"}",'
            f"tracking:{font.tracking:.2f}pt"
        )

    def span(self, paragraph: Paragraph, span: Span | Math) -> str:
        if isinstance(span, Math):
            return f"${span.typst}$"
        text = _string(span.text)
        if span.raised:
            text = f"super(typographic:false,size:0.68em,{text})"
        if span.font.underline:
            text = f"underline(evade:false,{text})"
        is_plain = span.font == paragraph.font and not span.role
        return text if is_plain else f"text({self.font(paragraph.mark(span.role), span.font)},{text})"

    def paragraph(self, paragraph: Paragraph) -> str:
        parts = [self.span(paragraph, span) for span in paragraph.spans]
        if paragraph.marker:
            parts.insert(0, f"box(width:{paragraph.hang:.2f}pt,{self.span(paragraph, paragraph.marker)})")
        if paragraph.leader:
            parts.append('box(width:1fr,repeat(gap:0.15em,"."))')
        align = "start" if paragraph.align in ("left", "justify") else paragraph.align
        half = paragraph.leading / 2
        hyphenate = self.document.hyphenate and paragraph.align == "justify"
        return (
            f"{{set text({self.font(paragraph.mark(), paragraph.font)},top-edge:{half + BASELINE_DROP_EM:.3f}em,"
            f"bottom-edge:{BASELINE_DROP_EM - half:.3f}em,hyphenate:{str(hyphenate).lower()});set align({align});"
            f"par(justify:{str(paragraph.align == 'justify').lower()},hanging-indent:{paragraph.hang:.2f}pt,"
            f"first-line-indent:(amount:{paragraph.indent:.2f}pt,all:true),[]+{'+'.join(parts)})}}"
        )

    def formula(self, formula: Formula) -> str:
        cells = ",".join(f"$display({line.typst})$,{_string(number)}" for line, number in formula.lines)
        return (
            f"block(above:{formula.before:.2f}pt,below:{formula.after:.2f}pt,breakable:false,"
            f"{{set text({self.font(Mark(formula.region), formula.font)},{TIGHT});"
            f"grid(columns:(1fr,auto),row-gutter:{formula.line_gap:.2f}em,inset:((left:1.5em),0pt),"
            f"align:({formula.align}+horizon,right+horizon),{cells})}})"
        )

    def strokes(self, region: Region | None, sides: str, rule: tuple[float, str]) -> str:
        strokes = ",".join(
            f"{SIDES[side]}:{rule[0]:.2f}pt+{self.ink(Mark(region), rule[1])}" for side in SIDES if side in sides
        )
        return f"({strokes or ':'})"

    def cell(self, table: Table, cell: Cell) -> str:
        content = self.paragraph(cell.content) if cell.content else self.block(cell.drawing) if cell.drawing else "[]"
        if cell.content and cell.content.left:
            content = f"pad(left:{cell.content.left:.2f}pt,{content})"
        fill = self.ink(Mark(table.region), cell.fill) if cell.fill else "none"
        strokes = self.strokes(table.region, cell.rules, table.rule)
        return f"grid.cell(colspan:{cell.span},fill:{fill},stroke:{strokes},breakable:false,{content})"

    def table(self, table: Table) -> str:
        cells = ",".join(self.cell(table, cell) for row in table.rows for cell in row)
        return (
            f"grid(columns:{self.lengths(table.widths)},inset:(x:{table.padding[0]:.2f}pt,y:{table.padding[1]:.2f}pt),"
            f"align:{'horizon' if table.valign == 'middle' else table.valign},{cells})"
        )

    def box(self, box: Box) -> str:
        body = self.blocks(box.blocks)
        if box.fill or box.rules:
            fill = self.ink(Mark(None), box.fill) if box.fill else "none"
            body = (
                f"block(width:100%,inset:{box.padding:.2f}pt,fill:{fill},"
                f"stroke:{self.strokes(None, box.rules, box.rule)},{body})"
            )
        return (
            f"block(width:100%,above:{box.before:.2f}pt,below:{box.after:.2f}pt,"
            f"inset:(left:{box.left:.2f}pt,right:{box.right:.2f}pt),breakable:{str(not box.whole).lower()},"
            f"sticky:{str(box.sticky).lower()},{body})"
        )
