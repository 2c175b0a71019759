"""Setting check-ins up: `init` offers them, `doctor` checks them, and a command plays a test."""

import io
import sys

import pytest

from kettleon.adapters.config_file import load_config
from kettleon.home.check_ins import TEST_WORDS
from support.cli import kettleon
from support.fake_home_assistant import FakeHomeAssistant

SATELLITE = "assist_satellite.hall"


@pytest.fixture
def server(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    with FakeHomeAssistant() as server:
        monkeypatch.setenv("KETTLEON_TOKEN", server.token)
        server.areas = [{"area_id": "hall", "name": "Hall"}]
        server.add("binary_sensor.hall", area="hall", device_class="motion")
        server.add(SATELLITE, "idle", supported_features=1)
        server.add("media_player.voiceless", "idle", supported_features=512)
        server.add("light.lounge")
        yield server


def init(server, *options):
    given = ("--resident", "Mum", "--pet", "cat", "--notify", "mobile_app_phone")
    return kettleon("init", "--url", server.url, *given, *options)


def test_init_offers_what_could_play_one(server, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "stdin", io.StringIO("1, 2\n"))
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    assert "voiceless" not in init(server).output
    settings = load_config(tmp_path / "config.yaml").check_in
    assert (settings.speakers, settings.lights) == ((SATELLITE,), ("light.lounge",))


def test_it_is_never_guessed(server, tmp_path):
    init(server, "--no-input")
    assert load_config(tmp_path / "config.yaml").check_in is None
    assert "has no `check_in`" in kettleon("alerts", "test-check-in", "--config", "config.yaml").errors


def test_the_doctor_and_the_test_say_whether_it_can_be_played(server):
    init(server, "--no-input", "--check-in", SATELLITE)
    assert f"{SATELLITE} is ready" in kettleon("doctor", "--config", "config.yaml").output
    assert kettleon("alerts", "test-check-in", "--config", "config.yaml").status == 0
    assert server.service_calls == [("assist_satellite", "announce", {"entity_id": SATELLITE, "message": TEST_WORDS})]
    server.set(SATELLITE, "unavailable")
    for command in (["doctor"], ["alerts", "test-check-in"]):
        done = kettleon(*command, "--config", "config.yaml")
        assert done.status != 0
        assert "it is unavailable" in done.output
