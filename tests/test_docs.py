"""The docs agree with the committed figures, and with each other."""

import re
import runpy
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parents[1] / "scripts"
SCRIPT = runpy.run_path(str(SCRIPTS / "fill_tables.py"))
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


def test_a_runs_times_are_those_of_its_finished_jobs(tmp_path):
    spans = {
        "train/pol/cnn/seed1": ("10:00", "10:10 done"),
        "train/pol/cnn/seed2": ("10:02", "10:05 done"),
        "features/pol/graphs.tokens": ("10:08", "10:12 done"),
        "table1": ("11:00", "11:01 done"),
        "page": ("11:01", "11:30 Error: killed"),
    }
    for name, (start, end) in spans.items():
        (log := tmp_path / f"{name}.log").parent.mkdir(parents=True, exist_ok=True)
        lines = (f"2027-01-04 {line[:5]}:00,000{line[5:]}\n" for line in (start, end))
        log.write_text("".join(lines))
    script = runpy.run_path(str(SCRIPTS / "record_run.py"))
    jobs = script["jobs_in"](tmp_path)
    minutes = script["minutes_by_work"](jobs)["minutes"].to_dict()
    assert minutes == {"train cnn": 13, "features graphs": 4, "table1": 1}


def test_a_resumed_jobs_time_counts_its_earlier_work(tmp_path):
    (tmp_path / "starter.log").write_text(
        "2027-01-04 10:00:00,000 starter for data/starter\n"
        "2027-01-04 10:00:09,000 resuming epoch 2 after 40 steps, 1200 seconds in\n"
        "2027-01-04 10:10:00,000 done\n"
    )
    script = runpy.run_path(str(SCRIPTS / "record_run.py"))
    jobs = script["jobs_in"](tmp_path)
    assert script["minutes_by_work"](jobs)["minutes"].to_dict() == {"starter": 30}
