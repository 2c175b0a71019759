"""What the manual of release 0.1.0 shows goes on working, whatever is renamed inside."""

import re
from contextlib import chdir
from datetime import date
from pathlib import Path
from types import SimpleNamespace

import pytest
import typer.main

from kettleon.cli.main import build_app
from kettleon.evaluation import api
from kettleon.evaluation.simulator import PET, VISITOR, Absence, Change, Collapse, Fault, Scenario, Visit, simulate
from support.cli import kettleon, options_of

RELEASED = Path(__file__).with_name("released_manual")
MODELS = """default naive-bayes decision-tree svm nearest-neighbours neural-network forest emerging-patterns epsicar
joint-hmm parallel-hmm coupled-hmm majority time-of-day"""
API = """MODELS UNLABELLED Classifier Dataset Dialect Frame KettleonError Labelled LabelledLog Log Recogniser Rows
Scenario Score Thinning Trial by_event by_segment by_tick create cut draw_confusion draw_thinning forward frames_of
leave_one_out load_config read_labels read_logs segments simulate transfer"""
ATTRIBUTES = {
    "log": "events labels segments annotations",
    "dataset": "sequences sensors residents activities",
    "rows": "frequencies values without trusted measures",
    "model": "fit learn filter smooth decode",
    "ours": "model accuracy live_accuracy macro_f1 per_resident per_activity confusion sensors",
    "simulation": "home events start end labels activities_at concurrent rooms_at causes visits collapses write",
}
HABITS = "wake_time bed_time medication_time night_bathroom kitchen_use time_out movement missed_medication hobby"


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    """The names that the examples leave behind, and the folder in which they ran."""
    names = {"folder": tmp_path_factory.mktemp("examples")}
    with chdir(names["folder"]):
        exec("\n".join(re.findall(r"```python\n(.*?)```", (RELEASED / "examples.md").read_text(), re.DOTALL)), names)
    return SimpleNamespace(**names)


def test_the_examples_run_and_their_objects_have_the_documented_attributes(examples):
    assert (examples.folder / "confusion.png").exists()
    for name, attributes in ATTRIBUTES.items():
        assert set(attributes.split()) <= set(dir(getattr(examples, name))), name


def test_transfer_can_be_called_as_documented(examples):
    source = simulate(Scenario(days=1, seed=1))
    target = api.LabelledLog(examples.home, examples.log.events, examples.labels)
    scores = api.transfer(api.LabelledLog(source.home, source.events, source.labels), target, api.Trial())
    assert [score.model for score in scores] == ["default", "label-free"]


def test_the_api_keeps_its_names():
    assert set(API.split()) <= set(dir(api))


@pytest.mark.parametrize("name", MODELS.split())
def test_each_model_keeps_its_name(name):
    assert name in api.MODELS
    assert isinstance(api.create(name), api.Recogniser)


def test_a_scenario_keeps_its_fields():
    scenario = Scenario(
        days=2,
        start=date(2024, 1, 8),
        timezone="UTC",
        seed=0,
        residents=2,
        shared_bedrooms=True,
        sensors=24,
        pulse=False,
        presence=True,
        pet=True,
        visits=[Visit(day=0, hour=14, hours=2, people=1, every_days=7, cleaning=True)],
        absences=[Absence(day=1, days=1, resident="dad")],
        changes=[Change(habit=habit, day=1, by=0.5, resident="mum", over_days=1, days=1) for habit in HABITS.split()],
        collapses=[Collapse(day=1, hour=14, resident="mum", room="bathroom", hours=2)],
        faults=[
            Fault(kind=kind, sensor="hall_motion", day=1, days=0.1, rate=0.5)
            for kind in ("dead", "stuck", "flapping", "ghosts", "lost")
        ],
    )
    assert {PET, VISITOR} <= set(simulate(scenario).causes.tolist())


@pytest.mark.parametrize("line", (RELEASED / "commands.txt").read_text().splitlines())
def test_each_command_keeps_its_options(line):
    name, *options = line.split()
    assert set(options) <= options_of(typer.main.get_command(build_app()).commands[name])


@pytest.mark.parametrize("protocol", ["segments", "leave-one-out", "forward", "transfer"])
def test_each_protocol_keeps_its_name(protocol):
    source = ["--source-log", "other_missing.txt"] if protocol == "transfer" else []
    assert "missing.txt" in kettleon("evaluate", "missing.txt", "--protocol", protocol, *source).errors
