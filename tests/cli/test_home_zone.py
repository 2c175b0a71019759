"""Home Assistant's data is never taken to be of a home in UTC."""

import pytest
import yaml

from kettleon.home.clock import DAY, HOUR
from support.cli import kettleon
from support.daemon_process import running, write_config
from support.fake_home_assistant import FakeHomeAssistant
from support.histories import DOOR, HALL, HOME, write_csv
from support.pipeline import rows
from support.waiting import wait_until

ZONE = "America/Los_Angeles"


@pytest.fixture
def server(monkeypatch):
    with FakeHomeAssistant(time_zone=ZONE) as server:
        monkeypatch.setenv("KETTLEON_TOKEN", server.token)
        yield server


@pytest.fixture
def history(tmp_path, monkeypatch):
    """Someone goes out at 17:00 in Los Angeles, which is 01:00 in UTC."""
    monkeypatch.chdir(tmp_path)
    uses = [*((time, HALL) for time in range(16 * HOUR, DAY + HOUR + 1, 600)), (DAY + HOUR + 20, DOOR)]
    uses += [(DAY + 3 * HOUR, DOOR), (DAY + 3 * HOUR + 20, HALL)]
    states = [(time + delay, entity, state) for time, entity in uses for delay, state in ((0.5, "on"), (9, "off"))]
    return write_csv(tmp_path / "history.csv", [(15 * HOUR, DOOR, "off"), *states])


def configured(folder, **keys):
    (folder / "home.yaml").write_text(yaml.safe_dump(HOME.model_dump(exclude_defaults=True) | keys))
    return "--config", "home.yaml"


def going_out(folder):
    """The local hour, and the number of `night_exit` alerts."""
    query = "SELECT substr(min(local_time), 12, 2), (SELECT count(*) FROM alerts WHERE kind = 'night_exit') FROM events"
    return rows(folder / "home.db", f"{query} WHERE sensor = ?", DOOR)[0]


@pytest.mark.parametrize("has_config", [False, True])
def test_import_with_no_zone_is_refused_and_stores_nothing(history, tmp_path, has_config):
    done = kettleon("import", history, "--db", "home.db", *(configured(tmp_path) if has_config else ()))
    assert (done.status, (tmp_path / "home.db").exists()) == (1, False)
    assert "--timezone" in done.errors


def test_import_takes_the_zone_of_the_configs_home_assistant(history, tmp_path, server):
    kettleon("import", history, "--db", "home.db", *configured(tmp_path, home_assistant={"url": server.url}))
    assert going_out(tmp_path) == ("17", 0)


def test_a_config_that_says_utc_is_believed(history, tmp_path, server):
    config = configured(tmp_path, timezone="UTC", home_assistant={"url": server.url})
    kettleon("import", history, "--db", "home.db", *config)
    assert going_out(tmp_path) == ("01", 1)


def test_a_zone_that_was_given_is_remembered_for_when_home_assistant_cannot_be_asked(history, tmp_path, server):
    config = configured(tmp_path, home_assistant={"url": server.url})
    server.stop()
    assert "no connection" in kettleon("import", history, "--db", "home.db", *config).errors
    for options in ((*config, "--timezone", ZONE.lower()), config, ()):
        assert kettleon("import", history, "--db", "home.db", *options).status == 0
        assert going_out(tmp_path) == ("17", 0)


def test_the_service_takes_home_assistants_zone_once_it_can_and_tries_a_rejected_token_once(tmp_path, server):
    config, database = write_config(tmp_path, server, HOME.model_dump(exclude_defaults=True)), tmp_path / "home.db"
    (tmp_path / "token").write_text("mistyped")
    with running(config):
        wait_until(lambda: "rejected the token" in kettleon("status", "--db", database).output, 120, every=0.2)
        assert "no timezone" in kettleon("status", "--db", database).output
        assert server.failed_logins == 1
        (tmp_path / "token").write_text(server.token)
        wait_until(lambda: "no timezone" not in kettleon("status", "--db", database).output, 120, every=0.2)
        assert ZONE in rows(database, "SELECT home FROM description")[0][0]


@pytest.mark.parametrize(("zone", "words"), [("Los Angeles", f"did you mean '{ZONE}'"), (ZONE, "says Europe/Oslo")])
def test_a_wrong_or_contrary_zone_is_explained(history, tmp_path, zone, words):
    config = configured(tmp_path, timezone="Europe/Oslo")
    assert words in kettleon("import", history, "--db", "home.db", *config, "--timezone", zone).errors


@pytest.mark.parametrize(
    "command", [("replay", "--db", "home.db"), ("evaluate", "--protocol", "forward"), ("patterns",)]
)
def test_no_other_command_takes_a_history_file(history, command):
    assert "`kettleon import`" in kettleon(*command, history).errors
