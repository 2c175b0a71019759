from dataclasses import replace

import pytest

from kettleon.home.config import Room
from kettleon.home.events import Events
from kettleon.sensors.placement import weakest_room
from kettleon.sensors.sampler import Sampler
from support.cottage import BED, SENSORS, Cottage


def recorded(cottage):
    return Sampler(cottage.home).sample(Events.of(cottage.events), (), cottage.at(0, 0), cottage.at(4, 0))


@pytest.mark.parametrize(
    ("lacking", "room"), [("front_door", "hall"), ("bathroom", "bathroom"), ("kitchen", "kitchen")]
)
def test_the_config_alone_shows_an_unwatched_door_or_room(lacking, room):
    home = Cottage(sensors={key: sensor for key, sensor in SENSORS.items() if key != lacking}).home
    assert weakest_room(home, None).room == room


def test_rooms_that_were_given_no_kind_go_by_their_names():
    home = Cottage().home
    assert weakest_room(home.model_copy(update={"rooms": dict.fromkeys(home.rooms, Room())}), None).room == "bedroom"


def test_a_room_whose_sensor_has_failed_is_unwatched():
    cottage = Cottage(BED).days(4)
    frame = recorded(cottage)
    assert "fewest" in weakest_room(cottage.home, frame).reason
    working = frame.trusted & [key != "living" for key in cottage.home.sensors]
    assert weakest_room(cottage.home, replace(frame, trusted=working)).room == "living"


def test_it_names_the_room_in_which_people_go_unseen_for_longest():
    cottage = Cottage().days(4)
    assert weakest_room(cottage.home, recorded(cottage))[:2] == ("bedroom", "a mat in the bed")
    for day in range(4):
        cottage.erase(cottage.at(day, 14), cottage.at(day, 19))
    advice = weakest_room(cottage.home, recorded(cottage))
    assert str(advice).startswith("One more sensor would help most in the living room: a mat on the usual seat.")
