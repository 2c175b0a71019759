import pytest

from kettleon.home.config import Home


@pytest.mark.parametrize(
    ("sensor", "words"),
    [
        ({"kind": "motion", "name": "radar over the sofa"}, "radar over the sofa"),
        ({"kind": "pressure", "object": "bed", "room": "living_room", "owner": "dad"}, "Dad's bed sensor"),
        ({"kind": "appliance", "object": "tv", "room": "living_room"}, "living room TV sensor"),
        ({"kind": "door", "object": "exit"}, "outer door sensor"),
        ({"kind": "motion"}, "M021 motion sensor"),
    ],
)
def test_a_sensor_is_called_by_the_best_that_is_known_of_it(sensor, words):
    home = Home(residents={"dad": {"name": "Dad"}}, rooms={"living_room": {}}, sensors={"M021": sensor})
    assert home.sensor_name("M021") == words
