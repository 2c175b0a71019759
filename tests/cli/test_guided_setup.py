"""`kettleon run` with no config."""

import os
import socket

import pytest

from kettleon.adapters.config_file import load_config
from support.cli import kettleon
from support.daemon_process import write_config
from support.fake_home_assistant import FakeHomeAssistant
from support.installed import log_in, open_tab, started
from support.page import client_of

LINK = r"Set Kettleon up at (\S+)"


@pytest.fixture
def server():
    with FakeHomeAssistant(time_zone="Europe/Oslo") as server:
        server.add("binary_sensor.hall_motion", device_class="motion")
        yield server


def test_until_it_is_set_up_all_say_that_nothing_is_watched_and_a_restart_or_a_loss_keeps_the_answers(server, tmp_path):
    config = tmp_path / "config.yaml"
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(f"\0{(address := f'kettleon-test-{os.getpid()}')}")
        systemd.settimeout(120)
        with started(config, "--port", 0, environment={**os.environ, "NOTIFY_SOCKET": f"@{address}"}) as run:
            assert b"READY=1\nSTATUS=NOT WATCHING" in systemd.recv(4096)
            link = run.awaits(LINK)
            assert "WARNING NOT WATCHING" in run.said()
            with client_of(url := link.partition("join")[0]) as client, client_of(url) as stranger:
                assert (client.get("health").status_code, open_tab(client).reply.status_code) == (503, 403)
                connecting = log_in(client, link)
                assert log_in(stranger, link, "Someone").reply.status_code == 410
                assert "Its address" in open_tab(client, "start").text
                assert "no connection" in connecting.send(url="http://127.0.0.1:9", token="x").errors["url"].lower()
                connecting.send(url=server.url, token=server.token).send(residents="Mum", pets="cat")
    assert not config.exists()

    with started(config) as run, client_of((link := run.awaits(LINK)).partition("join")[0]) as client:
        resumed = log_in(client, link)
        assert ("Step 3" in resumed.text, "watched before" in resumed.text) == (True, False)
        resumed.send().send()
        home = open_tab(client, "household")
        assert "Getting started" in open_tab(client, "start").send().text
        run.awaits("Watching 1 sensors")
        assert "out of date" in home.send(residents="Nobody").text
        open_tab(client, "caregivers", key="").send(key="Anna", channels="notify.mobile_app_phone")
        open_tab(client, "home").send(name="Elm Road")
    saved = load_config(config)
    assert (saved.timezone, saved.pets, list(saved.residents)) == ("Europe/Oslo", ("cat",), ["mum"])
    assert not list(tmp_path.glob("*.draft*"))
    assert config.with_suffix(".token").stat().st_mode & 0o077 == 0

    config.unlink()
    with started(config) as run, client_of((link := run.awaits(LINK)).partition("join")[0]) as client:
        assert "it is lost" in run.said()
        assert "watched before" in log_in(client, link).text
        open_tab(client, "start").send()
        run.awaits("Watching 1 sensors")
    assert load_config(config) == saved


def test_a_mistyped_name_is_pointed_out_and_a_config_that_appears_is_taken_up(server, tmp_path):
    home = {"timezone": "UTC", "sensors": {"binary_sensor.hall_motion": {"kind": "motion"}}}
    meant = write_config(tmp_path, server, home)
    with started(tmp_path / "confg.yaml", "--port", 0) as run:
        run.awaits("NOT WATCHING.*Did you mean config.yaml")
        meant.rename(tmp_path / "confg.yaml")
        run.awaits("Watching 1 sensors")
    assert not list(tmp_path.glob("*.draft*"))


def test_a_config_in_no_folder_is_an_error(tmp_path):
    done = kettleon("run", "--config", tmp_path / "nowhere/config.yaml")
    assert (done.status, "check its name" in done.errors) == (1, True)
