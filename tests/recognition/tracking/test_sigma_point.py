import numpy as np
import pytest
from filterpy.common import van_loan_discretization

from benchmarks.kalman import compare
from kettleon.evaluation import api
from kettleon.home.beliefs import NOBODY
from kettleon.home.clock import HOUR, MINUTE
from kettleon.home.config import Home
from kettleon.home.events import Event, Events, State
from kettleon.recognition.tracking.sigma_point import PERSISTENCE, SPEED, Gaussian, motion_model, track
from kettleon.sensors.sampler import Sampler

CORRIDOR = Home(
    residents={"mum": {}, "dad": {}},
    rooms={"west": {}, "east": {}},
    sensors={
        **{f"m{x}": {"kind": "motion", "room": "west" if x < 10 else "east", "position": (x, 0)} for x in range(21)},
        "hers": {"kind": "item", "room": "west", "owner": "mum", "position": (0, 0)},
        "his": {"kind": "item", "room": "east", "owner": "dad", "position": (20, 0)},
        "door": {"kind": "door", "room": "west", "object": "exit", "position": (0, 1)},
        "chair": {"kind": "pressure", "room": "west", "object": "chair", "position": (1, 0)},
        "unplaced": {"kind": "motion", "room": "east"},
    },
)
BOTH_SEEN = [(1, "hers"), (2, "his")]


def tracked(ons, offs=(), end=HOUR):
    events = [Event(*each, state) for state, own in ((State.ON, ons), (State.OFF, offs)) for each in own]
    return track(CORRIDOR, Sampler(CORRIDOR).sample(Events.of(events), (), 0, end))


@pytest.mark.parametrize("seconds", [0.01, 3, 40])
def test_the_motion_model_is_the_exact_one(seconds):
    drift, shock = np.array([[0, 1], [0, -1 / PERSISTENCE]]), np.array([[0], [SPEED * (2 / PERSISTENCE) ** 0.5]])
    for ours, theirs in zip(motion_model(seconds), van_loan_discretization(drift, shock, seconds), strict=True):
        np.testing.assert_allclose(ours[::2, ::2], theirs, rtol=1e-5, atol=1e-12)


def test_far_from_the_walls_the_sigma_points_give_the_linear_prediction():
    belief, (transition, noise) = Gaussian(np.array([1, 2, 0.5, 0]), np.diag([1, 2, 0.1, 0.1])), motion_model(7)
    mean, covariance = belief.predicted(7, np.array([[-99, -99], [99, 99]]))
    np.testing.assert_allclose(mean, transition @ belief.mean, atol=1e-8)
    np.testing.assert_allclose(covariance, transition @ belief.covariance @ transition.T + noise, atol=1e-8)


def test_after_a_month_unseen_a_resident_is_still_within_the_walls():
    mean, covariance = Gaussian(np.array([1.0, 1, 3, 3]), np.eye(4)).predicted(3e6, np.array([[0, 0], [10, 6]]))
    assert (mean[:2] > 0).all()
    assert (mean[:2] < [10, 6]).all()
    assert (np.diag(covariance)[:2] < [25, 9]).all()


def test_two_who_walk_at_once_keep_their_own_tracks():
    walks = [(5 + 6 * x + who, f"m{20 - x if who else x}") for x in range(7) for who in (0, 1)]
    tracks = tracked(BOTH_SEEN + walks)
    assert tracks.causes.tolist() == [0, 1] * 8
    np.testing.assert_allclose(tracks.positions[0], [[6, 0], [14, 0]], atol=1)
    assert tracks.rooms[0].tolist() == ["west", "east"]


def test_someone_on_a_chair_stays_put_until_they_get_up():
    ons = [*BOTH_SEEN, (5, "chair"), (30 * MINUTE, "m7")]
    assert tracked(ons).causes[-1] == 1
    assert tracked(ons, offs=[(30 * MINUTE - 30, "chair")]).causes[-2:].tolist() == [0, 0]


def test_someone_who_falls_silent_at_the_outer_door_is_out():
    tracks = tracked([*BOTH_SEEN, (5, "door"), (8, "m0")])
    assert tracks.rooms[[4, 5]].tolist() == [["west", "east"], [None, "east"]]
    assert np.isnan(tracks.positions[5, 0]).all()


def test_a_sensor_with_no_position_shows_nobody():
    tracks = tracked([(1, "unplaced")], offs=[(9, "unplaced")])
    assert tracks.causes.tolist() == [NOBODY, NOBODY]
    assert np.isnan(tracks.positions).all()


def test_no_answer_depends_on_what_came_later():
    random = np.random.default_rng(0)
    ons = list(zip(random.uniform(0, HOUR, 100), random.choice(list(CORRIDOR.sensors), 100).tolist(), strict=True))
    np.testing.assert_array_equal(tracked(ons).positions[:20], tracked(ons, end=20 * MINUTE).positions)


def test_a_home_with_no_positions_gets_a_clear_error():
    home = Home(residents={"mum": {}}, sensors={"m1": {"kind": "motion"}})
    with pytest.raises(api.KettleonError, match="sensors with a position"):
        api.track(home, Sampler(home).sample(Events.of([]), (), 0, HOUR))


def test_in_a_simulated_home_it_gives_events_to_their_cause_more_often_than_chance():
    (rooms, _, causes, _), *_ = compare(api.Scenario(days=3, shared_bedrooms=False, sensors=12))
    assert rooms > 0.4
    assert causes > 0.55
