"""A recorder that writes nothing is a gap. A home that is merely still is not."""

import pytest

from kettleon.adapters.history import read_history
from kettleon.home.clock import DAY, HOUR, MINUTE
from kettleon.home.config import Sensor
from kettleon.home.gap_reasons import RESTARTED, STALLED
from support.histories import HALL, HOME, KETTLE, SCHEMAS, START, write_csv, write_recorder

FROM, UNTIL, END = 3 * DAY + 4 * HOUR, 4 * DAY + 10 * HOUR, 6 * DAY


def reporting(entity, every, states=("19.5", "20"), until=END):
    return [(time, entity, states[number % len(states)]) for number, time in enumerate(range(0, until + 1, every))]


def broken(rows):
    return [row for row in rows if not FROM < row[0] < UNTIL]


MOTION, WARMTH = reporting(HALL, 10 * MINUTE, ("off", "on")), reporting("sensor.warmth", 5 * MINUTE)


def gaps(path, home=HOME):
    found = read_history(path, home).gaps
    return [(gap.start - START, gap.end - START, gap.reason) for gap in found]


@pytest.fixture(params=["csv", *SCHEMAS])
def written(request, tmp_path):
    if request.param == "csv":
        return lambda rows: write_csv(tmp_path / "history.csv", rows)
    return lambda rows: write_recorder(tmp_path / "recorder.db", rows, request.param)


def test_a_silence_that_a_thermometer_shares_is_a_gap(written):
    assert gaps(written(broken(MOTION + WARMTH))) == [(FROM, UNTIL, STALLED)]


def test_a_sensor_of_the_home_shows_it_too_if_it_tells_nothing_of_people(written):
    fridge = {"sensor.fridge": Sensor(kind="appliance", object="fridge", threshold=30)}
    rows = broken(MOTION + reporting("sensor.fridge", 5 * MINUTE, ("80", "81", "82", "2", "1", "3", "4")))
    home = HOME.model_copy(update={"sensors": HOME.sensors | fridge})
    assert gaps(written(rows), home) == [(FROM, UNTIL, STALLED)]


@pytest.mark.parametrize(
    "others",
    [
        pytest.param([], id="no other entity"),
        pytest.param(WARMTH, id="the thermometer goes on"),
        pytest.param(broken(WARMTH) + reporting("light.porch", HOUR // 2, ("on", "off")), id="a light goes on"),
        pytest.param(reporting("sensor.warmth", 5 * MINUTE, until=3 * DAY), id="the thermometer died before"),
        pytest.param(broken(reporting("binary_sensor.other", MINUTE, ("on", "off"))), id="another motion sensor"),
        pytest.param(
            broken(reporting(KETTLE, 5 * MINUTE, ("1", "2", "3", "4", "5", "6", "7"))),
            id="one of the home's own meters",
        ),
        pytest.param(
            [row for row in broken(WARMTH) if row[0] % DAY > 3 * HOUR], id="a meter that is quiet every night"
        ),
    ],
)
def test_a_still_home_is_no_gap(written, others):
    assert gaps(written(broken(MOTION) + others)) == []


@pytest.mark.parametrize(
    ("crashed", "expected"),
    [(False, [(FROM, UNTIL - 60, STALLED), (UNTIL - 60, UNTIL, RESTARTED)]), (True, [(FROM, UNTIL, RESTARTED)])],
)
def test_time_that_a_restart_accounts_for_is_not_counted_twice(tmp_path, crashed, expected):
    runs = [(0, UNTIL - 60, crashed), (UNTIL, None, False)]
    assert gaps(write_recorder(tmp_path / "recorder.db", broken(MOTION + WARMTH), runs=runs)) == expected


def test_a_bad_time_in_a_row_that_is_not_wanted_spoils_nothing(tmp_path):
    path = write_csv(tmp_path / "history.csv", MOTION + WARMTH)
    path.write_text(path.read_text() + "sensor.warmth,20,teatime\n")
    assert len(read_history(path, HOME).events) == len(MOTION)
