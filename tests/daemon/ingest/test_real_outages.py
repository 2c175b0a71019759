"""`kettleon run` beside the real Home Assistant, when a hub fails and after a long break."""

import time

import pytest

from kettleon.adapters.config_file import load_config
from kettleon.adapters.home_assistant.client import HomeAssistant
from kettleon.daemon.ingest.backfill import Backfill
from kettleon.daemon.ingest.disconnections import DowntimeEvidence
from kettleon.home import gap_reasons as why
from kettleon.home.clock import HOUR
from kettleon.home.events import Gap, State
from kettleon.store.database import Store
from kettleon.store.events import read_events
from kettleon.store.progress import read_progress
from kettleon.store.service import write_service
from kettleon.store.status import read_status
from support.daemon_process import running, write_config
from support.ha_up import RealHomeAssistant
from support.pipeline import rows
from support.waiting import wait_until

pytestmark = pytest.mark.home_assistant

SENSORS = [f"binary_sensor.motion_{number}" for number in range(24)]
HOME = {"timezone": "UTC", "residents": {"mum": {}}, "sensors": {sensor: {"kind": "motion"} for sensor in SENSORS}}
# Sets states as of any time, so that the recorder can hold hours that the test does not wait for.
HUB_INTEGRATION = """
async def async_setup(hass, config):
    async def report(call):
        for entity in call.data["entities"]:
            hass.states.async_set(entity, call.data["state"], timestamp=call.data["time"])

    hass.services.async_register("hub", "report", report)
    return True
"""


@pytest.fixture
def server(tmp_path):
    integration = tmp_path / "ha/custom_components/hub"
    integration.mkdir(parents=True)
    (integration / "__init__.py").write_text(HUB_INTEGRATION)
    (integration / "manifest.json").write_text('{"domain": "hub", "name": "Hub", "version": "1"}')
    with RealHomeAssistant(tmp_path / "ha", hub={"hub": {}}) as server:
        yield server


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "home.db", "create") as store:
        yield store


def report(server, entities, state, at=None):
    server.request("services/hub/report", {"entities": entities, "state": state, "time": at or time.time()})


def recorded(server):
    query = "SELECT count(*) FROM states JOIN states_meta m USING (metadata_id) WHERE m.entity_id LIKE '%.motion%'"
    return rows(server.folder / "home-assistant_v2.db", query)[0][0]


def read(store, query, *arguments):
    with store.reading() as connection:
        return query(connection, *arguments)


def wait_for_a_tick(store):
    since = time.time()
    wait_until(lambda: (read(store, read_progress).clock or 0) > since, 240, every=0.5)


def test_a_hub_that_drops_most_sensors_is_a_gap_and_the_verdict_is_blind(server, store, tmp_path):
    def gaps():
        return [(gap.reason, gap.ended_at) for gap in read(store, read_status, time.time()).gaps]

    report(server, SENSORS, "off")
    with running(write_config(tmp_path, server, HOME)):
        wait_for_a_tick(store)
        assert gaps() == []
        report(server, SENSORS[1:], "unavailable")
        assert wait_until(gaps) == [(why.MOST_UNAVAILABLE, None)]
        report(server, SENSORS[:1], "on")
        wait_until(lambda: rows(store.path, "SELECT sensor, value FROM events") == [(SENSORS[0], "on")])
        assert read(store, read_status, time.time()).verdict == "blind"
        report(server, SENSORS[1:], "off")
        wait_until(lambda: not gaps())
    assert rows(store.path, "SELECT count(*) FROM gaps WHERE reason = ?", why.MOST_UNAVAILABLE) == [(1,)]


def test_after_eight_hours_history_fills_the_break_and_no_sensor_is_at_fault(server, store, tmp_path):
    broke_at = int(time.time()) - 8 * HOUR
    report(server, ["binary_sensor.motion_old"], "off", broke_at - 2 * HOUR)
    wait_until(lambda: recorded(server), 60, every=0.5)
    server.restart()  # only then does the recorder look up how far back it reaches
    report(server, SENSORS, "off", broke_at - HOUR)
    for minutes in range(30, 8 * 60, 30):  # most sensors keep still throughout
        for delay, state in enumerate(("on", "off")):
            report(server, [SENSORS[minutes // 30 % 3]], state, broke_at + 60 * minutes + delay)
    wait_until(lambda: recorded(server) == 1 + 24 + 30, 60, every=0.5)
    with store.writing() as connection:
        write_service(connection, heard_at=broke_at)
    with running(write_config(tmp_path, server, HOME)):
        wait_for_a_tick(store)
    assert State.UNAVAILABLE not in read(store, read_events, 0, time.time()).state
    assert rows(store.path, "SELECT count(*) FROM events") == [(30,)]
    assert rows(store.path, "SELECT kind FROM alerts WHERE kind IN ('sensor_fault', 'blind')") == []
    # If this machine was started meanwhile, the time back to the change before is rightly taken for a power cut.
    assert rows(store.path, "SELECT total(minutes) FROM gaps")[0][0] <= 31
    assert rows(store.path, "SELECT reason, round(minutes / 60) FROM downtime") == [(why.NOT_RUNNING, 8)]


def test_hours_in_which_the_recorder_wrote_nothing_stay_a_gap(server, store, tmp_path):
    broke_at, warmth = int(time.time()) - 8 * HOUR, "sensor.warmth"
    report(server, ["binary_sensor.motion_old"], "off", broke_at - 50 * HOUR)
    wait_until(lambda: recorded(server), 60, every=0.5)
    server.restart()
    report(server, SENSORS, "off", broke_at - HOUR)
    for number, minutes in enumerate(range(-49 * 60, 8 * 60, 20)):
        if not 60 < minutes < 6 * 60:
            report(server, [warmth], str(number), broke_at + 60 * minutes)
    server.request(f"states/{warmth}", {"state": "19", "attributes": {"device_class": "temperature"}})
    report(server, SENSORS[:1], "on")
    wait_until(lambda: recorded(server) == 1 + 24 + 1, 60, every=0.5)
    # Not through the service, which takes the time before this machine's start for a power cut.
    evidence = DowntimeEvidence(Gap(broke_at, None, why.NOT_RUNNING), time.time(), booted_at=0)
    config = load_config(write_config(tmp_path, server, HOME))
    with HomeAssistant(config.home_assistant, server.token).connect() as connection:
        backfill = Backfill(store, connection, config.sensors, {sensor: sensor for sensor in SENSORS}, evidence)
        backfill.join(broke_at, time.time(), list, {})
    assert rows(store.path, "SELECT round(minutes / 60) FROM gaps WHERE reason = ?", why.STALLED) == [(5,)]
