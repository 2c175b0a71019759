from itertools import product

import numpy as np
import pytest

from kettleon.home.clock import DAY, HOUR, MINUTE
from kettleon.home.config import Home
from kettleon.home.events import Event, Events, State
from kettleon.sensors.imputation import Imputer
from kettleon.sensors.sampler import Sampler

HOME = Home(sensors={f"chair{number}": {"kind": "pressure"} for number in range(6)})
END = 6 * DAY


def sittings(end=END):
    """About five minutes, every half hour."""
    random = np.random.default_rng(0)
    for start, chair in product(range(0, end, 30 * MINUTE), HOME.sensors):
        yield Event(start, chair, State.ON)
        yield Event(start + random.uniform(3, 7) * MINUTE, chair, State.OFF)


def lossy(events):
    random = np.random.default_rng(1)
    return [event for event in events if random.random() > 0.1]


def last_day(events, home=HOME, end=END):
    """The mender after all the events, and the frame of their last day."""
    mender, frame = Imputer(home), Sampler(home).sample(Events.of(events), (), 0, end)
    for start in range(0, end, 12 * HOUR):
        mender.note(frame.between(start, start + 12 * HOUR))
        mender.learn(start + 12 * HOUR)
    return mender, frame.between(end - DAY, end)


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


def after_a_long_sitting(*more):
    """The first chair's mended level, live and with hindsight, in the second hour after it was last taken."""
    start = END - 6 * HOUR
    events = [event for event in lossy(sittings()) if event.time < start]
    events += [Event(start + hours * HOUR, "chair0", state) for hours, state in ((0, State.ON), *more)]
    mender, frame = last_day(events)
    mended = (mender.mend(frame, hindsight) for hindsight in (False, True))
    return [frame.between(start + HOUR, start + 2 * HOUR).level[:, 0] for frame in mended]


def test_a_sitting_that_never_ends_was_left_unheard():
    assert not np.any(after_a_long_sitting())


def test_a_sitting_of_unheard_of_length_is_taken_for_two_lost_edges():
    assert not np.any(after_a_long_sitting((5, State.OFF)))


def bed_without(lost):
    """Like `last_day`, with a bed taken from 22:00 to 06:00. Its edge at the hour `lost` of the last day is lost."""
    home, days = Home(sensors={**HOME.sensors, "bed": {"kind": "pressure", "object": "bed"}}), 15
    edges = [(day * DAY + hour * HOUR, hour == 22) for day in range(days) for hour in (6, 22)]
    edges.remove(((days - 1) * DAY + lost * HOUR, lost % 24 == 22))
    nights = [Event(time, "bed", State.ON if on else State.OFF) for time, on in edges]
    return last_day([*lossy(sittings(days * DAY)), *nights], home, days * DAY)


def test_a_bed_whose_off_was_lost_is_empty_by_day():
    mender, frame = bed_without(6)
    assert frame.level[:, -1].all()
    live, later = (mender.mend(frame, hindsight).level[:, -1] for hindsight in (False, True))
    assert later[: 4 * 60].all()
    assert not later[8 * 60 : 21 * 60].any()
    assert not live[11 * 60 : 21 * 60].any()


def test_a_bed_whose_on_was_lost_is_taken_by_night():
    mender, frame = bed_without(-2)
    assert not frame.level[: 6 * 60, -1].any()
    assert mender.mend(frame, hindsight=True).level[2 * 60 : 5 * 60, -1].all()
