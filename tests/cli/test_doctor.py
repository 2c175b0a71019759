import time

import pytest
import yaml

from kettleon.store.database import Store
from support.cli import kettleon
from support.fake_home_assistant import FakeHomeAssistant
from support.live import BED, DOOR, HALL, HOME


@pytest.fixture
def server(monkeypatch):
    with FakeHomeAssistant() as server:
        monkeypatch.setenv("KETTLEON_TOKEN", server.token)
        for entity in HOME["sensors"]:
            server.add(entity)
        yield server


@pytest.fixture
def doctor(server, tmp_path):
    def examine(**changes):
        config = {**HOME, "database": "home.db", "home_assistant": {"url": server.url}, **changes}
        (tmp_path / "config.yaml").write_text(yaml.safe_dump(config))
        done = kettleon("doctor", "--config", tmp_path / "config.yaml")
        lines = [line.split(maxsplit=2) for line in done.output.splitlines()]
        assert done.status == any(level == "FAILED" for level, _, _ in lines), done
        return lambda level, topic: " ".join(line[2] for line in lines if line[0] == level and topic in (line[1], "*"))

    return examine


def test_a_sound_set_up_passes_and_nothing_is_changed_or_sent(doctor, server, tmp_path):
    said = doctor()
    assert not said("FAILED", "*")
    assert all(said("ok", topic) for topic in ("connection", "clock", "rights", "sensors", "history"))
    assert [path.name for path in tmp_path.iterdir()] == ["config.yaml"]
    assert server.service_calls == []


def test_missing_unavailable_unusable_and_unrecorded_entities_are_named(doctor, server):
    server.rename(HALL, HALL + "_2")
    server.set(BED, "unavailable")
    server.set(DOOR, "ajar")
    server.rows = [row for row in server.rows if row[1] != DOOR]
    said = doctor()
    assert f"did you mean '{HALL}_2'" in said("FAILED", "sensors")
    assert "'ajar'" in said("FAILED", "sensors")
    assert BED in said("warning", "sensors")
    assert DOOR in said("warning", "history")


def test_an_ordinary_token_is_told_what_it_cannot_do(doctor, server, monkeypatch):
    monkeypatch.setenv("KETTLEON_TOKEN", server.user_token)
    said = doctor()
    assert "buttons" in said("warning", "rights")
    assert not said("FAILED", "*")
    assert server.failed_logins == 0


def test_clocks_zones_and_phones_that_do_not_match(doctor, server):
    server.clock, server.notify_services = lambda: time.time() + 600, {"mobile_app_phone_2"}
    said = doctor(timezone="Europe/Oslo")
    assert "from Home Assistant's" in said("FAILED", "clock")
    assert "Europe/Oslo" in said("warning", "zone")
    assert "notify.mobile_app_phone_2" in said("FAILED", "alerts")


def test_a_config_with_no_zone_is_told_which_to_add(doctor, server, monkeypatch):
    server.time_zone = "Europe/Oslo"
    monkeypatch.delitem(HOME, "timezone")
    assert "Add `timezone: Europe/Oslo`" in doctor()("warning", "zone")


def test_notify_entities_are_checked_and_their_limits_are_told(doctor, server):
    server.add("notify.chat", "unknown")
    server.add("notify.sms", "unavailable")
    said = doctor(notify={"caregivers": {"anna": {"channels": ["notify.chat", "notify.sms", "notify.chatt"]}}})
    assert "notify.chat is a notify entity, so its alerts have no buttons" in said("warning", "alerts")
    assert "notify.sms is unavailable" in said("FAILED", "alerts")
    assert "notify.chatt does not exist; did you mean 'notify.chat'" in said("FAILED", "alerts")


def test_the_other_checks_go_on_when_home_assistant_is_down_and_find_a_damaged_database(doctor, server, tmp_path):
    server.stop()
    Store(tmp_path / "home.db", "create").close()
    (tmp_path / "home.db").chmod(0o644)
    with (tmp_path / "home.db").open("r+b") as file:
        file.seek(5 * 4096)
        file.write(b"\xff" * 4096)
    said = doctor()
    assert "no connection" in said("FAILED", "connection")
    assert "damaged" in said("FAILED", "database")
    assert "chmod" in said("warning", "privacy")
