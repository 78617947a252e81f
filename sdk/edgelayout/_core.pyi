import os
from collections.abc import Sequence
from enum import Enum
from typing import Any, TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

# The records and flags of csrc/content/content.h.
GLYPH: np.dtype[np.void]
SPAN: np.dtype[np.void]
SHAPE: np.dtype[np.void]
AFTER_SPACE: int
SAME_CLUSTER: int
UNMAPPED: int
BOLD: int
ITALIC: int
MONOSPACE: int
MATH_FONT: int
TYPE3: int
INVISIBLE: int
ARTIFACT: int
NO_CHARACTER: int
IMAGE: int
FILLED: int
STROKED: int
RECTANGLE: int
SHADING: int

VERSION: str
FEATURE_VERSION: int
NODE_FEATURES: int
EDGE_FEATURES: int
SLOTS: int
EVIDENCES: int
TOKENS: int
VOCABULARY: int
WATERMARK: int
LINE_NUMBERS: int
INK_PIXELS: int

# From csrc/common/unicode.h: the characters, and what goes between the brackets of a regular expression.
BULLETS: str
CJK: str
RIGHT_TO_LEFT: str

# The styles of csrc/text/styles.h.
BOLD_TEXT: int
ITALIC_TEXT: int
CODE_TEXT: int
SUPERSCRIPT: int
SUBSCRIPT: int
STRUCK_TEXT: int
FIRST_LINK: int

# A font with glyphs that have no known meaning: its id, flags, plain-text header if it is Type 1, and their codes.
UnmappedFont: TypeAlias = tuple[int, int, bytes, set[int]]

class Damaged(Exception): ...
class Locked(Exception): ...
class OverLimit(Exception): ...

class LabelKind(Enum):
    TEXT = 0
    HEADING = 1
    LIST_ITEM = 2
    FORMULA = 3
    FIGURE = 4
    HEADER = 5
    FOOTER = 6

def check_glyphs(count: float, /) -> None: ...
def check_shapes(count: float, /) -> None: ...
def check_form_depth(count: float, /) -> None: ...
def check_pixels(count: float, /) -> None: ...
def describe_font(name: str | bytes, descriptor_flags: int, /) -> tuple[int, int]: ...
def count_right_to_left(text: str, /) -> int: ...
def stretches(text: str, styles: str, /) -> list[tuple[str, int]]: ...  # each part in one style, with that style
def space_style(before: int, after: int, /) -> int: ...  # of a space between characters in these styles
def load_pdfium(library: os.PathLike[str], /) -> None: ...

class Content:
    def __init__(
        self,
        width: float,
        height: float,
        glyphs: NDArray[np.void],
        spans: NDArray[np.void],
        shapes: NDArray[np.void],
        /,
    ) -> None: ...
    @property
    def width(self) -> float: ...
    @property
    def height(self) -> float: ...
    @property
    def glyphs(self) -> NDArray[np.void]: ...  # a copy, as are spans and shapes
    @property
    def spans(self) -> NDArray[np.void]: ...
    @property
    def shapes(self) -> NDArray[np.void]: ...
    @property
    def is_empty(self) -> bool: ...
    @property
    def may_be_scan(self) -> bool: ...
    def add_ink(self, pixels: NDArray[np.uint8], /) -> None: ...
    @property
    def links(self) -> list[bytes]: ...
    def add_link(self, box: Sequence[float], address: str | bytes, quads: Sequence[Sequence[float]] = ...) -> None: ...
    def strike_out(self, boxes: Sequence[Sequence[float]], /) -> None: ...
    def rename(self, meanings: dict[tuple[int, int], tuple[str, bool]], /) -> None: ...
    def drop_unseen(self) -> bool: ...  # whether some of the glyphs that stay are in doubt
    def drop_blacked_out(self, pixels: NDArray[np.uint8], /) -> None: ...
    def typeset(self, text: str, box: Sequence[float], /) -> None: ...

class Bytes:
    @overload
    def __init__(self, memory: bytes, /) -> None: ...
    @overload
    def __init__(self, descriptor: int, start: int, size: int, /) -> None: ...
    def read(self, offset: int, count: int, /) -> bytes: ...
    @property
    def has_failed(self) -> bool: ...

# The fields of the structs in csrc/syntax/, in their order.
def find_landmarks(file: Bytes, /) -> tuple[list[int], list[int], list[int], list[int]]: ...
def count_operators(
    content: bytes, /
) -> tuple[int, int, int, list[tuple[str, str, int]], list[tuple[int, int, int]]]: ...

# The value, whether a stream follows, and where its data begins or the next token ends.
def parse_object(data: bytes, start: int, /) -> tuple[Any, bool, int]: ...
def count_values(data: bytes, /) -> int: ...  # as len(set(data))
def count_mapped_codes(to_unicode: bytes, /) -> int: ...
def decode_ascii85(data: bytes, most: int, /) -> bytes: ...
def decode_ascii_hex(data: bytes, most: int, /) -> bytes: ...
def decode_run_length(data: bytes, most: int, /) -> bytes: ...
def decode_lzw(data: bytes, most: int, early_change: bool, /) -> bytes: ...
def undo_png_predictor(data: bytes, row_bytes: int, pixel_bytes: int, /) -> bytes: ...

class PdfiumDocument:
    def __init__(self, file: Bytes, password: str, has_layers: bool, /) -> None: ...
    @property
    def page_count(self) -> int: ...
    @property
    def is_portfolio(self) -> bool: ...
    @property
    def form_type(self) -> int: ...
    def has_page(self, index: int, /) -> bool: ...
    def read(self, index: int, unit: float, /) -> tuple[Content, list[UnmappedFont]]: ...
    def render(self, index: int, unit: float, scale: float, box: Sequence[float] | None, /) -> NDArray[np.uint8]: ...
    def bookmarks(self) -> list[tuple[str, int, int]]: ...  # text, level, page
    def tagged_headings(self, index: int, unit: float, /) -> list[tuple[int, list[float]]]: ...  # level, box
    def extract(self, first: int, count: int, /) -> bytes: ...
    def close(self) -> None: ...

class Layout:
    def __init__(self, content: Content, /) -> None: ...
    @property
    def needs_ocr(self) -> bool: ...
    @property
    def inset(self) -> Layout | None: ...  # a sideways part of the page
    @property
    def turn(self) -> tuple[float, float, float, float, float, float]: ...  # from the displayed page to the graph's
    def inputs(self) -> dict[str, NDArray[Any]]: ...
    # All of them: their texts, their boxes as displayed, and the ids of their segments.
    def words(self) -> tuple[list[str], NDArray[np.float64], NDArray[np.int32]]: ...
    def geometry(self) -> NDArray[np.float32]: ...  # for each node: box, margin units across and down, glyphs
    def image_boxes(self) -> NDArray[np.float32]: ...  # for each node, in parts of the displayed page
    def decode(
        self,
        classes: NDArray[np.float32],
        links: NDArray[np.float32],
        margins: NDArray[np.float32],
        extents: NDArray[np.float32],
        kinds: Sequence[LabelKind],
        /,
    ) -> Draft: ...
    @property
    def has_margins(self) -> bool: ...  # false for an inset, which has no headers or footers
    # Groups that were made elsewhere. `owners` has each node's group or -1; boxes are in the graph's coordinates.
    def gather(
        self, owners: ArrayLike, boxes: ArrayLike, labels: ArrayLike, scores: ArrayLike, kinds: Sequence[LabelKind], /
    ) -> Draft: ...

class Draft:
    def __len__(self) -> int: ...
    def assess(self, *prediction: NDArray[np.float32]) -> None: ...  # the four arrays that `decode` takes
    def owners(self) -> NDArray[np.int32]: ...
    def shares(self) -> NDArray[np.float32]: ...  # each group's vote for each label, and for "in no region"
    def inputs(self) -> dict[str, NDArray[Any]]: ...
    def boxes(self) -> NDArray[np.float32]: ...  # on the displayed page
    def rescore(self, scores: NDArray[np.float32], /) -> None: ...
    def finish(self, inset: Draft | None = None) -> dict[str, dict[str, Any]]: ...  # the columns of a `FoundPage`
