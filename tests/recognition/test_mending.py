from itertools import product

import numpy as np
import pytest

from kettleon.health.sampler import Sampler
from kettleon.home.clock import DAY, HOUR, MINUTE
from kettleon.home.config import Home
from kettleon.home.events import Event, Events, State
from kettleon.recognition.mending import Mender

HOME = Home(sensors={f"chair{number}": {"kind": "pressure"} for number in range(6)})
END = 6 * DAY


def sittings():
    """About five minutes, every half hour."""
    random = np.random.default_rng(0)
    for start, chair in product(range(0, END, 30 * MINUTE), HOME.sensors):
        yield Event(start, chair, State.ON)
        yield Event(start + random.uniform(3, 7) * MINUTE, chair, State.OFF)


def lossy(events):
    random = np.random.default_rng(1)
    return [event for event in events if random.random() > 0.1]


def last_day(events):
    """The mender after all the events, and the frame of their last day."""
    mender, frame = Mender(HOME), Sampler(HOME).sample(Events.of(events), (), 0, END)
    for start in range(0, END, 12 * HOUR):
        mender.note(frame.between(start, start + 12 * HOUR))
        mender.learn(start + 12 * HOUR)
    return mender, frame.between(END - DAY, END)


def test_a_home_that_loses_nothing_is_left_alone():
    mender, frame = last_day(sittings())
    assert mender.mend(frame, hindsight=True) is frame


def test_a_sensor_that_repeats_only_its_on_has_lost_nothing():
    again = [event._replace(time=event.time + 30) for event in sittings() if event.state is State.ON]
    assert last_day([*sittings(), *again])[0].loss == 0


def test_the_loss_is_measured():
    assert last_day(lossy(sittings()))[0].loss == pytest.approx(0.1, abs=0.03)


@pytest.mark.parametrize(("hindsight", "left"), [(False, 0.6), (True, 0.35)])
def test_mending_removes_most_of_the_error(hindsight, left):
    (mender, frame), (_, truth) = last_day(lossy(sittings())), last_day(sittings())
    assert (mender.mend(frame, hindsight).level != truth.level).sum() < left * (frame.level != truth.level).sum()


def test_hindsight_believes_a_long_sitting_whose_end_was_heard():
    start = END - 6 * HOUR
    events = [event for event in lossy(sittings()) if event.time < start]
    mender, frame = last_day([*events, Event(start, "chair0", State.ON), Event(start + 3 * HOUR, "chair0", State.OFF)])
    frame = frame.between(start + 2 * HOUR, start + 2.5 * HOUR)
    assert not mender.mend(frame, hindsight=False).level[:, 0].any()
    assert mender.mend(frame, hindsight=True).level[:, 0].all()
