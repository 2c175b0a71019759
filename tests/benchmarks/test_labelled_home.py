import numpy as np

from support.taught_home import DAYS, taught_home


def test_a_rotated_home_has_its_first_days_last():
    case = taught_home()
    rotated, moved = case.rotated(2), case.on_days(0, 2).stop
    assert (rotated.time(0), rotated.days) == (case.time(2), DAYS)
    assert (rotated.truth == np.roll(case.truth, -moved, axis=0)).all()
    before, after = case.events.between(case.time(0), case.time(2)), rotated.events.between(rotated.time(3), np.inf)
    assert [event.sensor for event in after.rows()] == [event.sensor for event in before.rows()]


def test_what_a_teacher_says_is_in_use_an_hour_after_the_next_midnight():
    case = taught_home()
    first_day = [label for label in case.labels if label.end <= case.time(1)]
    live = case.backtest_taught(lambda hindsight: first_day if hindsight.end == case.time(1) else []).live
    assert "asleep" not in live[: 25 * 60 + 1]
    assert "asleep" in live[25 * 60 + 1 : 27 * 60]
