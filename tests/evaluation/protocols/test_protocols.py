from functools import cache

import numpy as np
import pytest
from sklearn.metrics import f1_score

from kettleon.evaluation.api import (
    UNLABELLED,
    Dataset,
    Scenario,
    Score,
    Thinning,
    Trial,
    by_segment,
    cut,
    forward,
    leave_one_out,
    segments,
    simulate,
)
from kettleon.evaluation.protocols.thinning import HOLD
from kettleon.home.config import Home
from kettleon.home.events import Event, Events, State
from support.labelled import ACTIVITIES, Parrot, toy
from support.pipeline import replay_into, rows


@cache
def household():
    return simulate(Scenario(days=3))


def toy_dataset(unit, seeds):
    names = tuple(map(str, range(ACTIVITIES)))
    return Dataset([toy(unit, seed) for seed in seeds], (), ("a", "b"), names, ("a",) * ACTIVITIES)


def test_no_protocol_tests_a_model_on_what_it_learned_from():
    assert segments(toy_dataset("segment", [0]), Trial([Parrot]))[0].accuracy == 0
    assert leave_one_out(toy_dataset("tick", [0, 1]), Trial([Parrot]))[0].accuracy == 0
    assert leave_one_out(toy_dataset("tick", [0, 0]), Trial([Parrot]))[0].accuracy == 1


def test_folds_in_parallel_give_the_same_and_progress_reaches_the_end():
    dataset, shares = by_segment(cut(household().events, household().labels)), []
    alone = segments(dataset, Trial(["decision-tree", Parrot]))
    together = segments(dataset, Trial(["decision-tree", Parrot], jobs=2, on_progress=shares.append))
    assert [score.as_json() for score in alone] == [score.as_json() for score in together]
    assert shares == pytest.approx(np.linspace(0.05, 1, 20))


def test_a_row_is_right_only_if_every_labelled_resident_is():
    truth = np.array([[0, 1], [0, 1], [2, UNLABELLED], [UNLABELLED, UNLABELLED]])
    score = Score("model", tuple("abcd"), truth, np.array([[0, 1], [0, 3], [2, 0], [1, 1]]), ("mum", "dad"))
    assert score.accuracy == pytest.approx(2 / 3)
    assert score.per_resident == {"mum": 1, "dad": 0.5}
    assert score.macro_f1 == pytest.approx(
        f1_score([0, 1, 0, 1, 2], [0, 1, 0, 3, 2], labels=[0, 1, 2], average="macro")
    )


@pytest.mark.parametrize("model", ["default", "coupled-hmm"])
def test_forward_scores_what_a_replay_would_have_said(tmp_path, model):
    sim, split = household(), household().start + 86400
    (score,) = forward(sim.home, sim.events, sim.labels, Trial([model]), train_days=1)
    home = Home(**sim.home.model_dump() | {"recognition": {"model": model}})
    database = replay_into(tmp_path / "home.db", home, sim.events, labels=[x for x in sim.labels if x.end <= split])
    settled = slice(24 * 60, None)  # the daemon takes its model into use an hour later
    minutes = (split + 60 * np.arange(len(score.truth)))[settled]
    for view, guesses in (("live_activities", score.live_guesses), ("activities", score.guesses)):
        query = f"SELECT strftime('%s', started_at) + 0, activity FROM {view} WHERE resident = 'mum' ORDER BY 1"
        starts, names = zip(*rows(database, query), strict=True)
        said = np.array(names)[np.searchsorted(starts, minutes, side="right") - 1]
        assert (said == np.array(score.activities)[guesses[settled, 0]]).mean() > 0.995


def test_thinning_leaves_one_slow_sensor_in_each_of_the_busiest_rooms():
    rooms = {"kettle": "kitchen", "fridge": "kitchen", "door": "hall"}
    home = Home(
        rooms={room: {} for room in rooms.values()},
        sensors={key: {"kind": "door", "room": room} for key, room in rooms.items()},
    )
    fired = [(0, "kettle"), (50, "fridge"), (60, "door"), (1000, "fridge")]
    events = Events.of(Event(time, sensor, State.ON) for time, sensor in fired)
    thinning = Thinning(home, events, 1)
    assert list(thinning.home.sensors) == ["kitchen_motion"]
    switches = [(event.time, event.state) for event in thinning.apply(events).rows()]
    assert switches == [(0, State.ON), (50 + HOLD, State.OFF), (1000, State.ON), (1000 + HOLD, State.OFF)]
