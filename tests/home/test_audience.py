import pytest

from kettleon.home.audience import Audience
from kettleon.home.config import Home


def for_dad(other, key="mum", own="Dad", **described):
    home = Home(residents={"dad": {"name": own}, key: {"name": other}}, **described)
    return Audience(home, "dad", {"dad": own, key: other})


@pytest.mark.parametrize(
    ("other", "key", "text", "expected"),
    [
        ("Mum", "mum", "Neither Mum nor Dad. Based on Mum's bed. Look.", "Neither another resident nor Dad. Look."),
        ("Mary", "mum", "Mum's door is open.", "Another resident's door is open."),
        ("Mum", "mum", "Still in the mums room.", "Still in another resident's room."),
        ("Mrs. O'Neil (Ann)", "r2", "Not Mrs. O'Neil (Ann) or Dad.", "Not another resident or Dad."),
        ("June", "june", "Not June, since Monday 3 June.", "Not another resident, since Monday 3 June."),
        ("May", "may", "Someone may need help.", "Someone may need help."),
        ("Al", "al", "All is well at the usual time.", "All is well at the usual time."),
    ],
)
def test_anothers_name_is_taken_out_and_ordinary_words_are_not(other, key, text, expected):
    assert for_dad(other, key).masked(text) == expected


def test_a_name_that_holds_anothers_is_kept_whole():
    assert for_dad("Ann", "ann", own="Mary Ann").masked("Mary Ann and Ann.") == "Mary Ann and another resident."


def test_a_sensor_is_anothers_by_its_owner_its_room_or_its_name():
    sensors = {
        "bed": {"kind": "pressure", "owner": "mum"},
        "desk": {"kind": "motion", "room": "study"},
        "binary_sensor.mums_chair": {"kind": "pressure"},
        "pills": {"kind": "item", "name": "Mum's pills"},
        "hall": {"kind": "motion"},
        "own": {"kind": "item", "owner": "dad"},
    }
    audience = for_dad("Mum", rooms={"study": {"owner": "mum"}}, sensors=sensors)
    assert list(filter(audience.includes_sensor, sensors)) == ["hall", "own"]
    assert not audience.includes_room("study")
