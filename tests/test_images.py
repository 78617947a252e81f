"""PNG, JPEG and TIFF files in place of a PDF."""

import io
import struct
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image
from scanning import saved

import edgelayout

ORIENTATION, SUBFILE_TYPE = 274, 254


def marked(size=(200, 100)):
    """White, with a black top left corner."""
    picture = Image.new("L", size, "white")
    picture.paste(0, (0, 0, 40, 20))
    return picture


def rendered(data, index=0, dpi=144, bbox=None):
    with edgelayout.open(data, ocr=False) as pdf:
        return pdf.render(index, dpi, bbox)


def shows(pixels, picture):
    expected = np.asarray(picture.convert("RGB"), int)
    return pixels.shape == expected.shape and np.abs(pixels - expected).mean() < 2


def size_of(data):
    page = edgelayout.analyze(data, ocr=False).pages[0]
    return page.width, page.height


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF"])
def test_an_image_opens_as_a_path_as_bytes_and_as_a_stream(kind, tmp_path, backend):
    (path := tmp_path / "named.pdf").write_bytes(data := saved(marked(), kind))
    for source in (path, data, io.BytesIO(data)):
        (page,) = edgelayout.analyze(source, ocr=False, backend=backend).pages
        assert (page.width, page.height, page.needs_ocr) == (100, 50, True)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF"])
def test_without_a_resolution_a_pixel_is_a_point(kind):
    marked().save(file := io.BytesIO(), kind)
    assert size_of(file) == size_of(saved(marked(), kind, dpi=(1, 1))) == (200, 100)


def test_the_oblong_pixels_of_a_fax_are_drawn_square():
    data = saved(marked((204, 98)).convert("1"), "TIFF", dpi=(204, 98), compression="group4")
    assert size_of(data) == (72, 72)
    assert rendered(data, dpi=100).shape == (100, 100, 3)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF"])
@pytest.mark.parametrize(
    ("orientation", "corner"),
    [(1, (0, 0)), (2, (0, -1)), (3, (-1, -1)), (4, (-1, 0)), (5, (0, 0)), (6, (0, -1)), (7, (-1, -1)), (8, (-1, 0))],
)
def test_an_image_is_turned_as_its_exif_says(kind, orientation, corner):
    (exif := Image.Exif())[ORIENTATION] = orientation
    pixels = rendered(saved(marked(), kind, exif=exif))
    assert pixels.shape == ((100, 200, 3) if orientation < 5 else (200, 100, 3))
    assert pixels[corner].max() < 30


def with_alpha(mode):
    """Black all over, and opaque only in the corner."""
    picture = Image.new(mode, marked().size)
    picture.putalpha(marked().point(lambda level: 255 - level))
    return picture


@pytest.mark.parametrize(
    "data",
    [
        saved(with_alpha("RGBA")),
        saved(with_alpha("LA"), "TIFF"),
        saved(with_alpha("RGBA").quantize(2)),
        saved(marked().convert("P")),
        saved(marked().convert("1"), "TIFF", compression="group3"),
        saved(Image.fromarray(np.asarray(marked(), np.uint16) * 250 + 200)),
        saved(Image.fromarray(np.asarray(marked(), np.uint16) * 16), "TIFF"),
        saved(Image.fromarray(np.asarray(marked(), np.float32) / 255), "TIFF"),
        saved(marked().convert("CMYK"), "JPEG"),
        saved(marked().convert("CMYK"), "TIFF", compression="tiff_lzw"),
        saved(marked(), "TIFF", big_tiff=True),
    ],
    ids="rgba grey-alpha palette-alpha palette fax 16-bit 12-bit float cmyk-jpeg cmyk-tiff big-tiff".split(),
)
def test_every_kind_of_pixel_becomes_ink_on_white_paper(data):
    assert shows(rendered(data), marked())


def test_each_image_of_a_tiff_is_a_page_whichever_thread_asks():
    pictures = [marked((100 + 20 * number, 100)) for number in range(4)]
    with edgelayout.open(saved(pictures[0], "TIFF", save_all=True, append_images=pictures[1:]), ocr=False) as pdf:
        assert [page.width for page in pdf] == [50, 60, 70, 80]
        with ThreadPoolExecutor(4) as pool:
            assert all(pool.map(lambda number: shows(pdf.render(number % 4, 144), pictures[number % 4]), range(24)))
    with pytest.raises(ValueError, match="closed"):
        pdf.render(0)


def test_a_thumbnail_in_a_tiff_is_no_page():
    thumbnail = marked((50, 25))
    thumbnail.encoderinfo = {"tiffinfo": {SUBFILE_TYPE: 1}}
    assert len(edgelayout.open(saved(marked(), "TIFF", save_all=True, append_images=[thumbnail, marked()]))) == 2


def test_a_part_of_an_image_is_drawn_with_white_beyond_its_edges():
    expected = Image.new("L", (80, 60), "white")
    expected.paste(0, (20, 20, 60, 40))
    assert shows(rendered(saved(marked()), bbox=(-10, -10, 30, 20)), expected)
    assert rendered(saved(marked()), bbox=(500, 500, 510, 510)).min() == 255
    with pytest.raises(edgelayout.LimitError, match="pixels"):
        rendered(saved(marked()), dpi=1e6)


def test_a_blank_image_needs_no_ocr():
    page = edgelayout.analyze(saved(Image.new("RGB", (80, 80), "white"))).pages[0]
    assert (page.needs_ocr, page.regions, page.notice) == (False, (), None)


def test_a_picture_is_exported_and_previewed_from_an_image_file(tmp_path):
    (path := tmp_path / "photo.png").write_bytes(saved(marked()))
    picture = edgelayout.Region(edgelayout.Label.PICTURE, edgelayout.Box(2, 2, 18, 8), 1.0, "")
    page = edgelayout.analyze(path, ocr=False).pages[0]
    document = edgelayout.Document((edgelayout.Page(0, 100, 50, (picture,), origin=page.origin),))
    assert "](out/page-1-" in document.to_markdown(tmp_path / "out", base=tmp_path)
    assert shows(np.asarray(Image.open(next((tmp_path / "out").iterdir()))), Image.new("L", (40, 20)))
    assert "data:image/png" in page._repr_svg_()


def test_the_picture_of_a_sideways_scan_is_exported_upright(tmp_path):
    picture = edgelayout.Region(edgelayout.Label.PICTURE, edgelayout.Box(2, 2, 48, 98), 1.0, "")
    document = edgelayout.Document((edgelayout.Page(0, 50, 100, (picture,), True, angle=90),))
    with edgelayout.open(saved(marked().rotate(-90, expand=True))) as pdf:
        document.to_markdown(tmp_path, pdf=pdf)
    assert shows(np.asarray(Image.open(next(tmp_path.iterdir()))), marked())


def test_an_image_past_the_limit_is_refused_by_its_header():
    data = saved(marked())
    header = b"IHDR" + struct.pack(">II", 60_000, 60_000) + data[24:29]
    with pytest.raises(edgelayout.LimitError, match="80,000,000 pixels"):
        edgelayout.analyze(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF"])
@pytest.mark.parametrize("share", [0.002, 0.5])
def test_an_image_that_is_cut_short_is_damaged(kind, share):
    data = saved(Image.fromarray(np.random.default_rng(0).integers(0, 255, (100, 100), np.uint8)), kind)
    with pytest.raises(edgelayout.DamagedPdfError, match="image cannot be decoded"):
        edgelayout.analyze(data[: round(share * len(data))])


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("share", [0.5, 0.75])
def test_a_damaged_page_of_a_tiff_costs_no_other(share):
    data = saved(marked(), "TIFF", save_all=True, append_images=[marked()])
    first, second = edgelayout.analyze(data[: round(share * len(data))], ocr=False).pages
    assert (first.error, first.width) == (None, 100)
    assert "cannot be decoded" in second.error


def test_another_kind_of_image_is_told_which_kinds_are_read():
    with pytest.raises(edgelayout.NotPdfError, match="PNG, JPEG or TIFF"):
        edgelayout.analyze(saved(marked(), "GIF"))
