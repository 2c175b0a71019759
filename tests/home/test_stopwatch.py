import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from kettleon.home.stopwatch import FEW_CELLS, Latest, Previous, Stopwatch
from kettleon.home.usual import MEMORY_DAYS, Usual


@given(st.lists(st.lists(st.tuples(st.integers(0, 5), st.booleans()), min_size=1), min_size=1, max_size=4))
def test_they_agree_with_a_plain_loop_in_any_batches(batches):
    stopwatch, latest, previous = Stopwatch(), Latest(), Previous()
    total, highest, before = 0, -np.inf, -np.inf
    for batch in batches:
        steps, marks = map(np.array, zip(*batch, strict=True))
        found = zip(*stopwatch.laps(steps, marks), latest.run(steps, marks), previous.run(steps), strict=True)
        for (step, mark), row in zip(batch, found, strict=True):
            total, lap, highest = (0, total, max(highest, step)) if mark else (total + step, 0, highest)
            assert row == (total, lap, highest, before)
            before = step


@given(arrays(np.int64, (12, 3), elements=st.integers(0, 5)), arrays(bool, (12, 3)), st.integers(1, 11))
def test_each_column_of_a_table_is_timed_as_it_would_be_alone(steps, resets, cut):
    steps, resets = (np.tile(table, FEW_CELLS // 12) for table in (steps, resets))  # a few rows of it are still small
    stopwatch = Stopwatch(steps.shape[1])
    found = np.hstack([stopwatch.laps(steps[rows], resets[rows]) for rows in (slice(cut), slice(cut, None))])
    for column in range(3):
        np.testing.assert_array_equal(found[..., column], Stopwatch().laps(steps[:, column], resets[:, column]))


def test_the_usual_counts_from_tomorrow_needs_two_alarms_and_forgets():
    usual, seen = Usual(), []
    for value, alarming in ((5, False), (90, True), (70, True)):
        usual.note(value, alarming)
        seen.append(usual.highest)
        usual.close_day()
    assert [*seen, usual.highest] == [0, 5, 5, 70]
    for _ in range(MEMORY_DAYS):
        usual.close_day()
    assert usual.highest == 0
