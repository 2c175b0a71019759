"""Training sees the sensors as the pipeline does, also after more is learned of them. The home is simulated."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.labelled_home import LabelledHome
from kettleon.daemon.engine import Engine
from kettleon.daemon.pipeline import Inputs, Pipeline
from kettleon.daemon.stored_models import load_model, newest_record
from kettleon.evaluation.backtest import advance
from kettleon.evaluation.simulator import Fault, Scenario
from kettleon.home.clock import DAY
from kettleon.recognition.supervised.adapted import adapt, without_misread
from kettleon.recognition.supervised.distillation import stand_in_labels
from kettleon.recognition.supervised.training_days import replay_days
from kettleon.rules.detector import Detector
from kettleon.sensors.recording import as_learned
from kettleon.sensors.wiring import AS_CONFIGURED, Findings
from kettleon.store import erasure
from kettleon.store.database import Store
from kettleon.store.events import add_events
from support.pipeline import replay_into, rows
from support.taught_home import OWN_NAMES, days, taught_home, taught_model


def simulated(*faults, days=5):
    case = LabelledHome.simulated(Scenario(days=days, residents=1, faults=faults))
    return replace(
        case, labels=[one._replace(activity=OWN_NAMES.get(one.activity, one.activity)) for one in case.labels]
    )


def column(case, key):
    return list(case.home.sensors).index(key)


class Onlooker(Detector):
    def watch(self, observation):
        self.frame = observation.occupancy.frame
        return ()


def test_training_is_shown_the_home_and_frames_that_the_pipeline_has_come_to():
    case, onlooker = simulated(Fault("inverted", "bed_mum"), Fault("pulsing", "sofa")), Onlooker()
    pipeline = Pipeline(case.home, case.time(0), recognising=False, watchers=lambda _: [onlooker])
    advance(pipeline, Inputs(case.events), case.time(5))
    home, findings, (frame,) = as_learned(case.home, [case.frame])
    assert findings == Findings((column(case, "sofa"),), (column(case, "bed_mum"),))
    assert home == pipeline.home
    last = frame.between(onlooker.frame.start, frame.end)
    for name in ("rises", "falls", "held", "level", "trusted"):
        assert np.array_equal(getattr(last, name), getattr(onlooker.frame, name))


def test_days_from_before_a_sensor_was_rewired_are_read_as_it_was_then():
    case = simulated(days=3)
    _, _, (frame,) = as_learned(case.home, [case.frame], Findings(inverted=(column(case, "bed_mum"),)))
    assert np.array_equal(frame.level, case.frame.level)


def test_a_model_is_not_shown_a_sensor_that_is_now_read_in_another_way():
    case, sensors = taught_home(), len(taught_home().home.sensors)
    bed = column(case, "bed_mum")
    scene = next(replay_days(as_learned(case.home, [days(case, 3, 4)], AS_CONFIGURED))).later
    flipped = scene._replace(frame=replace(scene.frame, level=scene.frame.level ^ (np.arange(sensors) == bed)))
    guarded = without_misread(taught_model(), Findings(inverted=(bed,)), case.home)
    assert np.array_equal(guarded.recognise(scene)[0], guarded.recognise(flipped)[0])
    assert not np.array_equal(taught_model().recognise(scene)[0], taught_model().recognise(flipped)[0])


def test_a_model_keeps_a_motion_sensor_whose_level_is_no_longer_read():
    home = taught_home().home
    motion = [sensor.kind for sensor in home.sensors.values()].index("motion")
    assert without_misread(taught_model(), Findings(edges_only=(motion,)), home) is taught_model()


def test_a_models_findings_follow_its_sensors_when_the_config_is_edited():
    home, model = taught_home().home, replace(taught_model(), findings=Findings((0, 3), (5,)))
    edited = home.model_copy(update={"sensors": dict(list(home.sensors.items())[1:])})
    assert adapt(model, list(home.sensors), list(home.residents), edited).findings == Findings((2,), (4,))


def before_and_after_a_finding(path, labels_are_gone):
    """The first model, the last one, and the day on which that was stored."""
    case = simulated(Fault("inverted", "kitchen_cupboard"))
    labels = [one for one in case.labels if one.end <= case.time(1) and one.activity in OWN_NAMES.values()]
    replay_into(path, case.home, case.events.between(0, case.time(2)), case.time(2), labels=labels)
    with Store(path) as store:
        with store.reading() as connection:
            before = load_model(connection, case.home, newest_record(connection, case.time(1)))
        if labels_are_gone:
            erasure.forget_before(store, case.time(1))
        with Engine(store, case.home) as engine:
            with store.writing() as connection:
                add_events(connection, case.events.between(case.time(2), np.inf))
            engine.advance(case.time(5))
        with store.reading() as connection:
            record = newest_record(connection)
            after = load_model(connection, case.home, record)
    assert rows(path, "SELECT failures FROM status") == [("{}",)]
    return before, after, (record.time - case.time(0)) / DAY


@pytest.mark.parametrize("labels_are_gone", [False, True])
def test_a_finding_has_the_model_taught_again_once_and_loses_no_name(tmp_path, labels_are_gone):
    before, after, day = before_and_after_a_finding(tmp_path / "home.db", labels_are_gone)
    assert (before.findings, len(after.findings.inverted)) == (AS_CONFIGURED, 1)
    assert after.vocabulary.names == before.vocabulary.names
    assert day == 3


def test_the_old_model_stays_if_it_could_not_hand_on_a_name_whose_labels_are_gone(tmp_path, monkeypatch):
    def with_no_meal(*given):
        return [label for label in stand_in_labels(*given) if label.activity != "making_a_meal"]

    monkeypatch.setattr("kettleon.daemon.training.stand_in_labels", with_no_meal)
    before, after, _ = before_and_after_a_finding(tmp_path / "home.db", labels_are_gone=True)
    assert "making_a_meal" in before.vocabulary.names
    assert after.serial == before.serial
