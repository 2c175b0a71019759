from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kettleon.home.pattern_mining import LONGEST, mine
from kettleon.recognition.models.caep import Caep, choose_growth


def by_definition(target, background, least_support, least_growth):
    found = {}
    for size in range(1, LONGEST + 1):
        for items in combinations(range(target.shape[1]), size):
            support, elsewhere = (rows[:, items].all(axis=1).mean() for rows in (target, background))
            grows = support >= least_support and elsewhere <= support / least_growth
            if grows and not any(part < {*items} for part in found):
                found[frozenset(items)] = (support, elsewhere)
    return found


@given(st.integers(0, 1000), st.integers(1, 150), st.sampled_from([0.05, 0.3]), st.sampled_from([1.5, 4, np.inf]))
def test_it_finds_exactly_the_minimal_emerging_patterns(seed, rows, least_support, least_growth):
    random = np.random.default_rng(seed)
    target, background = (random.random((count, 8)) < random.random(8) for count in (rows, 70))
    patterns = mine(target, background, least_support, least_growth)
    found = {frozenset(items): (support, elsewhere) for items, support, elsewhere in zip(*patterns, strict=True)}
    assert len(found) == len(patterns.items)
    assert found == by_definition(target, background, least_support, least_growth)


def test_strength_is_support_times_growth_over_growth_plus_one():
    target = np.array([[1, 1], [1, 0], [1, 1], [0, 0]], bool)
    background = np.array([[1, 0], [0, 0], [0, 0], [0, 0]], bool)
    assert mine(target, background, 0.1, 2).strength == pytest.approx([0.75 * 3 / 4, 0.5])


def test_the_chosen_growth_rate_suits_the_data():
    random = np.random.default_rng(0)
    labels = (random.random(600) < 0.45).astype(int)
    # Each item alone grows about threefold, and would crowd out the pair, which is decisive.
    sharp = np.where(labels[:, None], random.random((600, 1)) < 0.9, np.eye(3, 2, dtype=bool)[np.arange(600) % 3])
    faint = random.random((600, 2)) < np.where(np.eye(2)[labels], 0.7, 0.25)
    fold = np.arange(600) // 200
    assert choose_growth(sharp, labels, fold) > 2
    assert choose_growth(faint, labels, fold) == 2


def test_a_row_that_holds_no_pattern_goes_to_the_commonest_class():
    labels = np.array([0, 0, 1, 1, 1])
    model = Caep(2).fit(np.eye(2, dtype=bool)[labels], labels)
    assert model.predict_proba(np.array([[1, 0], [0, 0]], bool)).argmax(axis=1).tolist() == [0, 1]
