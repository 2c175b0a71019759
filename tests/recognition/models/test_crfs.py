import numpy as np
import pycrfsuite
import pytest

from kettleon.home.errors import InputError
from kettleon.recognition.hmm import random_field
from kettleon.recognition.models import crf
from kettleon.recognition.models.crf_features import crf_features
from kettleon.recognition.models.label_tuples import LabelTuples
from kettleon.recognition.models.recogniser import Labelled
from kettleon.recognition.models.registry import create
from support.labelled import ACTIVITIES, SENSORS, STEPS, toy

BLURRED = np.arange(SENSORS) < 2  # with these hidden, the order of the rows matters


def test_the_weights_on_our_engine_answer_as_crfsuite_does(tmp_path):
    taught, rows = [toy("event", 0)], toy("event", 1).rows.without(BLURRED)
    crf.trainer(LabelTuples.of(taught)).train(str(tmp_path / "model"))
    items = [{str(number): value for number, value in enumerate(row)} for row in crf_features(rows).toarray().tolist()]
    tuples = LabelTuples.of(taught).tuples
    with pycrfsuite.Tagger().open(str(tmp_path / "model")) as tagger:
        path = np.array(tagger.tag(items), int)
        marginals = np.array([[tagger.marginal(str(own), row) for own in range(len(tuples))] for row in range(STEPS)])

    model = create("crf").fit(taught, ACTIVITIES)
    assert model.smooth(rows) == pytest.approx(model.by_resident(marginals, tuples), abs=1e-4)
    assert np.array_equal(model.decode(rows), tuples[path])


def test_with_one_resident_the_factorial_crf_learns_what_crfsuite_does(monkeypatch):
    monkeypatch.setattr(random_field, "PIECE", STEPS)
    trainer = crf.trainer

    def with_every_weight(taught):
        crfsuite = trainer(taught)
        crfsuite.set("feature.possible_states", True)
        return crfsuite

    monkeypatch.setattr(crf, "trainer", with_every_weight)
    rows, labels = toy("tick", 0)
    ours, theirs = (create(name).fit([Labelled(rows, labels[:, :1])], ACTIVITIES) for name in ("factorial-crf", "crf"))
    rows = toy("tick", 1).rows.without(BLURRED)
    assert ours.smooth(rows) == pytest.approx(theirs.smooth(rows), abs=0.01)


@pytest.mark.parametrize(
    ("name", "most_tuples", "can"), [("factorial-crf", 64, True), ("crf", 64, False), ("crf", 2, True)]
)
def test_only_a_chain_for_each_resident_names_a_combination_that_was_never_seen(monkeypatch, name, most_tuples, can):
    monkeypatch.setattr(crf, "MOST_TUPLES", most_tuples)
    (rows, labels), (others, other_labels) = toy("tick", 0), Labelled.join([toy("tick", seed) for seed in range(1, 5)])
    kept = (other_labels != labels[0]).any(axis=1)
    model = create(name).fit([Labelled(others[kept], other_labels[kept])], ACTIVITIES)
    assert (model.decode(rows[:20]) == labels[0]).all() == can


def test_the_factorial_crf_refuses_too_many_combinations_and_the_linear_one_takes_them():
    rows = toy("tick", 0).rows[:80]
    taught = [Labelled(rows, np.random.default_rng(0).integers(10, size=(len(rows), 6)))]
    with pytest.raises(InputError, match=r"1,000,000 combinations.*joint-hmm"):
        create("factorial-crf").fit(taught, 10)
    assert create("crf").fit(taught, 10).decode(rows).shape == (80, 6)
