import os
import socketserver
import stat
import tempfile
import time
from collections import Counter
from pathlib import Path
from threading import Thread

import pytest

from kettleon.adapters.config_file import load_config
from kettleon.home import gap_reasons as why
from kettleon.store.database import Store
from kettleon.store.events import read_events
from kettleon.store.gaps import read_gaps
from kettleon.store.progress import read_progress
from support.cli import kettleon
from support.daemon_process import running, write_config
from support.fake_home_assistant import FakeHomeAssistant
from support.ha_up import RealHomeAssistant
from support.live import DOOR, HALL, HOME, KITCHEN
from support.pipeline import replay_into, rows
from support.waiting import wait_until

# Spread over many entities: the recorder takes minutes over thousands of changes of one.
BURST = [f"binary_sensor.burst_{number}" for number in range(30)]
BURST_INTEGRATION = f"""
from homeassistant.core import callback

async def async_setup(hass, config):
    @callback
    def burst(call):  # all in one turn of the event loop, so that no client can keep up
        for number in range(call.data["count"]):
            for entity in {BURST}:
                hass.states.async_set(entity, "off" if number % 2 else "on")

    hass.services.async_register("burst", "go", burst)
    for entity in {BURST}:
        hass.states.async_set(entity, "off")
    return True
"""


@pytest.fixture
def systemd():
    """The socket on which systemd would listen, and all that it has heard. It is read at once, or it would fill up."""
    heard = set()

    class Listener(socketserver.BaseRequestHandler):
        def handle(self):
            heard.update(self.request[0].splitlines())

    with (
        tempfile.TemporaryDirectory() as folder,  # the path must be short
        socketserver.UnixDatagramServer(f"{folder}/notify", Listener) as server,
    ):
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server.server_address, heard
        server.shutdown()


def test_it_tells_systemd_keeps_its_files_private_and_stops_cleanly(tmp_path, systemd):
    address, heard = systemd
    with FakeHomeAssistant() as server:
        for entity in HOME["sensors"]:
            server.add(entity)
        config, database = write_config(tmp_path, server, HOME), tmp_path / "home.db"
        (tmp_path / "credentials").mkdir()
        (tmp_path / "token").rename(tmp_path / "credentials/token")
        given = {"NOTIFY_SOCKET": address, "CREDENTIALS_DIRECTORY": str(tmp_path / "credentials")}
        with running(config, os.environ | given) as process:
            wait_until(lambda: heard >= {b"READY=1", b"WATCHDOG=1"}, 120)  # from two threads, so in either order
            server.set(HALL, "on")
            wait_until(lambda: rows(database, "SELECT * FROM events"))
            wait_until(lambda: server.states.get("sensor.kettleon_status", {}).get("state") == "fine")
            assert kettleon("status", "--config", config, "--check").status == 0
            assert {stat.S_IMODE(path.stat().st_mode) for path in tmp_path.glob("home.db*")} == {0o600}
            with running(config, os.environ | given) as second:
                assert second.wait(60) == 1
            process.terminate()
            assert process.wait(60) == 0
        assert server.states["sensor.kettleon_status"]["state"] == "unavailable"
    wait_until(lambda: b"STOPPING=1" in heard)
    log = (tmp_path / "service.log").read_text()
    assert "another Kettleon is running" in log
    assert not any(secret in log for secret in (server.token, HALL, "Traceback", "WARNING"))
    assert rows(database, "SELECT reason FROM gaps WHERE ended_at IS NULL") == [(why.NOT_RUNNING,)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("pets: [cat]", "no `home_assistant`"),
        ("home_assistant: {url: 'http://127.0.0.1:1'}", "no `database`"),
        ("home_assistant: {url: 'http://me:hunter2@127.0.0.1'}", "with no name, password"),
        (
            "home_assistant: {url: 'http://127.0.0.1:1'}\ndatabase: a.db\nsensors: {a.b: {kind: door}}",
            "there is no token",
        ),
    ],
)
def test_a_config_that_cannot_run_is_explained(tmp_path, text, words):
    (tmp_path / "config.yaml").write_text(text)
    errors = kettleon("run", "--config", tmp_path / "config.yaml").errors
    assert words in errors
    assert "hunter2" not in errors


@pytest.mark.home_assistant
def test_thousands_of_changes_are_each_stored_once_through_restarts_a_freeze_a_burst_and_kills(tmp_path):
    integration = tmp_path / "ha/custom_components/burst"
    integration.mkdir(parents=True)
    (integration / "__init__.py").write_text(BURST_INTEGRATION)
    (integration / "manifest.json").write_text('{"domain": "burst", "name": "Burst", "version": "1"}')
    sensors = {key: HOME["sensors"][key] for key in (HALL, KITCHEN, DOOR)}
    sensors |= {entity: {"kind": "motion", "room": "hall"} for entity in BURST}
    database, made = tmp_path / "home.db", Counter()

    def change(times):
        for sensor in (HALL, KITCHEN, DOOR) * times:
            for state in ("on", "off"):
                server.set(sensor, state)
                made[sensor, state] += 1

    def stored():
        return Counter(rows(database, "SELECT sensor, value FROM events"))

    def is_live():
        return kettleon("sql", "SELECT 1", "--db", database).status == 0 and not open_gaps() and stored() == made

    def open_gaps():
        return rows(database, "SELECT reason FROM gaps WHERE ended_at IS NULL")

    with RealHomeAssistant(tmp_path / "ha", burst={"burst": {}}) as server:
        config = write_config(tmp_path, server, {**HOME, "sensors": sensors, "notify": {}})
        change(20)
        time.sleep(62 - time.time() % 60)  # so that the service and a replay start from the same tick
        for kill in range(8):
            with running(config):
                if kill % 2:
                    wait_until(is_live, 120, every=0.2)
                change(10 + 3 * kill)
            change(5)
        server.restart()  # unwatched
        change(10)
        with running(config) as process:
            wait_until(is_live, 120, every=0.2)
            change(30)
            server.restart()
            change(30)
            wait_until(lambda: server.request("states")[-1]["entity_id"].startswith("sensor.kettleon"), 120, every=0.5)
            server.freeze()
            wait_until(lambda: open_gaps() == [(why.NOT_ANSWERING,)], 120, every=0.2)
            server.thaw()
            change(30)
            wait_until(is_live, 120, every=0.2)
            server.request("services/burst/go", {"count": 200})
            made.update({(entity, state): 100 for entity in BURST for state in ("on", "off")})
            change(30)
            wait_until(lambda: stored().total() >= made.total(), 240, every=0.5)
            finished = time.time()
            with Store(database, "read") as store:
                wait_until(lambda: _clock(store) > finished, 120, every=0.5)
            process.terminate()
            assert process.wait(60) == 0
        assert "unable to keep up" in Path(server.folder / "output.log").read_text()

    assert stored() == made
    assert Counter(reason for (reason,) in rows(database, "SELECT reason FROM gaps"))[why.RESTARTED] == 2
    with Store(database, "read") as store, store.reading() as connection:
        until = _clock(store)
        inputs = (read_events(connection, 0, until), until, read_gaps(connection, 0, until))
    replayed = replay_into(tmp_path / "replayed.db", load_config(config).home, *inputs)
    final = "SELECT resident, activity, started_at, ended_at, confidence FROM activities"
    assert rows(replayed, final) == rows(database, final) != []


def _clock(store):
    with store.reading() as connection:
        return read_progress(connection).clock
