"""SIGKILL at 200 random points: the database stays whole, and no event or alert is lost."""

import multiprocessing
import os
import random
import signal
from collections import Counter

import pytest

from kettleon.home.activities import Label
from kettleon.home.clock import DAY, HOUR, MINUTE, tick_floor
from kettleon.store.database import Store
from kettleon.store.labels import add_labels
from kettleon.store.moments import to_text
from kettleon.store.service import write_service
from support import sudden_death
from support.live import HALL, HOME, KITCHEN, LiveHome
from support.pipeline import rows
from support.waiting import wait_until

KILLS = {"migration": 25, "backfill": 35, "ingest": 35, "pipeline": 25, "training": 15, "backup": 25, "delivery": 40}
DOORS = [f"binary_sensor.fridge_{number}" for number in range(KILLS["pipeline"] + KILLS["delivery"])]  # one an alert


class Trial:
    def __init__(self, home):
        self.home, self.random, self.made, self.doors_left_open = home, random.Random(1), [], 0
        self.processes = multiprocessing.get_context("forkserver")
        self.processes.set_forkserver_preload(["kettleon.daemon.service", "kettleon.store.migrations"])

    def change(self, sensor):
        state = "on" if self.home.server.states[sensor]["state"] == "off" else "off"
        self.made.append((self.home.server.set(sensor, state), sensor, state))

    def potter(self, minutes):
        for _ in range(minutes):
            self.home.time += MINUTE
            self.change(self.random.choice([HALL, KITCHEN]))

    def start(self, config, *trap):
        arguments = (config, self.home.server.token, self.home.time, *trap)
        process = self.processes.Process(target=sudden_death.serve, args=arguments)
        process.start()
        return process

    def die_in(self, phase, config=None):
        config = config or self.home.config
        process = self.start(config, phase, self.random.randint(1, sudden_death.PHASES[phase][1]))

        def has_died():
            if phase == "ingest" and self.home.server.clients:
                self.change(KITCHEN)
            return not process.is_alive()

        try:
            wait_until(has_died, 300)
        finally:
            process.kill()
        assert process.exitcode == -signal.SIGKILL
        for file in [config.database, *config.database.parent.glob("backups/*.db")]:
            assert rows(file, "PRAGMA integrity_check") == [("ok",)]
            assert rows(file, "PRAGMA foreign_key_check") == []

    def recover(self, is_done=lambda: True):
        self.potter(2)
        process, due = self.start(self.home.config), to_text(tick_floor(self.home.time - 2))
        try:
            wait_until(lambda: rows(self.home.path, "SELECT clock FROM status") == [(due,)] and is_done(), 300)
        finally:
            os.killpg(process.pid, signal.SIGKILL)
            process.join()

    def has_told_of_every_door(self):
        alerts = rows(self.home.path, "SELECT id FROM alerts WHERE kind = 'door_open'")
        told = rows(
            self.home.path, "SELECT DISTINCT alert FROM attempt_rows WHERE caregiver = 'anna' AND error IS NULL"
        )
        return len(alerts) >= self.doors_left_open and set(alerts) <= set(told)

    def round(self, phase):
        home = self.home
        self.potter(2)
        if phase == "migration":
            fresh = home.path.with_name(f"{home.time}.db")
            self.die_in(phase, home.config.model_copy(update={"database": fresh}))
            Store(fresh, "create").close()
            assert rows(fresh, "SELECT count(*) FROM events") == [(0,)]
        elif phase in ("pipeline", "delivery"):
            door = DOORS[self.doors_left_open]
            self.change(door)
            self.doors_left_open += 1
            self.potter(35)
            self.die_in(phase)
            self.recover(self.has_told_of_every_door)
            self.change(door)
        else:
            with Store(home.path) as store, store.writing() as connection:
                if phase == "backup":
                    write_service(connection, tidied_on=None)
                elif phase == "training" and not self.is_training():
                    add_labels(connection, self.labels_until_after_midnight())
            self.die_in(phase)

    def is_training(self):
        """Whether labels are waiting for a fit that was cut short."""
        query = (
            "SELECT max(known_at) > coalesce((SELECT max(time) FROM learned WHERE kind = 'model'), '') FROM label_rows"
        )
        return rows(self.home.path, query) == [(1,)]

    def labels_until_after_midnight(self):
        labels, midnight = [], (self.home.time // DAY + 2) * DAY
        while (start := self.home.time) < midnight + 2 * HOUR:
            self.potter(3)
            self.home.time = start + HOUR
            if len(labels) < 9:  # few enough to be learned at once
                labels.append(Label("mum", self.random.choice(["cooking", "relaxing"]), start, start + HOUR))
        return labels


@pytest.mark.slow
def test_no_kill_loses_an_event_or_an_alert_or_damages_the_database(tmp_path):
    with LiveHome(tmp_path) as home:
        home.settings["sensors"] = HOME["sensors"] | {door: {"kind": "door", "object": "fridge"} for door in DOORS}
        home.settings["home_assistant"]["history_days"] = 10
        for door in DOORS:
            home.server.add(door)
        trial = Trial(home)
        Store(home.path, "create").close()
        trial.recover()
        phases = [phase for phase in Counter(KILLS).elements() if phase != "training"]
        trial.random.shuffle(phases)
        for phase in [*phases, *["training"] * KILLS["training"]]:
            trial.round(phase)
        trial.recover()
        assert sorted(home.events()) == sorted(trial.made)
        assert [kind for kind, _ in home.alerts()].count("door_open") == trial.doors_left_open
        assert trial.has_told_of_every_door()
        assert rows(home.path, "SELECT count(*) FROM learned WHERE kind = 'model'") != [(0,)]
        assert rows(home.path, "SELECT failures FROM status") == [("{}",)]
