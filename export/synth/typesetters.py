"""The two programs that turn a document into a PDF."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import typst

from .blocks import Document
from .html_source import html_source
from .typst_source import typst_source

CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--font-render-hinting=none",
]


@dataclass(frozen=True)
class Typesetter:
    name: str
    families: frozenset[str]
    has_floats: bool
    typeset: Callable[[Document], bytes]


def find_fonts(folders: Sequence[Path]) -> typst.Fonts:
    return typst.Fonts(include_system_fonts=False, font_paths=list(folders))


def typst_typesetter(fonts: typst.Fonts) -> Typesetter:
    compiler = typst.Compiler(font_paths=fonts)

    def typeset(document: Document) -> bytes:
        pdf = compiler.compile(input=typst_source(document).encode(), format="pdf", pdf_tags=False)
        assert isinstance(pdf, bytes)
        return pdf

    return Typesetter("typst", frozenset(fonts.families()), has_floats=True, typeset=typeset)


@contextmanager
def chromium_typesetter(program: str, fonts: typst.Fonts) -> Iterator[Typesetter]:
    """One browser for the whole run. It finds fonts by name, so they must be installed on the system."""
    from playwright.sync_api import sync_playwright  # not needed for a run with Typst alone

    # Chromium turns CFF outlines into Type 3 fonts, which lose the names that tell bold from regular.
    families = frozenset(font.family for font in fonts.fonts() if (font.path or "").endswith((".ttf", ".ttc")))
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS, chromium_sandbox=not is_root)
        tab = browser.new_page()
        tab.route("**/*", lambda route: route.abort())  # a document holds all that it needs

        def typeset(document: Document) -> bytes:
            tab.set_content(html_source(document))
            pages = f"1-{len(document.placed)}"
            return bytes(tab.pdf(prefer_css_page_size=True, print_background=True, page_ranges=pages))

        yield Typesetter("chromium", families, has_floats=False, typeset=typeset)
