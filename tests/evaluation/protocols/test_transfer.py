from functools import cache

import numpy as np
import pytest

from kettleon.evaluation.api import LabelledLog, Scenario, Trial, forward, simulate, transfer
from kettleon.home.clock import DAY, HOUR
from kettleon.home.config import Sensor
from kettleon.home.errors import InputError
from support.taught_home import OWN_NAMES


def own_name(label):
    if label.activity == "relaxing":
        return "day_rest" if label.start % DAY < 17 * HOUR else "evening_rest"
    return OWN_NAMES.get(label.activity, label.activity)


@cache
def labelled(**scenario):
    """Its labels use names that only a taught model can know."""
    simulation = simulate(Scenario(days=2, **scenario))
    labels = [label._replace(activity=own_name(label)) for label in simulation.labels]
    return LabelledLog(simulation.home, simulation.events, labels)


def source():
    return labelled(seed=0)


def target():
    return labelled(seed=5, sensors=14)


@cache
def second_day():
    return transfer(source(), target(), Trial(), skip_days=1)


def with_sensors(log, sensor):
    return log._replace(home=log.home.model_copy(update={"sensors": dict.fromkeys(log.home.sensors, sensor)}))


def said(score, guesses):
    return np.array(score.activities)[guesses]


def test_both_models_speak_in_the_source_homes_names():
    carried, label_free = second_day()
    assert (carried.model, label_free.model) == ("default", "label-free")
    for score in (carried, label_free):
        assert score.per_activity["asleep"].f1 > 0.9
        assert (said(score, score.live_guesses)[said(score, score.truth) == "asleep"] == "asleep").mean() > 0.8


def test_only_the_carried_model_tells_names_apart_within_a_category():
    carried, label_free = ({"day_rest", "evening_rest"} & set(said(own, own.guesses).flat) for own in second_day())
    assert (len(carried), len(label_free)) == (2, 1)


def test_the_scored_homes_labels_teach_nothing():
    renamed = target()._replace(labels=[label._replace(activity="knitting") for label in target().labels])
    for before, after in zip(second_day(), transfer(source(), renamed, Trial(), skip_days=1), strict=True):
        assert after.accuracy == 0
        assert (said(before, before.guesses) == said(after, after.guesses)).all()
        assert (said(before, before.live_guesses) == said(after, after.live_guesses)).all()


def test_skipping_days_leaves_the_minutes_that_forward_scores():
    (own,), (carried, _) = forward(*target(), Trial(["majority"]), train_days=1), second_day()
    assert np.array_equal(said(own, own.truth), said(carried, carried.truth))


def test_every_day_is_scored_by_default_and_processes_change_nothing():
    for whole, part in zip(transfer(source(), target(), Trial(jobs=2)), second_day(), strict=True):
        assert len(whole.truth) > len(part.truth) + 1000
        assert np.array_equal(whole.guesses[-len(part.guesses) :], part.guesses)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda log: log._replace(labels=[]), "no labels .* {home}; give a CSV with {prefix}labels"),
        (lambda log: with_sensors(log, Sensor(kind="motion")), "no sensor of {home} has a room.* {prefix}config"),
        (lambda log: labelled(residents=1), "choose homes with equally many"),
    ],
)
def test_an_unsuitable_home_is_refused_by_name(spoil, message):
    with pytest.raises(InputError, match=message.format(home="the source home", prefix="--source-")):
        transfer(spoil(source()), target(), Trial())
    with pytest.raises(InputError, match=message.format(home="the home to score", prefix="--")):
        transfer(source(), spoil(target()), Trial())


def test_there_must_be_something_to_learn_to_match_and_to_score():
    unknown = source()._replace(labels=[label._replace(activity="unknown") for label in source().labels])
    with pytest.raises(InputError, match="name no activity"):
        transfer(unknown, target(), Trial())
    with pytest.raises(InputError, match="no sensor is like"):
        transfer(source(), with_sensors(target(), Sensor(kind="presence", room="kitchen")), Trial())
    with pytest.raises(InputError, match="lower --skip-days"):
        transfer(source(), target(), Trial(), skip_days=10**12)
