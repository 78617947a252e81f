"""The few facts that PDFium has no call for, read from the bytes of a file."""

import re

from edgelayout.pdf.data import Data

# The end mark lies within the last 2 kB, before any padding with zeros.
END_REACH, PADDING_REACH = 2048, 1 << 20


def is_cut_short(data: Data) -> bool:
    end = data.read(max(0, data.size - PADDING_REACH), PADDING_REACH).rstrip(b"\0")[-END_REACH:]
    return data.size > 0 and b"%%EOF" not in end


def missing_trailer(data: bytes) -> bytes | None:
    """A trailer for a file that has lost its own but none of its objects. Any greater loss would lose text unseen."""
    objects = list(re.finditer(rb"(?<!\d)(\d{1,9}) 0 obj", data))
    catalog = re.search(rb"/Type\s*/Catalog", data)
    is_whole = set(re.findall(rb"(?<!\d)(\d{1,9}) 0 R", data)) <= {found[1] for found in objects}
    is_encrypted = re.search(rb"/Filter\s*/Standard", data)
    if not (catalog and objects and is_whole) or is_encrypted or data.rfind(b"endobj") < objects[-1].end():
        return None
    root = max((found for found in objects if found.start() < catalog.start()), key=re.Match.start, default=None)
    return root and b"\ntrailer\n<< /Root %s 0 R >>\n%%%%EOF\n" % root[1]


# The rest reads a single page as PDFium writes it: decrypted, and with no object streams.


def find_object(page: bytes, number: bytes) -> int:
    """Where the body of an object begins, or the end of the file."""
    found = re.search(rb"[\r\n]" + number + rb" 0 obj", page)
    return found.end() if found else len(page)
