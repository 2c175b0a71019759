"""`kettleon replay` of five kinds of home, in processor time, beside release 2acda5a. It needs a clone's history.

Times are of the whole command, start-up included. The recorded homes are left out without `--data`.
"""

from __future__ import annotations

import resource
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from kettleon.evaluation.simulator import Scenario, Simulation, simulate
from kettleon.home.clock import DAY, HOUR

from .figure import Figure, best_seconds
from .processes import KETTLEON, apart
from .replay import parse_and_insert, repeat_log

RELEASE = "2acda5a"
CLONE = Path(__file__).parents[1]
COUPLE, CROWD = Scenario(days=28, pet=True), Scenario(days=14, residents=6, pet=True)
FEW_DAYS, MANY_DAYS, ARAS_DAYS = 4, 40, 100


def run(data: Path | None) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as scratch:
        race = _Race(Path(scratch))
        yield from _simulated(race)
        if data:
            yield from _twor(race, data)
            yield from _aras(race, data)
        yield from _corrections(race)


class _Race:
    """Runs one replay with each of the two versions."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._versions = folder, (folder / "release", folder / "now")
        release, now = (version / "kettleon" for version in self._versions)
        archive = folder / "release.zip"
        subprocess.run(["git", "archive", "--output", archive, RELEASE], cwd=CLONE, check=True)
        shutil.unpack_archive(archive, release)
        now.parent.mkdir()
        now.symlink_to(CLONE)
        # This compiles both to bytecode, with the libraries that only training loads.
        self.seconds(*self.written(simulate(Scenario(days=2)), labelled=True))

    def written(self, simulation: Simulation, labelled: bool = False) -> list[object]:
        """The arguments with which to replay it."""
        home = simulation.home  # the release refuses sensors' positions, which a replay does not use
        sensors = {key: sensor.model_copy(update={"position": None}) for key, sensor in home.sensors.items()}
        replace(simulation, home=home.model_copy(update={"sensors": sensors})).write(self.folder)
        labels = ["--labels", self.folder / "labels.csv"] if labelled else []
        return [self.folder / "events.txt", "--config", self.folder / "home.yaml", *labels]

    def seconds(self, *arguments: object, runs: int = 1) -> tuple[float, float]:
        """The release's, and this version's. They take turns, and the best of each counts."""
        times = [[self._replay(version, arguments) for version in self._versions] for _ in range(runs)]
        release, now = map(min, zip(*times, strict=True))
        return release, now

    def _replay(self, version: Path, arguments: tuple[object, ...]) -> float:
        environment = apart() | {"PYTHONPATH": str(version), "PYTHONPYCACHEPREFIX": str(self.folder / "bytecode")}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        with tempfile.TemporaryDirectory() as fresh:
            command = [*KETTLEON, "replay", *map(str, arguments), "--db", "home.db"]
            before = _children_seconds()
            subprocess.run(command, cwd=fresh, env=environment, stdout=subprocess.DEVNULL, check=True)
            return _children_seconds() - before


def _simulated(race: _Race) -> Iterator[Figure]:
    for what, scenario in (("a simulated couple", COUPLE), ("six simulated residents", CROWD)):
        simulation = simulate(scenario)
        what += f" and a cat, {scenario.days} days, {len(simulation.events):,} events"
        yield _beside_release(what, race.seconds(*race.written(simulation), runs=3), 3, 8)


def _twor(race: _Race, data: Path) -> Iterator[Figure]:
    log = data.resolve() / "casas" / "twor.2009" / "annotated"
    yield _beside_release("twor.2009 with its marks", race.seconds(log, runs=2), 2, 5)


def _aras(race: _Race, data: Path) -> Iterator[Figure]:
    source, log = data.resolve() / "homes" / "aras-a", race.folder / "repeated.txt"
    what = f"aras-a repeated to {ARAS_DAYS} days, {repeat_log(source / 'events.txt', log, ARAS_DAYS):,} events"
    release, now = race.seconds(log, "--config", source / "home.yaml", runs=3)
    bare = best_seconds(lambda: parse_and_insert(log, race.folder / "bare.db"), clock=time.process_time)
    yield _beside_release(what, (release, now), 1, round(release / (3 * bare), 1))
    yield Figure(f"{what}: {RELEASE} over a bare parse and insert", release / bare, "times as long")
    yield Figure(f"{what}: this version over that", now / bare, "times as long", goal=3)


def _corrections(race: _Race) -> Iterator[Figure]:
    """Each day has one label, of the morning, so that there is a fit every night."""
    times = []
    for days in (FEW_DAYS, MANY_DAYS):
        simulation = simulate(Scenario(days=days))
        mornings = (label for label in simulation.labels if 6 * HOUR < label.start % DAY < label.end % DAY < 11 * HOUR)
        longest = {label.start // DAY: label for label in sorted(mornings, key=lambda label: label.end - label.start)}
        corrected = replace(simulation, labels=[longest[day] for day in sorted(longest)])
        times.append(race.seconds(*race.written(corrected, labelled=True)))
        yield _beside_release(f"a simulated couple with one correction a day, {days} days", times[-1])
    release, now = (many / few for few, many in zip(*times, strict=True))
    yield Figure(f"{MANY_DAYS} days over {FEW_DAYS}: {RELEASE}", release, "times as long")
    yield Figure(f"{MANY_DAYS} days over {FEW_DAYS}: this version", now, "times as long", 12, 10)


def _beside_release(
    what: str, seconds: tuple[float, float], floor: float | None = None, goal: float | None = None
) -> Figure:
    release, now = seconds
    return Figure(f"{what} ({release:.1f} s, then {now:.1f} s)", release / now, "times as fast", floor, goal)


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
