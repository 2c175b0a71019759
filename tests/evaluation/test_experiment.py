import csv
import json
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import numpy as np
import pytest

from kettleon.cli.evaluation import model_names
from kettleon.evaluation import api
from kettleon.recognition.models import registry
from support.cli import kettleon
from support.own_model import researchers_folder


@pytest.fixture(scope="module", autouse=True)
def folder(tmp_path_factory):
    with researchers_folder(tmp_path_factory.mktemp("research"), homes=["a", "b"]) as folder:
        (folder / "marked").write_text("".join(overlapping_segments()))
        yield folder


def overlapping_segments():
    """As in twor.2009: whole segments one after another, out of time order, and one that lasts no time."""
    random = np.random.default_rng(0)
    for hour in range(23, -1, -1):
        for who, activity in enumerate(random.integers(2, size=2), 1):
            marks = [f"R{who}_task{activity} begin", "", "", f"R{who}_task{activity} end"]
            for minute, mark in enumerate(marks):
                yield f"2024-01-01 {hour:02}:0{minute}:0{who} M{who}{activity + random.integers(2)} ON {mark}\n"
    yield "2024-01-02 10:00:00 M10 ON R1_task0 begin\n2024-01-02 10:00:00 M11 ON R1_task0 end\n"


def command(arguments):
    done = kettleon("evaluate", *arguments.split(), "--jobs", 1)
    assert done.status == 0, done.errors
    return done.output


def as_json(scores):
    return json.loads(json.dumps([score.as_json() for score in scores]))


def test_every_way_to_score_marked_segments_gives_the_commands_figures():
    expected = json.loads(command("marked --protocol segments --models naive-bayes --json"))
    log, trial = api.read_logs("marked"), api.Trial(["naive-bayes"])
    assert as_json(api.evaluate(api.Experiment("marked", "segments"), trial)) == expected
    for segments in (log.segments, api.cut(log.events, log.labels)):
        assert as_json(api.segments(api.by_segment(segments), trial)) == expected


def test_cut_keeps_to_the_labels_and_events_that_it_is_given():
    log = api.read_logs("marked")
    assert [(own.label, len(own.events)) for own in api.cut(log.events, log.labels[:1])] == [(log.labels[0], 4)]
    assert api.cut(log.events, []) == []
    renamed = replace(log.events, names=tuple(name.lower() for name in log.events.names))
    assert api.cut(renamed, log.labels)[0].events.names == renamed.names


def test_the_api_prints_the_commands_tables():
    scores = api.evaluate(api.Experiment(["a", Path("b")], "segments"), api.Trial(["svm", "majority", "time-of-day"]))
    assert api.tables(scores) + "\n" == command("a b --protocol segments --models svm")
    mean = round(50 * (scores[0].accuracy + scores[3].accuracy), 1)
    assert api.tables(scores).partition("Mean of 2 homes")[2].splitlines()[4].split()[:2] == ["svm", str(mean)]


def test_a_home_scores_the_same_as_a_folder_as_files_and_beside_another():
    _, second = json.loads(command("a b --protocol segments --models svm --json"))
    files = "b/events.txt --config b/home.yaml --labels b/labels.csv"
    assert [{"home": "b"} | own for own in json.loads(command(f"{files} --protocol segments --models svm --json"))] == [
        second
    ]


@pytest.mark.parametrize(
    ("arguments", "folds"),
    [
        ("marked --protocol segments", list(range(1, 11))),
        ("marked a/events.txt --labels a/labels.csv --protocol leave-one-out", ["a/events.txt", "marked"]),
        ("a --protocol forward --train-days 1", ["2024-01-09"]),
    ],
)
def test_the_predictions_give_back_each_folds_score(arguments, folds):
    (score,) = json.loads(command(f"{arguments} --models naive-bayes --json --predictions out.csv"))
    with Path("out.csv").open(newline="") as file:
        lines = list(csv.DictReader(file))
    right = {}
    for line in lines:
        key = line["fold"], line["row"]
        right[key] = right.get(key, True) and line["label"] == line["predicted"]
    assert np.mean(list(right.values())) == pytest.approx(score["accuracy"])
    assert [fold["fold"] for fold in score["folds"]] == folds
    for fold in score["folds"]:
        own = [is_right for (name, _), is_right in right.items() if name == str(fold["fold"])]
        assert (len(own), np.mean(own)) == (fold["rows"], pytest.approx(fold["accuracy"]))
    if len(folds) > 1:
        assert score["interval"][0] <= score["accuracy"] <= score["interval"][1]
    else:
        assert score["interval"] is None


def test_each_prediction_has_the_time_and_the_resident_of_its_label():
    log = api.read_logs("marked")
    api.write_predictions(api.segments(api.by_segment(log.segments), api.Trial("majority")), "segments.csv")
    with Path("segments.csv").open(newline="") as file:
        lines = list(csv.DictReader(file))
    assert [(line["resident"], line["label"], datetime.fromisoformat(line["time"]).timestamp()) for line in lines] == [
        (label.resident, f"{label.resident} {label.activity}", label.start) for label, _ in log.segments
    ]


def test_a_label_is_not_written_as_a_formula():
    api.write_predictions([api.Score("m", ("=1+1",), np.array([[0]]), np.array([[0]]), ("mum",))], "formula.csv")
    assert Path("formula.csv").read_text().splitlines()[1] == ",m,,,,0,,mum,'=1+1,'=1+1,"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a marked", "either the logs of one home, or a folder for each"),
        ("a ./a/", "named twice"),
        (".", "folder with no events.txt"),
        ("a --labels b/labels.csv", "the labels of a folder are its labels.csv"),
        ("a b --thin 40", "in the home a, cannot thin"),
        ("a --predictions a/labels.csv --force", "is read by this command"),
        ("a --predictions mine.py", "add --force"),
        ("a --predictions x.png --confusion x.png", "a file of their own"),
    ],
)
def test_a_slip_with_homes_or_files_gets_one_clear_line(arguments, message):
    done = kettleon("evaluate", *arguments.split(), "--protocol", "segments")
    assert (done.status, done.output) == (1, "")
    assert message in done.errors.splitlines()[-1]


def test_all_leaves_out_a_model_whose_library_is_missing_and_keeps_ones_own(monkeypatch, capsys):
    monkeypatch.setattr(registry, "find_spec", lambda module: None)
    names = model_names("all,mine:Ridge", with_baselines=False)
    assert set(names) == {*api.MODELS, "mine:Ridge"} - {"crf"}
    assert "Left out: the model crf" in capsys.readouterr().err
