"""Regions from the tags that authors gave their PDFs. IN is a folder, searched with its subfolders.

Files that are untagged, encrypted or broken are passed over. Of each file, only the first --most-pages are read.
"""

from export.data.command import run
from export.data.tags.pages import MOST_PAGES, convert

if __name__ == "__main__":
    run(convert, __doc__, most_pages=MOST_PAGES)
