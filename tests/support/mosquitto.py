"""A real Mosquitto on loopback, and a plain client that keeps what it hears."""

import getpass
import json
import os
import re
import shutil
import signal
import socket
import subprocess
from pathlib import Path

from paho.mqtt.client import Client, MQTTv5
from paho.mqtt.enums import CallbackAPIVersion

from .waiting import wait_until

HOST = "127.0.0.1"
MANUAL = Path(__file__).parents[2] / "docs" / "mqtt.md"
LOGINS = ("elm", "oak", "overview")


def from_manual(language):
    return re.search(rf"```{language}\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]


class Mosquitto:
    """It keeps nothing over a restart. If `guarded`, it has the manual's set-up, with TLS and the `LOGINS`."""

    def __init__(self, folder, guarded=False):
        self.folder, self.guarded, self._clients = folder, guarded, []
        with socket.create_server((HOST, 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"{'mqtts' if guarded else 'mqtt'}://{HOST}:{self.port}"
        (folder / "certs").mkdir(parents=True)
        self.ca_file = folder / "certs" / "broker.crt"
        settings = self._guard() if guarded else "listener 8883\nallow_anonymous true\n"
        settings = settings.replace("listener 8883", f"listener {self.port} {HOST}")
        (folder / "mosquitto.conf").write_text(f"user {getpass.getuser()}\n{settings}")

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        for client in self._clients:
            client.close()
        self.stop()

    def start(self):
        program = shutil.which("mosquitto", path=f"{os.environ['PATH']}:/usr/sbin")
        assert program, "these tests need Mosquitto"
        with (self.folder / "log").open("w") as log:
            self._process = subprocess.Popen([program, "-c", self.folder / "mosquitto.conf"], stderr=log)
        wait_until(lambda: " running" in self.log or self._process.poll() is not None)
        assert self._process.poll() is None, self.log

    def stop(self):
        self._process.kill()
        self._process.wait()

    def freeze(self):
        self._process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self._process.send_signal(signal.SIGCONT)

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def settings(self, login, **more):
        """For a config's `mqtt`."""
        secure = {"password": f"secret of {login}", "ca_file": str(self.ca_file)} if self.guarded else {}
        return {"url": self.url, "id": login, **secure, **more}

    def client(self, login=None, client_id=""):
        self._clients.append(Listener(self, login, client_id))
        return self._clients[-1]

    def _guard(self):
        key = self.ca_file.with_suffix(".key")
        request = f"req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={HOST}"
        names = ["-addext", f"subjectAltName=IP:{HOST}", "-keyout", key, "-out", self.ca_file]
        subprocess.run(["openssl", *request.split(), *names], check=True, capture_output=True)
        (self.folder / "acl").write_text(from_manual("text"))
        (passwords := self.folder / "passwords").touch(0o600)
        for login in LOGINS:
            subprocess.run(["mosquitto_passwd", "-b", passwords, login, f"secret of {login}"], check=True)
        return from_manual("ini").replace("/etc/mosquitto", str(self.folder))


class Listener:
    """Hears all that its login may. `latest` is by topic, and loses a topic that is cleared."""

    def __init__(self, broker, login, client_id):
        self.heard, self.latest, self._verdicts, subscribed = [], {}, {}, []
        client = self._client = Client(CallbackAPIVersion.VERSION2, client_id, protocol=MQTTv5)
        if login:
            client.username_pw_set(login, f"secret of {login}")
            client.tls_set(str(broker.ca_file))
        client.on_connect = lambda *_: client.subscribe("#")
        client.on_subscribe = lambda *_: subscribed.append(True)
        client.on_publish = lambda _client, _data, number, reason, _properties: self._verdicts.update({number: reason})
        client.on_message = self._keep
        client.connect(HOST, broker.port)
        client.loop_start()
        wait_until(lambda: subscribed)

    def json(self, topic):
        return json.loads(self.latest.get(topic, "{}"))

    def publish(self, topic, payload, retain=False):
        """Whether the broker took it."""
        text = payload if isinstance(payload, str | bytes) else json.dumps(payload)
        number = self._client.publish(topic, text, qos=1, retain=retain).mid
        wait_until(lambda: number in self._verdicts)
        return not self._verdicts[number].is_failure

    def close(self):
        self._client.disconnect()
        self._client.loop_stop()

    def _keep(self, _client, _data, message):
        text = message.payload.decode(errors="replace")
        self.heard.append((message.topic, text))
        self.latest = {topic: kept for topic, kept in {**self.latest, message.topic: text}.items() if kept}
