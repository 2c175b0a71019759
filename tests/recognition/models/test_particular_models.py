import numpy as np
import pytest

from kettleon.home.errors import InputError
from kettleon.recognition.features.names import feature_names
from kettleon.recognition.models import chain
from kettleon.recognition.models.folds import dealt
from kettleon.recognition.models.pairwise_svm import OneVsOne
from kettleon.recognition.models.recogniser import Labelled
from kettleon.recognition.models.registry import create
from support.labelled import ACTIVITIES, SENSORS, toy


@pytest.mark.parametrize("unit", ["tick", "event", "segment"])
def test_a_tree_prints_its_rules_in_the_sensors_names(unit):
    tree = create("decision-tree").fit([toy(unit, 0)], ACTIVITIES)
    names = feature_names(unit, ["stove", "sofa", "bed", *"abcd"])
    rules = tree.rules(names, ["none", "cooking", "resting", "sleeping", "bathing"])
    assert "class: cooking" in rules
    assert sum(sensor in rules for sensor in ("stove", "sofa", "bed")) >= 2


@pytest.mark.parametrize("name", ["parallel-hmm", "coupled-hmm"])
def test_too_many_combinations_of_activities_are_refused_with_a_way_out(name):
    rows = toy("tick", 0).rows
    labels = np.random.default_rng(0).integers(10, size=(len(rows), 6))
    with pytest.raises(InputError, match=r"1,000,000 combinations.*joint-hmm"):
        create(name).fit([Labelled(rows, labels)], 10)


def test_only_the_coupled_hmm_learns_that_one_resident_follows_the_other():
    rows, labels = toy("tick", 0)
    labels = np.c_[labels[:, 0], np.roll(labels[:, 0], 1)]
    rows = rows.without(np.arange(SENSORS) >= 3)  # nothing shows the follower
    changes = np.flatnonzero(labels[:, 0] != labels[:, 1])[1:]

    def belief_in_the_follower(name):
        beliefs = create(name).fit([Labelled(rows, labels)], ACTIVITIES).smooth(rows)
        return beliefs[changes, 1, labels[changes, 1]].mean()

    assert belief_in_the_follower("coupled-hmm") > belief_in_the_follower("parallel-hmm") + 0.1


def test_the_confidence_of_the_pairwise_svm_matches_how_often_it_is_right():
    random = np.random.default_rng(0)
    labels = random.integers(3, size=1500)
    features = 1.3 * np.eye(3)[labels] + random.normal(size=(1500, 3))
    chances = OneVsOne(0).fit(features[:500], labels[:500]).predict_proba(features[500:])
    assert chances.max(axis=1).mean() == pytest.approx((chances.argmax(axis=1) == labels[500:]).mean(), abs=0.05)


def test_dealt_folds_are_even_within_each_class():
    labels = np.repeat([0, 1, 2], [30, 20, 1])
    fold = dealt(labels, 10, seed=0)
    assert np.bincount(fold[labels == 0]).tolist() == [3] * 10
    assert np.bincount(fold[labels == 1]).tolist() == [2] * 10
    assert not np.array_equal(fold, dealt(labels, 10, seed=1))


def test_an_hmm_filters_long_sequences_in_pieces_and_refuses_to_smooth_them(monkeypatch):
    model, rows = create("parallel-hmm").fit([toy("tick", 1)], ACTIVITIES), toy("tick", 2).rows
    whole, state = model.filter(rows)
    monkeypatch.setattr(chain, "PIECE_CELLS", 7 * len(state))
    monkeypatch.setattr(chain, "MOST_CELLS", 7 * len(state))
    assert model.filter(rows)[0] == pytest.approx(whole)
    with pytest.raises(InputError, match="pass fewer at a time"):
        model.smooth(rows)
