"""Starts, stops and drives the real Home Assistant. Its port, tokens and states outlast a restart."""

import json
import os
import shutil
import signal
import socket
import subprocess
import urllib.request
from pathlib import Path

from ..waiting import wait_until
from .install import installed_python

HOST = "127.0.0.1"
PATIENCE = 120
# binary_sensor.NAME, of this device class, follows input_select.NAME.
SENSORS = {
    "hall_motion": "motion",
    "kitchen_motion": "motion",
    "front_door": "door",
    "fridge_door": "opening",
    "bed_pressure": "occupancy",
    "pillbox": "vibration",
}
NEEDED = {"websocket_api", "config", "recorder", "history"}


class RealHomeAssistant:
    def __init__(self, folder, **packages):
        """`packages` are further pieces of Home Assistant's configuration, by name."""
        self.folder = folder
        self.token = self.user_token = self._process = None
        with socket.create_server((HOST, 0)) as probe:
            self._port = probe.getsockname()[1]
        self.url = f"http://{HOST}:{self._port}"
        if (folder / ".storage").exists() and not (folder / "tokens.json").exists():
            raise RuntimeError(f"{folder} belongs to another Home Assistant; use a new folder")
        for name, package in {"sample": _sample_sensors(), **packages}.items():
            _write_json(folder / "packages" / f"{name}.yaml", package)  # JSON is valid YAML
        shutil.copy(Path(__file__).with_name("configuration.yaml"), folder)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        # Version 1 of this store is migrated straight into the confirmed HTTP settings.
        listen = {"server_host": [HOST], "server_port": self._port}
        _write_json(self.folder / ".storage/http", {"version": 1, "minor_version": 1, "key": "http", "data": listen})
        command = [installed_python(), "-I", Path(__file__).with_name("inside.py"), self.folder]
        environment = {name: value for name, value in os.environ.items() if not name.startswith("SUPERVISOR")}
        with (self.folder / "output.log").open("w") as output:
            self._process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, env=environment
            )
        try:
            wait_until(self._is_ready, PATIENCE, every=0.1)
        except BaseException:
            self.stop()
            raise

    def stop(self):
        self._process.terminate()
        self.thaw()
        try:
            self._process.wait(PATIENCE)
        finally:
            self._process.kill()

    def restart(self):
        self.stop()
        self.start()

    def freeze(self):
        self._process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self._process.send_signal(signal.SIGCONT)

    def set(self, entity, state):
        """Moves one of the sample sensors to on, off, unavailable or unknown."""
        select = entity.replace("binary_sensor.", "input_select.")
        self.request("services/input_select/select_option", {"entity_id": select, "option": state})

    def request(self, path, body=None):
        """A call to the REST API as the administrator: a POST if there is a body."""
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(f"{self.url}/api/{path}", data, {"Authorization": f"Bearer {self.token}"})
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=PATIENCE) as response:
            return json.load(response)

    def _is_ready(self):
        if self._process.poll() is not None:
            raise RuntimeError(f"Home Assistant stopped:\n{(self.folder / 'output.log').read_text()[-3000:]}")
        try:
            tokens = json.loads((self.folder / "tokens.json").read_text())
            self.token, self.user_token = tokens["token"], tokens["user_token"]
            config = self.request("config")
        except OSError:
            return False
        if config["state"] == "RUNNING" and (missing := NEEDED - set(config["components"])):
            raise RuntimeError(f"Home Assistant failed to set up {', '.join(sorted(missing))}")
        return config["state"] == "RUNNING"


def _sample_sensors():
    sensors = []
    for name, device_class in SENSORS.items():
        source = f"states('input_select.{name}')"
        sensors.append(
            {
                "name": name.replace("_", " ").capitalize(),
                "unique_id": name,
                "device_class": device_class,
                "state": f"{{{{ none if {source} == 'unknown' else {source} == 'on' }}}}",
                "availability": f"{{{{ {source} != 'unavailable' }}}}",
            }
        )
    selects = {name: {"options": ["off", "on", "unavailable", "unknown"]} for name in SENSORS}
    return {"input_select": selects, "template": [{"binary_sensor": sensors}]}


def _write_json(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(data))
