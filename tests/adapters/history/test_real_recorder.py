from datetime import UTC, datetime

import pytest

from kettleon.adapters.history import read_history
from kettleon.home.config import Home, Sensor
from kettleon.home.events import State
from kettleon.home.gap_reasons import RESTARTED
from support.ha_up import RealHomeAssistant
from support.ha_up.server import SENSORS
from support.waiting import wait_until

HALL, DOOR, PENDANT = "binary_sensor.hall_motion", "binary_sensor.front_door", "event.pendant"
HOME = Home(sensors={key: Sensor(kind="motion") for key in (*(f"binary_sensor.{name}" for name in SENSORS), PENDANT)})


def activity(history):
    return [event for event in history.events.rows() if event.state <= State.READING and event.state]


def exported(server, since):
    """The History page's CSV, made from the same history as the page makes it from."""
    entities = server.request(f"history/period/{since:%Y-%m-%dT%H:%M:%SZ}?filter_entity_id={','.join(HOME.sensors)}")
    return "entity_id,state,last_changed\n" + "".join(
        f"{row['entity_id']},{row['state']},{datetime.fromisoformat(row['last_changed']):%Y-%m-%dT%H:%M:%S.%f}"[:-3]
        + "Z\n"
        for rows in entities
        for row in rows
    )


@pytest.mark.home_assistant
def test_its_database_and_its_csv_give_what_happened_and_no_more(tmp_path):
    began, recorder, csv = datetime.now(UTC), tmp_path / "ha/home-assistant_v2.db", tmp_path / "history.csv"
    happened = []

    def change(entity, state):
        server.set(entity, state)
        now = wait_until(lambda: (found := server.request(f"states/{entity}"))["state"] == state and found)
        return datetime.fromisoformat(now["last_changed"]).timestamp()

    with RealHomeAssistant(tmp_path / "ha") as server:
        happened += [(change(DOOR, "on"), DOOR), (change(HALL, "on"), HALL)]
        change(HALL, "unavailable")
        change(HALL, "on")
        server.request(f"states/{DOOR}", {"state": "on", "attributes": {"battery": 50}})
        server.request("services/input_button/press", {"entity_id": "input_button.pendant"})
        pressed = wait_until(lambda: (state := server.request(f"states/{PENDANT}")["state"])[0].isdigit() and state)
        happened.append((datetime.fromisoformat(pressed).timestamp(), PENDANT))
        server.restart()
        happened.append((change("binary_sensor.pillbox", "on"), "binary_sensor.pillbox"))
        wait_until(lambda: read_history(recorder, HOME).end >= happened[-1][0] - 1e-6, 30)  # while it runs
        csv.write_text(exported(server, began))

    for path, tolerance in ((recorder, 1e-6), (csv, 1e-3)):
        events = activity(read_history(path, HOME))
        assert [event.sensor for event in events] == [entity for _, entity in happened]
        assert [event.time for event in events] == pytest.approx([time for time, _ in happened], abs=tolerance, rel=0)
    (gap,) = read_history(recorder, HOME).gaps
    assert gap.reason == RESTARTED
    assert happened[-2][0] < gap.start < gap.end < happened[-1][0]
