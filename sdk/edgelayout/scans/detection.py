"""Where the lines of text are, by the network of Liao et al.'s differentiable binarisation (DB).

The network marks the core of each line. Each connected mark, grown again, is one line.
"""

import math

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from edgelayout.geometry import Strip, direction, skew_of
from edgelayout.runtime import Forward, Inputs, Outputs
from edgelayout.runtime.sizes import fixed_size
from edgelayout.scans.pieces import weighted_median
from edgelayout.scans.pixels import scaled

# The network halves its input five times.
STRIDE = 32
# A sheet at about 100 dpi. Time grows with the area, and larger print is found no better at more.
FIRST_PIXELS, MOST_PIXELS = 1.0e6, 5e6
MOST_ENLARGEMENT = 1.5
# Lines that are thinner than this run together, so the search is repeated at a scale that gives them the second height.
LEAST_LINE_PIXELS, GOOD_LINE_PIXELS = 9.5, 14
# A row or a column that spans no more of the 255 levels than this is blank. So many are kept on each side of the ink.
BLANK_CONTRAST, BLANK_RIM = 16, 20
# These three are RapidOCR's settings for the network.
CORE_CHANCE, LINE_CHANCE, UNCLIP_RATIO = 0.3, 0.5, 1.6
LEAST_CORE_PIXELS = 2
# The axis of a shorter mark says more about the shapes of its letters than about its direction.
LEAST_ELONGATION = 3
# A line that leaves the direction of the page by less than this part of its core's height goes with the page.
MOST_DRIFT = 0.5

Indices = NDArray[np.intp]
Scanlines = tuple[Indices, Indices, Indices]  # of set pixels: the row, first column and end of each


def as_input(image: Image.Image | NDArray[np.uint8]) -> dict[str, NDArray[np.float32]]:
    """All of PaddleOCR's networks take planes of blue, green and red, from -1 to 1."""
    planes = np.asarray(image).transpose(2, 0, 1)[None, ::-1].astype(np.float32, order="C")
    planes *= 2 / 255
    planes -= 1
    return {"x": planes}


def detector_at_fixed_sizes(network: Forward) -> Forward:
    """The image is filled up with white, to its right and below."""

    def forward(inputs: Inputs) -> Outputs:
        filling = [(0, fixed_size(side, least_step=4 * STRIDE) - side) for side in inputs["x"].shape[2:]]
        return network({"x": np.pad(inputs["x"], [(0, 0), (0, 0), *filling], constant_values=1)})

    return forward


def find_strips(network: Forward, image: Image.Image) -> list[Strip]:
    """Their angles are within 45 degrees of level, so that an upright line is a short and high strip."""
    area = image.width * image.height
    scale = min(math.sqrt(FIRST_PIXELS / area), MOST_ENLARGEMENT)
    strips = _find_at(network, image, scale)
    thicknesses = [scale * min(strip.length, strip.height) for strip in strips]
    if strips and (thin := float(np.quantile(thicknesses, 0.25))) < LEAST_LINE_PIXELS:
        larger = min(scale * GOOD_LINE_PIXELS / thin, math.sqrt(MOST_PIXELS / area), MOST_ENLARGEMENT)
        if larger > 1.1 * scale:
            return _find_at(network, image, larger)
    return strips


def _find_at(network: Forward, image: Image.Image, scale: float) -> list[Strip]:
    cores = _cores(_chances(network, scaled(image, scale)))
    axes = [_principal_axis(core) for core in cores]
    skew = _common_axis([_enclose(core, axis) for axis, core in zip(axes, cores, strict=True) if axis is not None])
    strips = []
    for axis, core in zip(axes, cores, strict=True):
        strip = _enclose(core, skew if axis is None else axis)
        short_side, long_side = sorted((strip.length, strip.height))
        if 0 < long_side * math.radians(abs(strip.angle - skew)) < MOST_DRIFT * short_side:
            strip = _enclose(core, skew)
        centre, length, height, angle = strip
        if short_side >= LEAST_CORE_PIXELS:
            growth = UNCLIP_RATIO * length * height / (length + height)
            strips.append(Strip(centre / scale, (length + growth) / scale, (height + growth) / scale, angle))
    return strips


def _chances(network: Forward, image: Image.Image) -> NDArray[np.float32]:
    """Of each pixel, that it is in a core. The network is not shown margins and other blank bands."""
    grey = np.asarray(image.convert("L"))
    shown = np.ix_(_near_ink(np.ptp(grey, axis=1)), _near_ink(np.ptp(grey, axis=0)))
    chances, pixels = np.zeros(grey.shape, np.float32), np.asarray(image).take(shown[0].ravel(), 0)
    if (pixels := pixels.take(shown[1].ravel(), 1)).size:
        rows, columns, _ = pixels.shape
        padded = np.pad(pixels, [(0, -rows % STRIDE), (0, -columns % STRIDE), (0, 0)], constant_values=255)
        chances[shown] = network(as_input(padded))[0][0, 0, :rows, :columns]
    return chances


def _near_ink(contrasts: NDArray[np.uint8]) -> Indices:
    inked = np.convolve(contrasts > BLANK_CONTRAST, np.ones(2 * BLANK_RIM + 1))[BLANK_RIM:-BLANK_RIM]
    return np.flatnonzero(inked)


def _cores(chances: NDArray[np.float32]) -> list[Scanlines]:
    edge_rows, edges = np.nonzero(np.diff(chances > CORE_CHANCE, axis=1, prepend=False, append=False))
    rows, begins, ends = edge_rows[::2], edges[::2], edges[1::2]
    sums = np.pad(chances.cumsum(axis=1), ((0, 0), (1, 0)))
    surplus = sums[rows, ends] - sums[rows, begins] - LINE_CHANCE * (ends - begins)
    return [(rows[runs], begins[runs], ends[runs]) for runs in _connect(rows, begins, ends) if surplus[runs].sum() > 0]


def _connect(rows: Indices, begins: Indices, ends: Indices) -> list[list[int]]:
    """Groups the runs that touch. OpenCV would do so too, but on a pool of threads that belongs to the whole host."""
    pitch = ends.max(initial=0) + 1
    firsts = np.searchsorted(rows * pitch + ends, (rows - 1) * pitch + begins, "right").tolist()
    lasts = np.searchsorted(rows * pitch + begins, (rows - 1) * pitch + ends).tolist()
    groups: list[list[int]] = []
    for run, above in enumerate(map(range, firsts, lasts)):
        groups.append([run])
        for other in above:
            small, large = sorted((groups[run], groups[other]), key=len)
            if small is not large:
                large += small
                for member in small:
                    groups[member] = large
    return [group for run, group in enumerate(groups) if group[0] == run]


def _principal_axis(core: Scanlines) -> float | None:
    """In degrees from the nearest quarter turn. None for a mark that is too short to have one."""
    rows, begins, ends = core
    weights, centres = ends - begins, np.array([(begins + ends) / 2, rows])
    offsets = centres - (centres @ weights / weights.sum())[:, None]
    (xx, xy), (_, yy) = offsets * weights @ offsets.T
    xx, yy = xx + (weights**3).sum() / 12, yy + weights.sum() / 12
    spread = math.hypot(xx - yy, 2 * xy)
    is_long = xx + yy + spread > LEAST_ELONGATION**2 * (xx + yy - spread)
    return skew_of(math.degrees(math.atan2(2 * xy, xx - yy)) / 2) if is_long else None


def _common_axis(cores: list[Strip]) -> float:
    """Level, unless the lines are long enough and many enough to tell otherwise."""
    precisions = [max(core.length / core.height, core.height / core.length) ** 2 for core in cores]
    skew = weighted_median([core.angle for core in cores], precisions)
    return skew if math.radians(abs(skew)) * math.sqrt(sum(precisions)) > MOST_DRIFT else 0.0


def _enclose(core: Scanlines, angle: float) -> Strip:
    rows, begins, ends = core
    points = (np.concatenate([begins + 0.5, ends - 0.5]) + 1j * np.tile(rows + 0.5, 2)) * direction(-angle)
    level = Strip.within([points.real.min(), points.imag.min(), points.real.max(), points.imag.max()])
    return Strip(level.centre * direction(angle), float(level.length) + 1, float(level.height) + 1, angle)
