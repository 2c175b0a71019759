import math
from itertools import combinations

import pytest

from kettleon.evaluation import api
from kettleon.evaluation.simulator.floor_plan import build_home


@pytest.mark.parametrize("plan", ["house", "bungalow", "flat"])
@pytest.mark.parametrize("residents", [1, 6])
def test_rooms_do_not_overlap_and_each_sensor_is_in_its_own(plan, residents):
    home = build_home(api.Scenario(days=1, plan=plan, residents=residents, shared_bedrooms=False, sensors=90))
    middles = {}
    for room in home.rooms.keys() - {"hall", "landing"}:
        xs, ys = zip(*(sensor.position for sensor in home.sensors.values() if sensor.room == room), strict=True)
        assert max(xs) - min(xs) <= 4
        middles[room] = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
    assert min(math.dist(*pair) for pair in combinations(middles.values(), 2)) > 2
    assert math.dist(middles["living"], middles["kitchen"]) < 6


def test_the_config_that_is_written_has_the_positions(tmp_path):
    life = api.simulate(api.Scenario(days=1))
    life.write(tmp_path)
    assert api.load_config(tmp_path / "home.yaml").sensors == life.home.sensors
    assert life.home.sensors["front_door"].position == (0, 0)


@pytest.mark.parametrize("position", ["[1]", "[1, 2, 3]", "3", "[1, north]", "[.nan, 0]", "[1e99, 0]"])
def test_a_position_that_is_no_pair_of_numbers_is_refused_by_its_line(tmp_path, position):
    (tmp_path / "home.yaml").write_text(f"sensors:\n  m1:\n    kind: motion\n    position: {position}\n")
    with pytest.raises(api.KettleonError, match=r"line 4.*position"):
        api.load_config(tmp_path / "home.yaml")
