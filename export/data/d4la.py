"""Read one split of D4LA (Da et al. 2023) as published, with its own 27 classes.

IN is json/train.json or json/test.json. train_images or test_images must lie beside json. If VGT_D4LA_grid_pkl does
too, the pages get its words.
"""

import pickle
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from edgelayout import PdfError, _core
from edgelayout.pdf import open_parser
from edgelayout.pdf.source import read_source
from export.data.boxes import Box
from export.data.coco import in_points, labelled_page, read_images
from export.data.command import run
from export.data.pageset import LabelledPage

GRID_FOLDER = "VGT_D4LA_grid_pkl"


class _Record:
    """Takes the place of what a pickle would build, and only notes the arguments."""

    state: Any = None

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    def __setstate__(self, state: Any) -> None:
        self.state = state


class _Dtype(_Record):
    def build(self) -> np.dtype[Any]:
        dtype = np.dtype(str(self.arguments[0])).newbyteorder(self.state[1])
        if dtype.kind not in "iufU":
            raise pickle.UnpicklingError(f"it holds an array of {dtype}")
        return dtype


class _Array(_Record):
    def build(self) -> Any:
        _, shape, dtype, is_fortran, data = self.state
        return np.frombuffer(data, dtype.build()).reshape(shape, order="F" if is_fortran else "C").tolist()


class _Buffer(_Record):
    def build(self) -> Any:
        data, dtype, shape, order = self.arguments
        return np.frombuffer(data, dtype.build()).reshape(shape, order=order).tolist()


class _Scalar(_Record):
    def build(self) -> Any:
        dtype, data = self.arguments
        return np.frombuffer(data, dtype.build()).item()


class _GridUnpickler(pickle.Unpickler):
    """A pickle can call any function that it names. Here NumPy's names get stand-ins, and all others are refused."""

    def find_class(self, module: str, name: str) -> Any:
        known = {"dtype": _Dtype, "ndarray": _Array, "_reconstruct": _Array, "_frombuffer": _Buffer, "scalar": _Scalar}
        if module.partition(".")[0] != "numpy" or name not in known:
            raise pickle.UnpicklingError(f"it would call {module}.{name}")
        return known[name]


def _plain(value: Any) -> Any:
    if isinstance(value, _Array | _Buffer | _Scalar):
        return value.build()
    return [*map(_plain, value)] if isinstance(value, list | tuple) else value


def read_grid(path: Path) -> list[tuple[str, list[float]]]:
    """Each word's text, with its x, y, width and height in pixels."""
    try:
        with path.open("rb") as file:
            grid = _GridUnpickler(file).load()
        words = zip(_plain(grid["texts"]), _plain(grid["bbox_texts_list"]), strict=True)
        return [(str(text), [float(x), float(y), float(w), float(h)]) for text, (x, y, w, h) in words]
    except (pickle.UnpicklingError, EOFError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise ValueError(f"{path} is not a word grid: {error}") from error


def _page_box(image: Path) -> Box:
    """In points, as the SDK has the image."""
    try:
        content = open_parser(read_source(image), None).read(0)
    except (PdfError, _core.Damaged, _core.OverLimit) as error:
        raise ValueError(f"{image} cannot be read as an image") from error
    return Box(0, 0, content.width, content.height)


def convert(annotations: Path) -> Iterator[LabelledPage]:
    root = annotations.parent.parent
    for record, found in read_images(annotations):
        image = root / f"{annotations.stem}_images" / Path(record["file_name"]).name
        box = _page_box(image)
        page = labelled_page(image, box, record, found)
        page["category"] = image.stem.rpartition("_")[0]  # an image is named TYPE_NUMBER.png
        if (grid := root / GRID_FOLDER / f"{image.stem}.pkl").is_file():
            words = [(text, in_points(bbox, record, box)) for text, bbox in read_grid(grid)]
            page["words"] = [word.with_role(text, None) for text, word in words if text.strip() and word.area > 0]
        yield page


if __name__ == "__main__":
    run(convert, __doc__)
