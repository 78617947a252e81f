"""Follows pdfminer through a content stream, adding the clipping, opacity and layers that it skips."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from pdfminer.pdfdevice import PDFTextDevice
from pdfminer.pdffont import PDFType3Font, PDFUnicodeNotDefined
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdftypes import dict_value, resolve1
from pdfminer.psparser import literal_name
from pdfminer.utils import Matrix, apply_matrix_pt, apply_matrix_rect, get_bound, mult_matrix

from edgelayout import _core
from edgelayout.pdf.builder import EVERYWHERE, UNKNOWN_COLOR, ContentBuilder, Rectangle, intersect, pack_color
from edgelayout.pdf.pdfminer_layers import Layers

STROKE_MODES, FILL_AND_STROKE_MODE, INKLESS_MODES = (1, 5), 2, (3, 7)
ITALIC_BIT = 1 << 6


class State(NamedTuple):
    clip: Rectangle = EVERYWHERE
    fill_alpha: float = 1
    stroke_alpha: float = 1
    line_width: float = 1


class Mark(NamedTuple):
    """An open piece of marked content."""

    is_hidden: bool = False
    is_artifact: bool = False


def _color(value: Any, space: Any, alpha: float) -> int:
    parts = value if isinstance(value, tuple | list) else [value or 0]
    # A spot colour's one number is the amount of ink, not a grey.
    is_plain = space is None or space.name not in ("Separation", "DeviceN", "Indexed", "Pattern", "Lab")
    return pack_color(parts if is_plain and all(isinstance(p, int | float) for p in parts) else UNKNOWN_COLOR, alpha)


def _points(path: Sequence[Any], matrix: Matrix) -> list[tuple[float, float]]:
    return [apply_matrix_pt(matrix, step[at : at + 2]) for step in path for at in range(1, len(step), 2)]


class Device(PDFTextDevice):
    ctm: Matrix

    def __init__(self, resources: PDFResourceManager, builder: ContentBuilder, layers: Layers) -> None:
        super().__init__(resources)
        self.builder, self.layers = builder, layers
        self.state, self.order, self.depth = State(), 0, 0
        self.saved: list[State] = []
        self.marks: list[Mark] = []

    @property
    def is_hidden(self) -> bool:
        return any(mark.is_hidden for mark in self.marks)

    def _add_shape(self, box: Rectangle, color: int, flags: int, line_width: float = 0) -> None:
        self.order += 1
        if not self.is_hidden:
            self.builder.add_shape(box, color, self.order, flags, self.state.clip, line_width)

    def begin_figure(self, name: str, bbox: Rectangle, matrix: Matrix) -> None:
        self.depth += 1
        _core.check_form_depth(self.depth)
        self.saved.append(self.state)
        self.clip_to(apply_matrix_rect(mult_matrix(matrix, self.ctm), tuple(map(resolve1, bbox))))

    def end_figure(self, name: str) -> None:
        self.depth -= 1
        self.restore()

    def clip_to(self, box: Rectangle) -> None:
        self.state = self.state._replace(clip=intersect(self.state.clip, box))

    def restore(self) -> None:
        self.state = self.saved.pop() if self.saved else self.state

    def render_image(self, name: str, stream: Any) -> None:
        color = pack_color(UNKNOWN_COLOR, self.state.fill_alpha)
        self._add_shape(apply_matrix_rect(self.ctm, (0, 0, 1, 1)), color, _core.IMAGE)

    def paint_path(self, graphicstate: Any, stroke: bool, fill: bool, evenodd: bool, path: Sequence[Any]) -> None:
        if fill:
            color = _color(graphicstate.ncolor, graphicstate.ncs, self.state.fill_alpha)
        else:
            color = _color(graphicstate.scolor, graphicstate.scs, self.state.stroke_alpha)
        flags = _core.FILLED * fill | _core.STROKED * stroke
        a, b, c, d, _, _ = self.ctm
        line_width = stroke * self.state.line_width * math.sqrt(abs(a * d - b * c))
        starts = [at for at, step in enumerate(path) if step[0] == "m"]
        parts = [_points(path[begin:end], self.ctm) for begin, end in zip(starts, [*starts[1:], None], strict=False)]
        is_square = all(step[0] in "mlh" for step in path) and all(
            min(abs(a[0] - b[0]), abs(a[1] - b[1])) < 0.3 for part in parts for a, b in pairwise(part)
        )
        for points in parts if is_square else [[point for part in parts for point in part]]:
            if len(points) > 1:
                is_rectangle = is_square and len(points) <= 5
                self._add_shape(get_bound(points), color, flags | _core.RECTANGLE * is_rectangle, line_width)

    def render_string(self, textstate: Any, seq: Any, ncs: Any, graphicstate: Any) -> None:
        a, b, c, d, _, _ = mult_matrix(textstate.matrix, self.ctm)
        font, size, mode = textstate.font, textstate.fontsize, textstate.render
        if mode in STROKE_MODES:
            color = _color(graphicstate.scolor, graphicstate.scs, self.state.stroke_alpha)
        else:
            color = _color(graphicstate.ncolor, ncs, self.state.fill_alpha)
        flags = _core.INVISIBLE * (mode in INKLESS_MODES) | _core.BOLD * (mode == FILL_AND_STROKE_MODE)
        flags |= _core.TYPE3 * isinstance(font, PDFType3Font) | _core.ITALIC * bool(font.flags & ITALIC_BIT)
        flags |= _core.ARTIFACT * any(mark.is_artifact for mark in self.marks)
        height = abs(size * (a * d - b * c)) / (math.hypot(a, b) or 1)
        clip = (0, 0, -1, -1) if self.is_hidden else self.state.clip
        self.order += 1
        self.builder.begin_span(str(font.fontname), flags, height, (a * size, b * size), color, self.order, clip)
        super().render_string(textstate, seq, ncs, graphicstate)

    def render_char(
        self, matrix: Matrix, font: Any, size: float, scaling: float, rise: float, code: int, *_: Any
    ) -> float:
        try:
            text, flags = font.to_unichr(code), 0
        except PDFUnicodeNotDefined:
            text, flags = chr(code & 0xFFFF), _core.UNMAPPED
        advance: float = font.char_width(code) * size * scaling
        if font.is_vertical():
            box = (-size / 2, rise + advance, size / 2, rise)
        else:
            box = (0, rise + font.get_descent() * size, advance, rise + (font.get_ascent() or 0.75) * size)
        self.builder.add_glyph(text, apply_matrix_rect(matrix, box), apply_matrix_pt(matrix, (0, rise)), flags)
        return advance


class Interpreter(PDFPageInterpreter):
    """pdfminer calls `do_X` for the operator X, with as many operands as the method has parameters."""

    device: Device

    def _resource(self, kind: str, name: Any) -> Any:
        return dict_value(dict_value(self.resources or {}).get(kind, {})).get(literal_name(name))

    def _is_hidden(self, layer: Any) -> bool:
        return not self.device.layers.shows(layer)

    def do_q(self) -> None:
        super().do_q()
        self.device.saved.append(self.device.state)

    def do_Q(self) -> None:
        if self.gstack:
            self.device.restore()
        super().do_Q()

    def do_W(self) -> None:
        if points := _points(self.curpath, self.ctm):
            self.device.clip_to(get_bound(points))

    def do_W_a(self) -> None:
        self.do_W()

    def do_gs(self, name: Any) -> None:
        entries, state = dict_value(self._resource("ExtGState", name) or {}), self.device.state
        fill, stroke = resolve1(entries.get("ca", state.fill_alpha)), resolve1(entries.get("CA", state.stroke_alpha))
        self.device.state = state._replace(fill_alpha=fill, stroke_alpha=stroke)
        self.do_w(resolve1(entries.get("LW")))

    def do_w(self, linewidth: Any) -> None:
        if isinstance(linewidth, int | float):
            self.device.state = self.device.state._replace(line_width=linewidth)

    def do_BMC(self, tag: Any) -> None:
        self.do_BDC(tag, {})

    def do_BDC(self, tag: Any, props: Any) -> None:
        is_layer = literal_name(tag) == "OC" and not isinstance(props, dict)
        is_hidden = is_layer and self._is_hidden(self._resource("Properties", props))
        self.device.marks.append(Mark(is_hidden=is_hidden, is_artifact=literal_name(tag) == "Artifact"))

    def do_EMC(self) -> None:
        del self.device.marks[-1:]

    def do_Do(self, xobjid_arg: Any) -> None:
        stream = resolve1(self.xobjmap.get(literal_name(xobjid_arg)))
        if stream is not None and not self._is_hidden(stream.get("OC")):
            super().do_Do(xobjid_arg)
            self.device.set_ctm(self.ctm)  # a form leaves its own matrix on the device
