"""Times each command on one sample home, as a process of its own, start-up included."""

from __future__ import annotations

import shlex
import time
from collections.abc import Iterator
from contextlib import chdir

from kettleon.home.clock import DAY
from kettleon.store.moments import to_text
from tests.support import daemon_process
from tests.support.fake_home_assistant import FakeHomeAssistant

from .figure import Figure
from .home_assistant import write_history
from .large_home import SampleHome
from .processes import KETTLEON, cost_of, served

LABELLED = "events.txt --config home.yaml --labels labels.csv"
ON_FILES = {
    "`replay`": "replay events.txt --config home.yaml --db replayed.db",
    "`import`": "import history.csv --config home.yaml --db imported.db",
    "`evaluate`, forward, `default`": f"evaluate {LABELLED} --protocol forward --models default --jobs 1",
    "`evaluate`, segments, `naive-bayes`": f"evaluate {LABELLED} --protocol segments --models naive-bayes --jobs 1",
    "`patterns` of labels": f"patterns {LABELLED}",
    "`password`": "password password.txt",
    "`demo`": "demo --no-serve",
}
ON_THE_DATABASE = {
    "`status`": "status",
    "`sql`": "sql 'SELECT * FROM events ORDER BY time DESC LIMIT 20'",
    "`alerts`": "alerts",
    "`people`": "people",
    "`label`": "label",
    "`routines`": "routines",
    "`patterns`": "patterns",
    "`report`": "report --out report.html",
    "`export` of all measures": "export daily_measures",
    "`backup`": "backup copy.db",
    "`pause`": "pause",
    "`resume`": "resume",
    "`erase` of a day": "erase --since {day} --until {next_day} --yes",
}
BESIDE_HOME_ASSISTANT = {
    "`init`": "init --url {url} --token-file token --out guessed.yaml --no-input",
    "`doctor`": "doctor --config config.yaml",
    "`install-service`, files only": "install-service --config guessed.yaml --root root",
}
_TYPED = b"a password of some length\n"


def time_commands(sample: SampleHome) -> Iterator[Figure]:
    """The last erases a day of the sample."""
    write_history(sample.folder / "history.csv", sample.simulation.events)
    yield from _time(sample, ON_FILES)
    yield from _time_set_up(sample)
    started = time.perf_counter()
    with served(sample.database):
        seconds = time.perf_counter() - started
    yield Figure("`serve`, until it listens", seconds, "s")
    day, next_day = (to_text(sample.simulation.end - days * DAY) for days in (7, 6))
    commands = {name: f"{command} --db {sample.database.name}" for name, command in ON_THE_DATABASE.items()}
    yield from _time(sample, commands, day=day, next_day=next_day)


def _time_set_up(sample: SampleHome) -> Iterator[Figure]:
    home = sample.simulation.home
    with FakeHomeAssistant() as server:
        server.areas = [{"area_id": room, "name": room} for room in home.rooms]
        for entity, sensor in home.sensors.items():
            server.add(entity, area=sensor.room, device_class="door" if sensor.kind == "door" else "motion")
        described = home.model_dump(mode="json", exclude_defaults=True)
        daemon_process.write_config(sample.folder, server, described)
        yield from _time(sample, BESIDE_HOME_ASSISTANT, url=server.url)


def _time(sample: SampleHome, commands: dict[str, str], **blanks: str) -> Iterator[Figure]:
    for name, command in commands.items():
        with chdir(sample.folder):
            cost = cost_of(*KETTLEON, *shlex.split(command.format(**blanks)), typed=_TYPED)
        yield Figure(f"{name} ({cost.megabytes:.0f} MB)", cost.seconds, "s")
