"""What the network should answer for each node and edge of a labelled page."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edgelayout import _core
from edgelayout.boxes import Boxes, areas, grown, intersections, ious, turned
from edgelayout.models.base import LABEL_KINDS
from edgelayout.models.glam import network_inputs
from export.models.glam.examples import Example

Sample = dict[str, NDArray[Any]]

# The ruling of a table and the axes of a chart often lie a little outside the labelled box, in points.
FIGURE_REACH = 6
# A node lies on a side of its region if no other reaches further by more than this, in margin units.
SIDE_REACH = 0.15
# A larger margin means that the parser missed something, such as a drawing in a scan.
MAX_MARGIN = 4
# Annotators and aligners miss some text, so text outside every region is weak evidence.
STRAY_TEXT_WEIGHT = 0.2
STRAY_SHAPE_WEIGHT = 0.5


def assign(nodes: Boxes, is_text: NDArray[np.bool_], regions: Boxes, is_figure: NDArray[np.bool_]) -> NDArray[np.intp]:
    """The region of each node, or -1."""
    if not len(regions):
        return np.full(len(nodes), -1)
    padded = grown(nodes, 0.5)
    size = areas(padded)[:, None]
    share = intersections(padded, regions) / size
    near = intersections(padded, np.where(is_figure[:, None], grown(regions, FIGURE_REACH), grown(regions, 2))) / size
    overlap = ious(padded, regions)
    # A shape behind a paragraph is its backdrop, but one that is about the same box as a figure is the figure.
    shape_fits = np.where(is_figure, (near > 0.8) | (overlap > 0.5), (near > 0.95) & (overlap < 0.4))
    fits = np.where(is_text[:, None], share > 0.35, shape_fits)
    rank = np.where(fits, np.minimum(share, 0.8) + 0.1 * overlap, -1)
    return np.where(fits.any(axis=1), rank.argmax(axis=1), -1)


def _allowed_labels(
    example: Example, labels: Sequence[str], region: NDArray[np.intp], is_text: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """For each node, the labels that the page does not rule out. The last stands for "in no region"."""
    page, stray = example.page, region < 0
    classes = np.array([*(labels.index(label) for label in example.labels), len(labels)])
    by_region = np.eye(len(labels) + 1, dtype=bool)[classes]
    for row, others in zip(by_region, example.alternatives, strict=False):
        if others:
            row[:-1] |= [label in others for label in labels]
    allowed: NDArray[np.bool_] = by_region[region]
    if page.get("partial"):
        allowed[stray] = True
    elif "only" in page:
        allowed[stray] = np.arange(len(labels) + 1) != labels.index(page["only"])
    elif page.get("textless_pictures_labelled") is False and "picture" in labels:
        allowed[stray & ~is_text, labels.index("picture")] = True
    return allowed


def make_sample(example: Example, labels: Sequence[str]) -> Sample:
    layout = _core.Layout(example.content)
    inputs, geometry = network_inputs(layout, example.image), layout.geometry()
    nodes, units, is_text = geometry[:, :4], np.tile(geometry[:, 4:6], 2), geometry[:, 6] > 0
    regions = turned(example.boxes, layout.turn)
    is_figure = np.array(
        [LABEL_KINDS.get(label) in (_core.LabelKind.FIGURE, _core.LabelKind.FORMULA) for label in example.labels], bool
    )
    region = assign(nodes, is_text, regions, is_figure)
    inside = region >= 0

    # Every region counts alike in the scores, so a table's hundred cells must not drown a heading's one line.
    members = np.bincount(region + 1)[region + 1]
    weight = np.where(inside, 1, np.where(is_text, STRAY_TEXT_WEIGHT, STRAY_SHAPE_WEIGHT)) / np.sqrt(members)

    other = inputs["neighbours"]
    known = (inputs["edges"][:, :, 0] > 0) & (inside[:, None] | inside[other])
    if example.page.get("partial"):
        known &= (inside[:, None] & inside[other]) | (is_text[:, None] & is_text[other])

    outwards = np.array([-1, -1, 1, 1], np.float32)
    sides = nodes * outwards
    furthest = np.full((len(regions) + 1, 4), -np.inf, np.float32)
    np.maximum.at(furthest, region, sides)
    margins = (np.vstack([regions, np.zeros(4, np.float32)])[region] * outwards - sides) / units
    on_side = inside[:, None] & (furthest[region] - sides < SIDE_REACH * units) & (np.abs(margins) < MAX_MARGIN)
    on_each_side = np.zeros_like(furthest)
    np.add.at(on_each_side, region, on_side)

    targets = {
        "weight": weight,
        "link": region[:, None] == region[other],
        "link_weight": known * np.maximum(weight[:, None], weight[other]),
        "margins": margins,
        "margin_weight": on_side / np.maximum(on_each_side[region], 1),
        "inside": inside,
    }
    allowed = _allowed_labels(example, labels, region, is_text)
    return inputs | {"allowed": allowed} | {name: array.astype(np.float32) for name, array in targets.items()}
