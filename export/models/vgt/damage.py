"""What printing and scanning do to a page. It is done at a scanner's resolution, before the page is made small."""

import io

import numpy as np
from PIL import Image, ImageFilter

SCAN_PIXELS = 1100, 1900  # along the longer side: 100 to 170 dpi
SPECKS = 0.002  # the largest part of the pixels that dust darkens


def damage(image: Image.Image, rng: np.random.Generator) -> Image.Image:
    """Blur, tinted paper, noise, thresholding, dark edges and JPEG, each by chance. Skew is added during training."""
    if rng.random() < 0.6:
        image = image.filter(ImageFilter.BoxBlur(rng.uniform(0.1, 0.7)))
    pixels = np.array(image, np.float32)
    rows, columns = pixels.shape
    if rng.random() < 0.6:
        noise = rng.standard_normal((rows // 4 + 1, columns), np.float32) * np.float32(rng.uniform(2, 16))
        pixels += np.tile(noise, (4, 1))[:rows]
    if rng.random() < 0.5:
        pixels = np.float32(255) * (pixels > rng.uniform(150, 215))
    else:
        paper = np.linspace(rng.uniform(0.75, 1.05), rng.uniform(0.75, 1.05), columns, dtype=np.float32)
        pixels = (pixels * np.float32(0.8) + np.float32(rng.uniform(0, 50))) * paper
    if rng.random() < 0.4:
        pixels.flat[rng.integers(pixels.size, size=int(SPECKS * rng.random() ** 2 * pixels.size))] = 0
    for _ in range(rng.integers(1, 3) if rng.random() < 0.2 else 0):
        # The scanner's lid beside the sheet, or the shadow of a book's spine.
        edge = np.rot90(pixels, int(rng.integers(4)))[: rng.integers(2, columns // 35)]
        edge *= np.linspace(rng.uniform(0, 0.4), rng.uniform(0, 1), len(edge), dtype=np.float32)[:, None]
    image = Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
    if rng.random() < 0.5:
        image.save(file := io.BytesIO(), "JPEG", quality=int(rng.integers(15, 80)))
        image = Image.open(file)
    return image
