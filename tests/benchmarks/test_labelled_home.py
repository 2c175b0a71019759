import numpy as np

from support.taught_home import DAYS, taught_home


def test_a_rotated_home_has_its_first_days_last():
    case = taught_home()
    rotated, moved = case.rotated(2), case.on_days(0, 2).stop
    assert (rotated.time(0), rotated.days) == (case.time(2), DAYS)
    assert (rotated.truth == np.roll(case.truth, -moved, axis=0)).all()
    before, after = case.events.between(case.time(0), case.time(2)), rotated.events.between(rotated.time(3), np.inf)
    assert [event.sensor for event in after.rows()] == [event.sensor for event in before.rows()]
