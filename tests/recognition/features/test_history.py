import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from kettleon.home.config import Home, Sensor
from kettleon.home.events import Event, Events, State
from kettleon.home.frame import Edges
from kettleon.recognition.features.history import EdgeHistory
from kettleon.recognition.features.rows import BLANK, LONG_AGO, Rows
from kettleon.recognition.features.ticks import TickFeatures
from kettleon.sensors.sampler import Sampler

HOME = Home(sensors={name: Sensor(kind="motion") for name in "abc"})
TICKS = 200


def random_frame():
    random = np.random.default_rng(0)
    moments = random.uniform(0, TICKS * 60, 300).round(1)
    events = Events.of(Event(moment, random.choice(list("abc")), State(random.integers(2))) for moment in moments)
    return Sampler(HOME).sample(events, [], 0, TICKS * 60)


def test_measures_are_ages_level_and_window_counts_of_earlier_edges():
    edges = Edges(np.array([10.0, 50.0, 60.0]), np.array([0, 0, 0]), np.array([True, False, True]))
    measures = EdgeHistory(2, [20, 100]).advance(edges, np.array([60.0, 65.0]))
    assert measures[:, 0].tolist() == [[10, 50, 0, 1, 2], [5, 5, 1, 2, 3]]
    assert measures[:, 1].tolist() == [[LONG_AGO, LONG_AGO, 0, 0, 0]] * 2


def test_a_pressed_mat_is_on_in_every_tick_and_fills_its_windows():
    frame = Sampler(HOME).sample(Events.of([Event(30, "a", State.ON)]), [], 0, 180)
    rows = TickFeatures(3, [60, 120]).advance(frame)
    assert rows.frequencies[:, 1].tolist() == [1, 1, 1]
    assert rows.measures[:, 0, -2:].tolist() == [[0.5, 0.25], [1, 0.75], [1, 1]]


@given(st.lists(st.integers(0, TICKS), max_size=6))
def test_rows_are_the_same_wherever_frames_are_cut(cuts):
    frame, features = random_frame(), TickFeatures(3)
    bounds = np.array(sorted([0, *cuts, TICKS])) * 60
    pieces = [features.advance(frame.between(bounds[i], bounds[i + 1])) for i in range(len(bounds) - 1)]
    assert np.array_equal(Rows.join(pieces).values, TickFeatures(3).advance(frame).values)


def test_a_blanked_sensor_leaves_no_trace():
    rows = TickFeatures(3).advance(random_frame()).without(np.array([True, False, False]))
    measures = rows.measures.copy()
    measures[:, 0] = 0
    assert np.array_equal(rows.values, Rows("tick", rows.counts, measures, rows.context, rows.trusted).values)
    assert (rows.values[:, : measures.shape[2]] == BLANK).all()
    assert not rows.frequencies[:, :2].any()
