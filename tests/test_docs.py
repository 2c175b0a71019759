import re
from pathlib import Path
from typing import get_args

import pytest
import typer.main
from pydantic import BaseModel

from benchmarks.__main__ import topics
from benchmarks.interfaces import documented_queries
from kettleon.adapters.config_file import load_config
from kettleon.cli.main import build_app
from kettleon.evaluation.simulator import Collapse, Scenario, simulate
from kettleon.home.clock import DAY, MINUTE
from kettleon.home.config import Config, Home
from kettleon.home.events import Event, State
from kettleon.rules import detectors
from kettleon.rules.alerts.rule_runner import RuleRunner
from support.cli import options_of
from support.pipeline import replay_into, rows, run

ROOT = Path(__file__).parent.parent
MANUAL = sorted((ROOT / "docs").glob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *MANUAL]
FOLDERS = {".ci", "container", "docs", "systemd", *(path.parent.name for path in ROOT.glob("*/*.py"))}
COMMANDS = typer.main.get_command(build_app()).commands


def invocations(page):
    """The words after `kettleon` wherever a page shows the command being run."""
    text = page.read_text().replace("\\\n", " ")
    return [
        words.split() for words in re.findall(r"(?:^|`|\$ |sudo |bin/)kettleon ([a-z][^`\n#|]*)", text, re.MULTILINE)
    ]


def anchors(page):
    headings = re.findall(r"^#+ (.+)", re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def keys_of(annotation):
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        for key, field in annotation.model_fields.items():
            yield key
            yield from keys_of(field.annotation)
    for argument in get_args(annotation):
        yield from keys_of(argument)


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
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_source_path_named_exists(page):
    paths = re.findall(r"(?<=[`\s])[\w.]+/[\w./@-]*(?=[`\s])", page.read_text())
    in_source = [path for path in paths if path.endswith(".py") or path.split("/")[0] in FOLDERS]
    examples = {"home/events.txt", "home/home.yaml", "home/kettleon.yaml"}  # of a user's own folder
    assert [path for path in in_source if path not in examples and not (ROOT / path).exists()] == []


def test_every_page_that_the_source_points_at_exists():
    files = [ROOT / "example.config.yaml", *(file for name in FOLDERS - {"docs"} for file in (ROOT / name).rglob("*"))]
    texts = (file.read_text() for file in files if file.suffix in (".py", ".yaml", ".html", ".service"))
    named = {page for text in texts for page in re.findall(r"docs/[\w-]+\.md", text)}
    assert named
    assert [page for page in named if not (ROOT / page).exists()] == []


def test_every_config_key_is_documented():
    code = " ".join(re.findall(r"`([^`\n]+)`", (ROOT / "docs" / "config.md").read_text()))
    assert set(keys_of(Config)) - set(re.findall(r"\w+", code)) == set()


def test_every_example_of_a_config_loads(tmp_path):
    """Each is a fragment, so it is given the rooms and sensors that it may refer to."""
    around = {"rooms": "{hall: }", "sensors": "{binary_sensor.pillbox: {kind: item}}"}
    examples = [text for page in MANUAL for text in re.findall(r"```yaml\n(.*?)```", page.read_text(), re.DOTALL)]
    configs = [example for example in examples if not example.startswith(("automation:", "type:", "# overview"))]
    assert configs
    for example in configs:
        rest = (f"{key}: {value}\n" for key, value in around.items() if not re.search(f"(?m)^{key}:", example))
        (tmp_path / "config.yaml").write_text(example + "".join(rest))
        load_config(tmp_path / "config.yaml")


def test_the_readmes_figures_are_those_of_the_results_page():
    figures = re.compile(r"\d+\.\d+|\d+(?=%)")
    quoted = set(figures.findall(PAGES[0].read_text().partition("## How well it works")[2].partition("\n## ")[0]))
    assert quoted
    assert quoted <= set(figures.findall((ROOT / "docs" / "results.md").read_text()))


def test_the_readme_lists_every_page():
    assert all(f"(docs/{page.name})" in PAGES[0].read_text() for page in MANUAL)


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
    monkeypatch.setattr(detectors, "build", lambda home, **_: [RuleRunner([example["CupboardOpen"](home, "cupboard")])])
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
