"""What every model promises, on every unit of rows."""

from dataclasses import replace
from functools import cache
from typing import get_args

import numpy as np
import pytest

from kettleon.daemon.snapshots import pack, unpack
from kettleon.home.errors import InputError
from kettleon.home.settings import ModelName
from kettleon.recognition.models.recogniser import UNLABELLED, Labelled
from kettleon.recognition.models.registry import BASELINES, NAMES, create
from support.labelled import ACTIVITIES, SENSORS, toy

every_model = pytest.mark.parametrize("name", NAMES)
every_unit = pytest.mark.parametrize("unit", ["tick", "event", "segment"])


def fit(name, unit):
    return create(name).fit([toy(unit, 0), toy(unit, 1)], ACTIVITIES)


fitted = cache(fit)


def assert_sound(model, rows):
    for probabilities in (model.filter(rows)[0], model.smooth(rows)):
        assert probabilities.shape == (len(rows), model.residents, ACTIVITIES)
        assert (probabilities >= 0).all()
        assert np.allclose(probabilities.sum(axis=2), 1)
    decoded = model.decode(rows)
    assert decoded.shape == (len(rows), model.residents)
    assert np.isin(decoded, range(ACTIVITIES)).all()


@every_unit
@pytest.mark.parametrize("name", get_args(ModelName))
def test_it_learns_an_easy_home(name, unit):
    rows, labels = toy(unit, 2)
    assert (fitted(name, unit).decode(rows) == labels).all(axis=1).mean() > 0.7


@every_unit
@every_model
def test_piece_by_piece_it_says_the_same_so_it_never_looks_ahead(name, unit):
    model, rows = fitted(name, unit), toy(unit, 2).rows
    pieces, state = [], None
    for piece in (rows[:1], rows[1:1], rows[1:17], rows[17:]):
        model.filter(rows[:3], state)  # which must leave the state as it was
        probabilities, state = model.filter(piece, state)
        pieces.append(probabilities)
    assert np.allclose(np.concatenate(pieces), model.filter(rows)[0], atol=1e-4)


@every_unit
@every_model
def test_a_missing_activity_and_a_sensor_that_was_silent_in_training_leave_probabilities_finite(name, unit):
    rows = toy(unit, 2).rows
    order = np.roll(np.arange(SENSORS), 1)  # now the silent sensor speaks, and a busy one is silent
    assert_sound(fitted(name, unit), replace(rows, counts=rows.counts[:, order], measures=rows.measures[:, order]))


@every_unit
@every_model
def test_it_answers_with_no_rows_and_with_no_trusted_sensor(name, unit):
    rows = toy(unit, 2).rows
    assert_sound(fitted(name, unit), rows[:0])
    assert_sound(fitted(name, unit), rows.without(np.ones(SENSORS, bool)))


@every_unit
@every_model
def test_what_an_untrusted_sensor_says_changes_nothing(name, unit):
    rows = toy(unit, 2).rows.without(np.arange(SENSORS) == 0)
    counts, measures = rows.counts.copy(), rows.measures.copy()
    counts[:, 0], measures[:, 0] = 3, 0.5
    model = fitted(name, unit)
    assert np.allclose(model.smooth(rows), model.smooth(replace(rows, counts=counts, measures=measures)))


@every_model
def test_a_segment_is_named_alike_whatever_its_neighbours(name):
    model, rows = fitted(name, "segment"), toy("segment", 2).rows
    order = np.random.default_rng(0).permutation(len(rows))
    assert np.allclose(model.smooth(rows)[order], model.smooth(rows[order]), atol=1e-4)


@every_model
def test_the_same_seed_gives_the_same_model_and_the_daemon_can_store_it(name):
    rows = toy("tick", 2).rows
    assert np.array_equal(unpack(pack(fit(name, "tick"))).smooth(rows), fitted(name, "tick").smooth(rows))


@every_unit
@every_model
@pytest.mark.parametrize("known", [[1], [1, 2], [1, 1, 1, 2]])
def test_it_copes_with_one_example_of_an_activity_and_with_an_unlabelled_resident(name, unit, known):
    rows = toy(unit, 0).rows[:12]
    labels = np.full((len(rows), 2), UNLABELLED)
    labels[: len(known), 0] = known
    assert_sound(create(name).fit([Labelled(rows, labels)], ACTIVITIES), rows)


@every_model
def test_with_no_label_it_says_so(name):
    rows, labels = toy("tick", 0)
    with pytest.raises(InputError, match="nothing to learn"):
        create(name).fit([Labelled(rows, np.full_like(labels, UNLABELLED))], ACTIVITIES)


def test_a_config_can_choose_every_model_but_the_baselines():
    assert {*get_args(ModelName)} == {*NAMES} - {*BASELINES}
