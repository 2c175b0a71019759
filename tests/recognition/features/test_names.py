import numpy as np
import pytest

from kettleon.evaluation import api
from kettleon.home.activities import Label
from kettleon.home.config import Home

LOG = """2024-01-06 10:00:00 a ON R1_cook begin
2024-01-06 10:00:20 b ON
2024-01-06 10:00:30 b OFF R1_cook end
2024-01-06 11:00:00 b ON R1_eat begin
2024-01-06 11:00:20 b OFF R1_eat end
"""


@pytest.fixture
def log(tmp_path):
    (tmp_path / "log").write_text(LOG)
    return api.read_logs(tmp_path / "log")


def named(dataset, row):
    rows = dataset.sequences[0].rows
    names = [*dataset.value_names, *dataset.frequency_names]
    assert len(set(names)) == len(names)
    assert len(dataset.feature_names) == api.create("forest").features(rows).shape[1]
    return dict(zip(names, np.concatenate([rows.values[row], rows.frequencies[row]]).tolist(), strict=True))


def test_the_names_of_a_segments_features(log):
    first = named(api.by_segment(log.segments), 0)
    assert (first["times a went on"], first["times a went off"], first["seconds since a changed"]) == (1, 0, 30)
    assert (first["hour of the start"], first["seconds from the first event to the last"]) == (10, 30)
    assert first["share of the time with a the latest"] == pytest.approx(20 / 31)
    assert first["share of a in the very first events"] > first["share of a in the opening events"] > 1 / 3
    assert first["share of a in the very last events"] < first["share of a in the closing events"] < 1 / 3


def test_the_names_of_an_events_features(log):
    third = named(api.by_event([log]), 2)
    assert (third["a is on"], third["b is on"], third["the event is an on"]) == (1, 0, 0)
    assert (third["changes of b in 60 s"], third["seconds since the event before"]) == (2, 10)
    assert third["position of latest sensor 1"] == 1


def test_the_names_of_a_minutes_features(log):
    home = Home(residents={"r1": {}}, sensors={"a": {"kind": "motion"}, "b": {"kind": "motion"}})
    first = named(api.by_tick(home, api.frames_of(home, log.events), [Label("r1", "cook", 0, 2e9)]), 0)
    assert (first["seconds since b went on"], first["changes of b in 60 s"], first["it is the weekend"]) == (40, 2, 1)
    assert first["share on of b in 60 s"] == pytest.approx(1 / 6)
