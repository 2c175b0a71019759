"""The app, beside a stand-in for what the Supervisor's source says that it does."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import time
import tomllib
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import pytest
import yaml
from starlette.applications import Starlette

from kettleon.adapters import systemd
from kettleon.cli.home_assistant_app import prepare_app
from kettleon.home.events import Event, Events, State
from kettleon.home.settings import WebSettings
from kettleon.store.database import Store
from kettleon.store.events import add_events
from kettleon.web.health import health_route
from kettleon.web.server import serving_app
from support.cli import kettleon
from support.daemon_process import running, write_config
from support.fake_home_assistant import FakeHomeAssistant
from support.live import HALL, HOME
from support.pipeline import rows
from support.waiting import wait_until

ROOT = Path(__file__).parents[2]
APP = yaml.safe_load((ROOT / "config.yml").read_text())
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())


@pytest.fixture
def supervisor():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.calls.append((self.path, self.headers["Authorization"], body))
            self.send_response(server.status)
            self.end_headers()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.calls, server.status, server.url = [], 200, f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def data(tmp_path, monkeypatch, supervisor):
    """The app's data folder, with the manifest's variables leading to it."""
    (tmp_path / "data").mkdir()
    places = {"STATE_DIRECTORY": tmp_path / "data", "KETTLEON_WATCHDOG_FILE": tmp_path / "alive"}
    places["KETTLEON_SUPERVISOR"] = supervisor.url
    assert places.keys() == APP["environment"].keys()
    for name, value in (places | {"KETTLEON_CONFIG": tmp_path / "data/config.yaml"}).items():
        monkeypatch.setenv(name, str(value))
    return tmp_path / "data"


def run_inside(command):
    program, *arguments = shlex.split(command)
    assert (program, kettleon(*arguments).status) == ("kettleon", 0)


def copy_out(data):
    def left_out(folder, names):
        return [name for name in names if any(Path(folder, name).match(each) for each in APP["backup_exclude"])]

    return shutil.copytree(data, data.with_name("backup"), ignore=left_out)


def restore(backup, data):
    shutil.rmtree(data)
    shutil.copytree(backup, data)


def hear(store):
    with store.writing() as connection:
        add_events(connection, Events.of([Event(1.7e9, HALL, State.ON)]))


def heard(data):
    return rows(data / "home.db", "SELECT sensor FROM events WHERE value = 'on'")


def test_the_supervisor_finds_one_manifest_and_it_keeps_up_with_the_package():
    listed = subprocess.run(["git", "ls-files"], cwd=ROOT, capture_output=True, text=True, check=True).stdout.split()
    scanned = [name for name in listed if Path(name).match("config.*") and name.endswith((".yaml", ".yml", ".json"))]
    assert scanned == ["config.yml"]
    assert yaml.safe_load((ROOT / "repository.yaml").read_text())["name"]
    assert (APP["version"], APP["ingress_port"]) == (PROJECT["project"]["version"], WebSettings().port)
    copied = {line[1:] for line in (ROOT / ".dockerignore").read_text().splitlines() if line.startswith("!")}
    assert copied >= {"container", *PROJECT["tool"]["setuptools"]["package-dir"].values()}


def test_the_watchdog_and_the_panel_are_turned_on_until_that_has_worked_once(data, supervisor, monkeypatch, capsys):
    monkeypatch.setenv("SUPERVISOR_TOKEN", "secret")
    for status in (502, 200, 200):
        supervisor.status = status
        prepare_app(supervisor.url, None, None)
    options = {"watchdog": True, "ingress_panel": True}
    assert supervisor.calls == [("/addons/self/options", "Bearer secret", options)] * 2
    assert capsys.readouterr().err.count("Turn on Watchdog") == 1


def test_a_hot_backup_is_restored_from_its_copy_and_the_service_goes_on(data):
    with FakeHomeAssistant() as server:
        for entity in HOME["sensors"]:
            server.add(entity)
        config = write_config(data, server, HOME)
        (data / "backups").mkdir()
        (data / "backups/home-2027-03-01.db").touch()
        with running(config):
            wait_until(data.with_name("alive").exists, 120)
            assert kettleon("people", "invite", "Anna").status == 0
            server.set(HALL, "on")
            wait_until(lambda: heard(data))
            run_inside(APP["backup_pre"])
            backup = copy_out(data)
            run_inside(APP["backup_post"])
            assert not [*data.glob("*snapshot*"), *data.glob("*restored")]
        kept = {path.name for path in backup.iterdir()}
        assert "home.db.logins" in kept
        assert not kept & {"backups", "home.db.cache", "home.db.running"}

        (backup / "home.db").write_bytes(b"torn while it was being copied")
        restore(backup, data)
        data.with_name("alive").unlink()
        server.has_history = False
        with running(config):
            wait_until(data.with_name("alive").exists, 120)
    assert heard(data) == [(HALL,)]
    assert rows(data / "home.db", "PRAGMA integrity_check") == [("ok",)]


def test_an_app_that_had_died_is_restored_whole_though_no_copy_was_made(data, supervisor):
    with Store(data / "home.db", "create") as store:  # while it is open, the event is only in the log
        hear(store)
        backup = copy_out(data)
    restore(backup, data)
    prepare_app(supervisor.url, None, None)
    assert heard(data) == [(HALL,)]


def test_a_copy_left_by_a_crash_does_not_put_the_database_back(data, supervisor):
    with Store(data / "home.db", "create") as store:
        run_inside(APP["backup_pre"])
        hear(store)
    prepare_app(supervisor.url, None, None)
    assert (heard(data), list(data.glob("*snapshot*"))) == ([(HALL,)], [])


@pytest.mark.parametrize("config", [None, "database: home.db\nsensors: [broken"])
def test_a_backup_works_during_set_up_and_with_a_broken_config(data, config):
    if config:
        (data / "config.yaml").write_text(config)
        Store(data / "home.db", "create").close()
    run_inside(APP["backup_pre"])
    assert (data / "home.db.snapshot").exists() == bool(config)
    run_inside(APP["backup_post"])


def health_check(address):
    environment = os.environ | {"KETTLEON_PORT": address.rstrip("/").rpartition(":")[2]}
    command = [sys.executable, "-I", ROOT / "container/health_check.py"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    return done.returncode, done.stdout.strip()


def page(reason):
    return serving_app(Starlette(routes=[health_route(lambda: reason)]), WebSettings(port=0))


def test_under_docker_it_is_healthy_only_while_it_watches():
    with page(None) as address:
        assert health_check(address) == (0, "Watching.")
    with page("set-up is not finished") as address:
        assert health_check(address) == (1, "Not watching: set-up is not finished.")
    assert health_check(address)[0] == 1


def test_under_the_supervisor_it_fails_only_when_a_restart_could_help(data):
    with page("set-up is not finished") as address:
        assert health_check(address)[0] == 1
        systemd.notify(READY=1)
        assert health_check(address) == (0, "Not watching: set-up is not finished.")
    with page(None) as address:
        os.utime(data.with_name("alive"), (0, time.time() - 11 * 60))
        systemd.notify(STATUS="which is no progress")
        assert health_check(address)[0] == 1
        systemd.notify(WATCHDOG=1)
    assert health_check(address)[0] == 0  # a page that is off is no reason to stop watching
