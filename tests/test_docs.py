import re
from pathlib import Path

import pytest
import typer.main

from benchmarks.__main__ import topics
from benchmarks.interfaces import documented_queries
from kettleon.cli.main import build_app
from kettleon.evaluation.simulator import Collapse, Scenario, simulate
from kettleon.home.clock import DAY, MINUTE
from kettleon.home.config import Home
from kettleon.home.events import Event, State
from kettleon.rules import detectors
from support.cli import options_of
from support.pipeline import replay_into, rows, run

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = typer.main.get_command(build_app()).commands


def invocations(page):
    """The words after `kettleon` wherever a page shows the command being run."""
    text = page.read_text().replace("\\\n", " ")
    return [
        words.split() for words in re.findall(r"(?:^|`|\$ |sudo |bin/)kettleon ([a-z][^`\n#|]*)", text, re.MULTILINE)
    ]


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    simulation = simulate(Scenario(days=4, collapses=[Collapse(day=3, hour=9)]))
    return replay_into(tmp_path_factory.mktemp("docs") / "home.db", simulation.home, simulation.events, simulation.end)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_option_and_benchmark_shown_exists(page):
    for name, *words in invocations(page):
        assert name in COMMANDS
        assert {word.split("=")[0] for word in words if word.startswith("--")} <= options_of(COMMANDS[name])
    assert set(re.findall(r"python -m benchmarks ([a-z_]+)", page.read_text())) <= {*topics(), "all"}


def test_every_command_is_documented():
    assert {words[0] for page in PAGES for words in invocations(page)} >= set(COMMANDS)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists(), target


def test_the_readme_lists_every_page():
    assert all(f"(docs/{page.name})" in PAGES[0].read_text() for page in PAGES[1:])


@pytest.mark.parametrize("title", documented_queries())
def test_each_example_query_gives_an_answer_in_plain_sqlite(database, title):
    assert rows(database, documented_queries()[title])


def test_the_views_have_the_columns_that_the_manual_lists(database):
    listed = dict(re.findall(r"^\| `(\w+)` \| ([^|]+) \|", (ROOT / "docs" / "sql.md").read_text(), re.MULTILINE))
    assert set(listed) == {name for (name,) in rows(database, "SELECT name FROM sqlite_master WHERE type = 'view'")}
    for view, columns in listed.items():
        expected = set(re.findall(r"\w+", columns))
        if "started_at" in expected:
            expected |= {"local_start", "local_end", "local_date", "minutes"}
        assert {name for (name,) in rows(database, "SELECT name FROM pragma_table_info(?)", view)} == expected


def test_the_example_detector_raises_and_resolves_its_alert(monkeypatch):
    example = {}
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs" / "contributing.md").read_text(), re.DOTALL)[1], example)
    monkeypatch.setattr(detectors, "build", lambda home: [example["CupboardOpen"](home, "cupboard")])
    events = [Event(DAY + 10, "cupboard", State.ON), Event(DAY + 25 * MINUTE, "cupboard", State.OFF)]
    outcome = run(Home(sensors={"cupboard": {"kind": "door"}}), events)
    assert [(type(change).__name__, change.time - DAY) for change in outcome.alerts] == [
        ("Alert", 20 * MINUTE),
        ("Resolution", 26 * MINUTE),
    ]


@pytest.mark.parametrize(
    "title", [title for title, query in documented_queries().items() if "FROM activities" in query]
)
def test_no_example_query_reads_every_activity(database, title):
    steps = [step for *_, step in rows(database, f"EXPLAIN QUERY PLAN {documented_queries()[title]}")]
    assert any(step.startswith("SEARCH e USING PRIMARY KEY (started_at>") for step in steps)
    assert "SCAN e" not in steps
