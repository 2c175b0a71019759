import numpy as np
import pytest

from benchmarks.tracking import evidence_of
from kettleon.home.clock import HOUR
from kettleon.home.events import Event, Events, State
from kettleon.recognition.supervised.context_features import Scene
from kettleon.recognition.supervised.network import normalised
from kettleon.sensors.sampler import Sampler
from support.taught_home import taught_home, taught_model

TICKS = 120


def followed(first, second, events=(), ticks=slice(60, None)):
    """What the chain makes of mild evidence for `first`, which during `ticks` turns to `second`."""
    model = taught_model()
    names = model.vocabulary.names
    chances = np.full((TICKS, 2, len(names)), 1e-4)
    chances[:, :, names.index(first)], chances[:, :, names.index(second)] = 0.9, 0.1
    chances[ticks, :, names.index(first)], chances[ticks, :, names.index(second)] = 0.44, 0.56
    frame = Sampler(taught_home().home).sample(Events.of(events), (), 0, 2 * HOUR)
    scene = Scene(frame, evidence_of(taught_home().home, frame), 0, np.zeros((TICKS, 2, 11)), True)
    beliefs, _ = model.durations.follow(scene, normalised(chances), None)
    assert beliefs.sum(axis=2) == pytest.approx(1)
    return [names[name] for name in beliefs[:, 0].argmax(axis=1)]


def test_a_flicker_is_smoothed_away():
    assert set(followed("asleep", "relaxing", ticks=slice(60, 62))) == {"asleep"}


def test_nobody_goes_out_unless_an_outer_door_is_used():
    assert "gone_out" not in followed("relaxing", "gone_out")
    door = [Event(HOUR, "front_door", State.ON), Event(HOUR + 9, "front_door", State.OFF)]
    assert followed("relaxing", "gone_out", door)[90] == "gone_out"
