import pytest

from kettleon.home.clock import HOUR, MINUTE
from kettleon.home.events import State
from support.cottage import BED, COUPLE, ROOMS, Cottage
from support.pipeline import raised


def beds(*names, **changes):
    return dict.fromkeys(names, BED["bed"] | changes)


@pytest.mark.parametrize(("used", "unused"), [(["left"], ["right"]), (["left", "either"], ["right", "both"])])
def test_the_unused_side_of_a_double_bed_does_not_make_a_collapse_at_night_look_like_sleep(used, unused):
    cottage = Cottage(beds(*used, *unused)).days(12)
    cottage.erase(0, float("inf"), *unused)
    stopped = cottage.stop(11, 3, "bedroom", "hall")
    (alert,) = raised(cottage.run(stopped + 12 * HOUR), "inactivity")
    assert alert.time - stopped == pytest.approx(2 * HOUR, abs=2 * MINUTE)


@pytest.mark.parametrize(
    ("other", "description"),
    [({"room": "spare"}, {"rooms": ROOMS | {"spare": {"kind": "bedroom"}}}), ({"owner": "dad"}, {"residents": COUPLE})],
    ids=["a day bed in another room", "the partner's side"],
)
def test_a_night_on_a_mat_that_is_out_of_reach_is_no_emergency_because_another_is_empty(other, description):
    cottage = Cottage(BED | beds("other", **other), **description).days(12)
    cottage.erase(cottage.at(10, 12), cottage.at(11, 12), "bed", "other")
    cottage.say(cottage.at(10, 12), "bed", State.UNAVAILABLE)
    assert raised(cottage.run(cottage.at(11, 11)), "inactivity") == []
