"""Give the words of journal articles their roles, by aligning the publisher's JATS XML to the PDF.

IN holds pdfs/NAME.pdf and xml/NAME.xml.gz for each article.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from lxml import etree

from export.data.command import run
from export.data.content import PageContent, Word, read_content
from export.data.floats import with_pictures
from export.data.jats import align_with_tables, articles
from export.data.jats_align import Owners
from export.data.jats_blocks import NOTE_MARK, Block, read_blocks
from export.data.jats_front import Roles, label_front
from export.data.lines import Line, box_of, column_pieces, join_words, letters
from export.data.pageset import LabelledPage
from export.data.publishers import publisher_of
from export.data.regions import Region
from export.data.running_lines import split_running_lines

# Share of the page's width. Sideways text this near an edge is a download notice, not a turned table.
SIDE_MARGIN = 0.06
# Share of the page's height below which a note of the body is a footnote.
FOOT_OF_PAGE = 0.7
# Words that a template prints before a part. As in DocBank, they are `paragraph`.
LEADS = {
    "abstract": re.compile(r"abstract|summary"),
    "caption": re.compile(r"(supplementary|appendix)?(fig(ure)?|table|scheme|chart|box)([a-z]?\d+|[ivx]+)"),
}
# A letter-spaced "A B S T R A C T" is eight words.
MAX_LEAD_WORDS = 8
# Other values of `abstract-type` name highlights, lay summaries and the like.
MAIN_ABSTRACT_TYPES = (None, "structured", "normal", "author", "main", "abstract")
# A note in the front matter is a footnote if it is about the authors. Funding and the like are `paragraph`.
AUTHOR_NOTE = re.compile(r"correspond|equal|e-?mail|@|(current|present) address|deceased", re.IGNORECASE)


def convert(folder: Path) -> Iterator[LabelledPage]:
    for pdf, xml in articles(folder):
        contents, publisher = read_content(pdf), publisher_of(xml)
        roles = find_roles(read_blocks(xml), contents)
        for number, content in enumerate(contents):
            if any(word in roles for word in content.words):
                words = [word.box.with_role(word.text, roles.get(word)) for word in content.words]
                yield content.box.page_of(pdf, number) | {"publisher": publisher, "words": words}


def find_roles(blocks: Sequence[Block], contents: Sequence[PageContent]) -> dict[Word, str]:
    """The role of each word that has a known one."""
    every_line = [line for page in contents for line in join_words(page.words)]
    running, lines = split_running_lines(contents, every_line)
    owners = align_with_tables(blocks, lines)
    role_of = {block: _role(block) for block in blocks}
    roles: Roles = {line: role_of[block] for line, block in owners.items()}
    for line in set(every_line).difference(lines):
        roles[line] = "header" if line.box.y0 < contents[line.page].box.height / 2 else "footer"
    for line, block in owners.items():
        in_body = block.is_note and not _is_in(block, "front")
        if in_body and line.box.y0 > FOOT_OF_PAGE * contents[line.page].box.height and _is_marked(block):
            roles[line] = "footnote"
    label_front(role_of, every_line, contents, roles)
    _fill_gaps(lines, roles)

    found = {word: role for line, role in roles.items() for word in line.words}
    first_lines = set({owners[line]: line for line in reversed(lines) if line in owners}.values())
    for line in lines:
        if line not in roles or line in first_lines or roles[line] == "abstract":
            found.update(dict.fromkeys(_lead(line, roles.get(line, "caption")), "paragraph"))
    pictures = _pictures(contents, running, lines, owners)
    for number, content in enumerate(contents):
        for word in content.words:
            side = min(word.box.x1, content.box.width - word.box.x0)
            if any(picture.page == number and picture.box.holds_centre_of(word.box) for picture in pictures):
                found.setdefault(word, "figure")
            elif not word.upright and side < SIDE_MARGIN * content.box.width:
                found[word] = "footer"
    return found


def _is_in(block: Block, *tags: str) -> bool:
    return any(element.tag in tags for element in block.path)


def _is_marked(note: Block) -> bool:
    return bool(NOTE_MARK.match(note.text)) or note.text[0].isdigit()


def _role(block: Block) -> str:
    inner = block.path[0]
    is_heading = block.label == "section-header"
    if _is_in(block, "contrib-group", "aff"):
        return _byline_role(inner)
    if block.label in ("title", "caption", "table"):
        return block.label
    if block.label == "formula":
        return "equation"
    if _is_in(block, "ref"):
        return "reference"
    if _is_in(block, "kwd-group"):
        return "keywords"
    for element in block.path:
        if element.tag in ("abstract", "trans-abstract") and _is_main_abstract(element):
            return "paragraph" if is_heading and LEADS["abstract"].fullmatch(block.letters) else "abstract"
    if block.label == "list-item" or _is_in(block, "list-item"):
        return "list"
    if _is_in(block, "front"):
        is_about_authors = inner.tag == "corresp" or (block.is_note and AUTHOR_NOTE.search(block.text))
        return "footnote" if is_about_authors else "paragraph"
    is_bibliography_heading = _is_in(block, "ref-list") or block.letters in ("references", "bibliography")
    return "section" if is_heading and not is_bibliography_heading else "paragraph"


def _is_main_abstract(abstract: etree._Element) -> bool:
    return abstract.get("abstract-type") in MAIN_ABSTRACT_TYPES or len(abstract.findall("../abstract")) == 1


def _byline_role(element: etree._Element) -> str:
    """Editors and reviewers are not authors, and their addresses are not the paper's affiliations."""
    if element.tag == "aff":
        people = element.xpath("ancestor::contrib | //contrib[xref/@rid = $id]", id=element.get("id", ""))
        people = people or element.xpath("parent::contrib-group/contrib")
    else:
        people = element.findall("contrib")
    if people and all(re.search("editor|reviewer", person.get("contrib-type", "")) for person in people):
        return "paragraph"
    return "affiliation" if element.tag == "aff" else "author"


def _lead(line: Line, role: str) -> list[Word]:
    for count in range(1, MAX_LEAD_WORDS + 1) if role in LEADS and not line.text[0].islower() else ():
        if LEADS[role].fullmatch(letters("".join(word.text for word in line.words[:count]))):
            return line.words[:count]
    return []


def _fill_gaps(lines: Sequence[Line], roles: Roles) -> None:
    """Unexplained lines inside a bibliography or a table, or beside a paragraph's or a list's, are part of it."""
    runs = [(role, list(run)) for role, run in groupby(lines, roles.get)]
    for (before, earlier), (role, gap), (after, later) in zip(runs, runs[1:], runs[2:], strict=False):
        if role is None and before and before == after and before != "section":
            chain = [earlier[-1], *gap, later[0]]
            is_unbroken = len(column_pieces(chain)) == 1 and (len(gap) == 1 or before != "paragraph")
            if is_unbroken or (before == "reference" and len(column_pieces(chain)) == 2):
                roles.update(dict.fromkeys(gap, before))


def _pictures(
    contents: Sequence[PageContent], running: list[Region], lines: Sequence[Line], owners: Owners
) -> list[Region]:
    lines_of = defaultdict(list)
    for line in lines:
        if line in owners:
            lines_of[owners[line]].append(line)
    regions, captions = list(running), []
    for block, own in lines_of.items():
        pieces = [Region(block.label, piece[0].page, box_of(piece)) for piece in column_pieces(own)]
        regions += pieces
        captions += pieces[: block.is_figure_caption]
    return [region for region in with_pictures(contents, regions, captions) if region.label == "picture"]


if __name__ == "__main__":
    run(convert, __doc__)
