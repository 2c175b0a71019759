import pytest

from kettleon.adapters.guess_home import guess_home
from kettleon.home.activities import Label
from kettleon.home.config import Sensor
from kettleon.home.errors import InputError
from support.logs import each_second, read_log


def guess(folder, *entries, labels=()):
    log = read_log(folder, each_second(*entries))
    return guess_home(log.events, labels, log.rooms)


@pytest.mark.parametrize(
    ("name", "sensor"),
    [
        ("M012", Sensor(kind="motion")),
        ("D03", Sensor(kind="door")),
        ("I01", Sensor(kind="item")),
        ("KitchenAStove", Sensor(kind="motion", room="kitchen", object="stove")),
        ("BedroomBBed", Sensor(kind="motion", room="bedroom_b", object="bed")),
        ("BedroomADoor", Sensor(kind="motion", room="bedroom")),
        ("LivingRoomAChair", Sensor(kind="motion", room="living", object="chair")),
        ("front-door", Sensor(kind="door", room="hall", object="exit")),
        ("MainEntryway", Sensor(kind="motion", room="entryway", object="exit")),
        ("binary_sensor.bed_left", Sensor(kind="pressure", room="bedroom", object="bed")),
    ],
)
def test_a_name_tells_kind_room_and_object(tmp_path, name, sensor):
    home, _ = guess(tmp_path, f"{name} ON", f"{name} OFF")
    assert home.sensors == {name: sensor}


def test_a_room_in_the_log_is_used(tmp_path):
    home, _ = guess(tmp_path, "Bathroom M04 ON Toilet")
    assert home.room_kind(home.sensors["M04"]) == "bathroom"


def test_what_says_nothing_of_people_is_left_out_and_said_to_be(tmp_path):
    home, assumed = guess(
        tmp_path, "T001 21.5", "L04 ON", "KitchenATemperature 20", "binary_sensor.update ON", "AD1-A 2.8"
    )
    assert home.sensors == {"AD1-A": Sensor(kind="appliance")}
    assert "KitchenATemperature, L04, T001, binary_sensor.update" in assumed[-1]


def test_pulses_and_noughts_and_ones_are_recognised(tmp_path):
    home, _ = guess(tmp_path, "lounge ON", "lounge ON", "M01 1", "M01 0")
    assert (home.sensors["lounge"].reports, home.sensors["M01"].threshold) == ("pulse", 0.5)


def test_residents_come_from_the_labels_or_else_there_is_one(tmp_path):
    labels = [Label(resident, "sleep", 0, 1) for resident in ("r10", None, "r9")]
    assert list(guess(tmp_path, "M01 ON", labels=labels)[0].residents) == ["r9", "r10"]
    assert list(guess(tmp_path, "M01 ON")[0].residents) == ["r1"]
    with pytest.raises(InputError, match="7 residents"):
        guess(tmp_path, "M01 ON", labels=[Label(f"r{number}", "sleep", 0, 1) for number in range(7)])
