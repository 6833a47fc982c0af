"""The docs agree with the committed figures, and with each other."""

import re
import runpy
from pathlib import Path

import pytest

SCRIPT = runpy.run_path(str(Path(__file__).parents[1] / "scripts" / "fill_tables.py"))
TEXTS = {page: page.read_text(encoding="utf-8") for page in SCRIPT["PAGES"]}
each_page = pytest.mark.parametrize("page", TEXTS, ids=lambda page: page.name)


@each_page
def test_its_tables_are_those_of_the_committed_figures(page):
    """If this fails, run scripts/fill_tables.py."""
    assert SCRIPT["filled"](TEXTS[page]) == TEXTS[page]


def test_every_table_is_on_one_page():
    shown = [block[1] for text in TEXTS.values() for block in SCRIPT["BLOCK"].findall(text)]
    assert sorted(shown) == sorted(SCRIPT["TABLES"])


@each_page
def test_its_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", TEXTS[page]):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
            assert anchor in slugs, f"{file}#{anchor}"
