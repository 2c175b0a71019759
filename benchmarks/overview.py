"""`kettleon overview` with 1,000 simulated homes, each on its own connection to a Mosquitto on loopback."""

from __future__ import annotations

import itertools
import resource
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import yaml
from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion, MQTTProtocolVersion

from kettleon.home.measures import MEASURES
from kettleon.home.shared_status import ONLINE, SharedAlert, SharedMeasure, SharedMeasures, SharedStatus, topic
from tests.support.mosquitto import HOST, Mosquitto

from .figure import Figure, best_seconds
from .processes import KETTLEON, peak_megabytes

HOMES, TRIALS = 1000, 20
ROUND = 10  # seconds in which every home speaks once, which is six times as often as real ones


class SimulatedHome:
    """It has no thread, and never reads: a thousand threads would measure this process instead."""

    def __init__(self, home_id: str, port: int, number: int) -> None:
        self.id, self.alerts = home_id, [_alert("notice", "Mum is getting up later than she did.")] * (number % 10 == 0)
        self._client = Client(CallbackAPIVersion.VERSION2, protocol=MQTTProtocolVersion.MQTTv5)
        self._client.connect(HOST, port, keepalive=3600)
        self._lock = threading.Lock()
        self._client.publish(topic(home_id, "availability"), ONLINE, retain=True)
        self._client.publish(topic(home_id, "measures"), _measures(stands_out=number % 10 == 1), retain=True)
        self.speak()

    def speak(self) -> None:
        with self._lock:
            verdict = "fine" if not self.alerts else "urgent" if self.alerts[0].severity == "urgent" else "attention"
            status = SharedStatus(name=f"{self.id} Road", verdict=verdict, time=time.time(), alerts=tuple(self.alerts))
            self._client.publish(topic(self.id, "status"), status.model_dump_json(), retain=True)

    def close(self) -> None:
        self._client.disconnect()


def run(data: Path | None, homes: int = HOMES) -> Iterator[Figure]:
    """Needs no data. One home in ten has a notice, and one in ten a measure that stands out."""
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        broker = stack.enter_context(Mosquitto(folder / "broker"))
        publishers = [SimulatedHome(f"home{number}", broker.port, number) for number in range(homes)]
        for publisher in publishers:
            stack.callback(publisher.close)
        config = {"timezone": "UTC", "database": "overview.db", "web": {"port": 0}, "mqtt": broker.settings("overview")}
        (folder / "overview.yaml").write_text(yaml.safe_dump(config | {"homes": [each.id for each in publishers]}))
        command = [*KETTLEON, "overview", "--config", folder / "overview.yaml"]
        process = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL))
        stack.callback(process.terminate)
        assert process.stdout
        fetch = _log_in(process.stdout.readline().decode().split()[-1])
        started = time.perf_counter()
        _until(lambda: fetch("homes.json").count('"measure":') == homes * 2 * len(MEASURES))
        yield Figure("from logging in until all that was retained is shown", time.perf_counter() - started, "s")

        stopping = threading.Event()
        chatter = threading.Thread(target=_chatter, args=(publishers, stopping))
        chatter.start()
        stack.callback(chatter.join)
        stack.callback(stopping.set)
        delays = [_alert_delay(publisher, fetch) for publisher in publishers[:: max(1, homes // TRIALS)]]
        yield Figure(f"an urgent alert until the page shows it, the worst of {len(delays)}", max(delays), "s", 2, 1)
        yield Figure("the page", 1000 * best_seconds(partial(fetch, ""), 5), "ms", 300, 100)
        yield Figure("the JSON", 1000 * best_seconds(partial(fetch, "homes.json"), 5), "ms")
        for publisher in publishers:
            publisher.alerts = [_alert("urgent", "Every home at once.")]
            publisher.speak()
        _until(lambda: fetch("").count("Every home at once.") == homes)
        yield Figure(
            "the page, with an alert in every home", 1000 * best_seconds(partial(fetch, ""), 5), "ms", 300, 100
        )
        yield Figure("memory at its peak", peak_megabytes(process.pid), "MB", 250, 200)


def _log_in(link: str) -> Callable[[str], str]:
    opener, address = build_opener(ProxyHandler({}), HTTPCookieProcessor()), link.partition("join")[0]
    opener.open(Request(link, b"name=Anna", {"Origin": address.rstrip("/")})).close()

    def fetch(page: str) -> str:
        with opener.open(address + page) as reply:
            return reply.read().decode()

    return fetch


def _chatter(publishers: list[SimulatedHome], stopping: threading.Event) -> None:
    for publisher in itertools.cycle(publishers):
        if stopping.wait(ROUND / len(publishers)):
            return
        publisher.speak()


def _alert_delay(publisher: SimulatedHome, fetch: Callable[[str], str]) -> float:
    words, started = f"The SOS button of {publisher.id} was pressed.", time.perf_counter()
    publisher.alerts = [_alert("urgent", words)]
    publisher.speak()
    _until(lambda: words in fetch(""))
    return time.perf_counter() - started


def _until(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 60
    while not condition():
        if time.monotonic() > deadline:
            raise RuntimeError("the overview never showed all that was published")


def _alert(severity: str, message: str) -> SharedAlert:
    fields = {"id": 1, "raised_at": time.time(), "kind": "automation", "ticket": "5f0c3a9be1d24c77"}
    return SharedAlert.model_validate(fields | {"severity": severity, "message": message})


def _measures(stands_out: bool) -> str:
    """Every measure, for a couple."""
    common = {"day": datetime.now(UTC).date(), "value": 7.25, "coverage": 0.98, "usual_low": 6.5, "usual_high": 8.75}
    measures = (
        SharedMeasure(
            **common,
            resident=who.lower(),
            whose=who,
            measure=name,
            in_words=f"{about.title}: 07:15 (usually 06:30 to 08:45)",
            stands_out=stands_out and name == "wake_time",
        )
        for who in ("Mum", "Dad")
        for name, about in MEASURES.items()
    )
    return SharedMeasures(measures=tuple(measures)).model_dump_json()
