"""A mat on a guest's bed is silent, and so comes to be doubted. That says nothing of the residents' beds."""

import pytest

from kettleon.home.clock import HOUR, MINUTE
from support.cottage import BED, ROOMS, Cottage
from support.pipeline import raised

SPARE = {"spare_bed": {"kind": "pressure", "room": "spare", "object": "bed"}}
WITH_SPARE_ROOM = ROOMS | {"spare": {"kind": "bedroom"}}


@pytest.mark.parametrize("guest_nights", [0, 2])
def test_a_collapse_at_night_is_told_as_soon_as_with_no_spare_bed(guest_nights):
    cottage = Cottage(BED | SPARE, rooms=WITH_SPARE_ROOM).days(14)
    cottage.erase(cottage.at(guest_nights, 12), float("inf"), "spare_bed")
    stopped = cottage.stop(13, 3, "bedroom", "hall")
    (alert,) = raised(cottage.run(stopped + 12 * HOUR), "inactivity")
    assert alert.time - stopped == pytest.approx(2 * HOUR, abs=2 * MINUTE)


def test_a_residents_own_mat_that_dies_is_not_taken_for_a_spare():
    cottage = Cottage(BED | SPARE, rooms=WITH_SPARE_ROOM).days(16)
    cottage.erase(0, float("inf"), "spare_bed")
    cottage.erase(cottage.at(9, 12), float("inf"), "bed")
    assert [alert for alert in raised(cottage.run(), "inactivity") if alert.time > cottage.at(11, 12)] == []
