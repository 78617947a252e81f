"""Page sets for the training tests."""

from pdfs import Maker

from export.data.pageset import write_pages


def write_page_set(folder, pages, key="regions"):
    """Each page is a content stream with its labels, and a document of its own."""
    maker, truth = Maker(), []
    for index, (content, labels) in enumerate(pages):
        maker.page(content)
        place = {"id": str(index), "document": str(index), "pdf": "pages.pdf", "page": index}
        truth.append(place | {"width": 612, "height": 792, key: labels})
    (folder / "pages.pdf").write_bytes(maker.save())
    write_pages(folder, truth)
    return folder
