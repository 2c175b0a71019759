"""Recognition with no labels, beside the rules that a householder might write instead."""

from __future__ import annotations

import time
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import f1_score

from kettleon.adapters.casas import read_logs
from kettleon.adapters.config_file import load_config
from kettleon.evaluation.simulator import PET, Absence, Change, Scenario, Visit, simulate
from kettleon.evaluation.simulator.resident import HOBBY
from kettleon.home.activities import CATEGORIES, Category
from kettleon.home.beliefs import NOBODY
from kettleon.home.clock import DAY, HOUR, MINUTE, TICK
from kettleon.home.config import Home
from kettleon.home.frame import Frame
from kettleon.recognition.activity import LabelFree

from .figure import Figure
from .labelled_home import LabelledHome, labelled_homes, percent_wrong
from .tracking import frame_of, recall_all, true_causes

SCORED = (Category.SLEEPING, Category.AWAY, Category.BATHROOM, Category.COOKING)  # the rest count as one
WARM_UP_DAYS = 3
DAYS, SEEDS = 8, range(100, 108)  # of the simulated homes with a cat or visitors
HOBBY_DAY = 14


def run(data: Path | None) -> Iterator[Figure]:
    ours, theirs = [], []
    for case in labelled_homes(data):
        frame, started = case.frame, time.process_time()
        past = recall_all(LabelFree(case.home), frame, case.home)
        yield Figure(f"{case.name}: CPU a day", 1000 * (time.process_time() - started) / case.days, "ms")
        recognised = np.array(CATEGORIES)[past.categories.argmax(axis=2)]
        for who, said, scores in (("", recognised, ours), (", room rules", _room_rules(case.home, frame), theirs)):
            scores.append(score(case, said))
            yield Figure(f"{case.name}{who}: minutes with anyone wrong", scores[-1][0], "%")
            yield Figure(f"{case.name}{who}: macro-F1", scores[-1][1], "%")
    (error, f1), (their_error, their_f1) = np.mean(ours, axis=0), np.mean(theirs, axis=0)
    yield Figure("error / room rules'", error / their_error, "times", *((0.5, 0.3) if data else ()))
    yield Figure("macro-F1 - room rules'", f1 - their_f1, "points", *((9, 18) if data else ()))
    if data:
        yield from _who_was_in_the_bathroom(data / "homes" / "twor-2009")
    yield from _others()
    yield from _away_from_the_cat()
    yield from _a_new_hobby()


def score(case: LabelledHome, said: NDArray) -> tuple[float, float]:
    rows = case.on_days(WARM_UP_DAYS, case.days)
    said, truth = (np.where(np.isin(grid, SCORED), grid, "other")[rows] for grid in (said, case.true_categories))
    f1 = [f1_score(t, s, labels=np.unique(t), average="macro") for t, s in zip(truth.T, said.T, strict=True)]
    return percent_wrong(said, truth), 100 * float(np.mean(f1))


def _room_rules(home: Home, frame: Frame) -> NDArray[np.str_]:
    """Asleep while one's bed is pressed; out once all is quiet after an outer door; or else by the latest room."""
    sensors, edges, instants = list(home.sensors.values()), frame.edges, frame.ends - TICK
    by_room = {"bathroom": Category.BATHROOM, "kitchen": Category.COOKING}
    suggests = np.array([by_room.get(home.room_kind(sensor), Category.OTHER) for sensor in sensors])
    is_exit = np.array([sensor.object == "exit" for sensor in sensors])[edges.sensor]
    after_exit = edges.time - np.maximum.accumulate(edges.time * is_exit) < 2 * MINUTE
    last = edges.time.searchsorted(instants).clip(1) - 1
    left = after_exit[last] & (instants - edges.time[last] > 5 * MINUTE)
    household = np.where(left, Category.AWAY, suggests[edges.sensor[last]])
    beds = np.array([[s.object == "bed" and s.owner == resident for resident in home.residents] for s in sensors])
    return np.where(np.roll(frame.held > 0, 1, axis=0) @ beds, Category.SLEEPING, household[:, None])


def _who_was_in_the_bathroom(folder: Path) -> Iterator[Figure]:
    """Line by line, `who.txt` names the resident behind each line of `events.txt`."""
    home = load_config(folder / "home.yaml").home
    frame = LabelledHome(folder.name, home, read_logs([folder / "events.txt"], home.zone).events, ()).frame
    edges, sensors, residents = frame.edges, list(home.sensors), np.array([*home.residents, ""])
    lines = zip(*((folder / name).read_text().splitlines() for name in ("events.txt", "who.txt")), strict=True)
    bathroom = {key for key, sensor in home.sensors.items() if home.room_kind(sensor) == "bathroom"}
    known = {
        (round(datetime.fromisoformat(f"{day} {clock}Z").timestamp(), 3), sensor): who
        for (day, clock, sensor, _), who in ((line.split(), who) for line, who in lines)
        if who in home.residents and sensor in bathroom
    }
    keys = zip(edges.time.tolist(), edges.sensor.tolist(), strict=True)
    truth = np.array([known.get((round(moment, 3), sensors[sensor]), "") for moment, sensor in keys])
    owners = np.array([home.owner(sensor) or "" for sensor in home.sensors.values()])[edges.sensor]
    last_own_room = owners[np.maximum.accumulate(np.arange(len(edges)) * (edges.on & (owners != "")))]
    named = residents[recall_all(LabelFree(home), frame, home).causes]
    for who, said, targets in (("", named, ((88, 96), (9, 2))), (", last own room", last_own_room, ((), ()))):
        right, wrong = (100 * np.mean(rows[truth != ""]) for rows in (said == truth, (said != truth) & (said != "")))
        yield Figure(f"{folder.name}{who}: bathroom events named rightly", right, "%", *targets[0])
        yield Figure(f"{folder.name}{who}: bathroom events named wrongly", wrong, "%", *targets[1])


def _others() -> Iterator[Figure]:
    """Two simulated residents: with a cat, and with two visitors for three hours every other day."""
    unnamed, noticed, imagined = [], [], []
    for seed in SEEDS:
        life = simulate(Scenario(days=DAYS, seed=seed, pet=True))
        frame = frame_of(life)
        causes = recall_all(LabelFree(life.home), frame, life.home).causes
        unnamed.append(np.mean(causes[true_causes(life, frame.edges) == PET] == NOBODY))

        life = simulate(Scenario(days=DAYS, seed=seed, visits=[Visit(1, hours=3, people=2, every_days=2)]))
        frame = frame_of(life)
        found = recall_all(LabelFree(life.home), frame, life.home).visitors
        noticed += [any(_overlap(visit, stretch) for stretch in found) for visit in set(life.visits)]
        imagined.append(
            sum(b - a for a, b in found if not any(_overlap((a, b), visit) for visit in life.visits)) / DAYS
        )
    yield Figure("a simulated cat's events given to no resident", 100 * float(np.mean(unnamed)), "%")
    yield Figure("simulated visits noticed", 100 * float(np.mean(noticed)), "%")
    yield Figure("visitors reported with none there", float(np.mean(imagined)) / HOUR, "hours a day")


def _away_from_the_cat() -> Iterator[Figure]:
    """A simulated resident is gone for two days, while the cat, and any partner, stay."""
    for residents in (1, 2):
        shares = []
        for seed in SEEDS:
            life = simulate(Scenario(DAYS, residents, seed, pet=True, absences=[Absence(DAYS - 3, 2, "mum")]))
            frame = frame_of(life)
            said = recall_all(LabelFree(life.home), frame, life.home).categories[:, 0].argmax(axis=1)
            gone = (life.activities_at(frame.ends - TICK)[:, 0] == Category.AWAY) & (frame.ends > life.end - 3 * DAY)
            shares.append(np.mean(said[gone] == CATEGORIES.index(Category.AWAY)))
        yield Figure(f"one of {residents} away from a simulated cat: minutes right", 100 * float(np.mean(shares)), "%")


def _a_new_hobby() -> Iterator[Figure]:
    """One of two simulated residents takes up a daily pastime, on their feet in the study."""
    noticed, others = [], []
    for seed in SEEDS:
        life = simulate(Scenario(days=HOBBY_DAY + 2, seed=seed, changes=[Change(HOBBY, HOBBY_DAY, 1, "mum")]))
        found = recall_all(LabelFree(life.home), frame_of(life), life.home).novel
        hobbies = [(label.start, label.end) for label in life.labels if label.activity == HOBBY]
        of_the_hobby = sum(any(_overlap(hobby, stretch) for hobby in hobbies) for stretch in found)
        noticed.append(of_the_hobby > 0)
        others.append((len(found) - of_the_hobby) / (HOBBY_DAY + 2))
    yield Figure("a simulated new hobby called novel within two days", 100 * float(np.mean(noticed)), "%")
    yield Figure("other stretches called novel", 7 * float(np.mean(others)), "a week")


def _overlap(one: tuple[float, float], other: tuple[float, float]) -> bool:
    return one[0] < other[1] and other[0] < one[1]
