"""The stored form of what the rules have learned. A later release must still read what is written here."""

import json
import zlib

import pytest

from kettleon.daemon.pipeline import Inputs, Pipeline
from kettleon.home.alerts import Answer
from kettleon.home.clock import DAY, HOUR
from kettleon.home.events import Events
from kettleon.rules import detectors
from kettleon.rules.learned import Learned, recall, remember
from support.cottage import SENSORS, Cottage, couple
from support.pipeline import raised

LIMITS = {
    "inactivity": ["lone", "untouched", "not_in_bed", "sitting_up"],
    "not_returned": ["long", "late"],
    "roll_call": ["indoors", "out_of_bed", "out_all_night", "anywhere"],
    "overstay:bathroom": ["seated", "shut_in", "not_seen_out", "nowhere_else"],
    "night_exit:front_door": ["any_hour", "nights"],
    "door_open:fridge": ["limit"],
    "not_up:bed": ["limit"],
}
BASELINE = [7.0, 0.4, 8, 6.5, 7.0, 7.5]
NORMS = {"sensors": {"bed": {"days": 9.0, "activity": 2.0, "missing": 0}}, "crowded": [False]}
IN_BED = ["mat", "bed", "", "", None]
VERSION_1 = {
    "limits": {topic: dict.fromkeys(names, 9000.0) for topic, names in LIMITS.items()},
    "silences": {"inactivity": [{"clock": 36000.0, "start": 1704708000.0, "end": 1704733200.0}]},
    "habits": {
        "timezone": "UTC",
        "residents": ["mum", "dad"],
        "sensors": {"bed": {"roles": ["beds"], "owner": "mum"}},
        "measuring": {"nights": NORMS, "days": NORMS, "routines": [], "rests": [[-2.0, 7.0]], "nights_away": {}},
        "day_counts": [
            {"day": "2024-01-17", "working": {"bed": ""}, "occurrences": [IN_BED], "hourly": "3c" * 9 + "00" * 15}
        ],
        "pattern_changes": [
            {
                "key": "pattern-mat-bed-6-3-up",
                "pattern": [IN_BED, [6, 3]],
                "direction": "up",
                "resident": "mum",
                "sensors": ["bed"],
                "before": {"2024-01-08": 60},
                "after": {"2024-01-17": 180},
            }
        ],
        "tracks": [
            {
                "measure": "wake_time",
                "resident": "mum",
                "sensors": ["bed"],
                "inferred": False,
                "people": 1,
                "detail": "",
                "days": [["2024-01-17", 9.0, 9.0]],
                "reference": [["2024-01-08", 7.0, 7.0]],
                "episode": {
                    "direction": "up",
                    "usual": BASELINE,
                    "since": "2024-01-17",
                    "level": BASELINE,
                    "noticed": "2024-01-17",
                    "told": True,
                    "remind_on": None,
                },
            }
        ],
    },
}


def test_all_of_version_1_finds_its_place():
    home, stored = couple().home, Learned.decode(1, zlib.compress(json.dumps(VERSION_1).encode()))
    watchers = detectors.build(home)
    assert [alert.topic for alert in recall(watchers, home, stored, 0)] == ["drift:wake_time:mum"]
    again = remember(watchers)
    assert (again.limits, again.silences, again.habits.tracks) == (stored.limits, stored.silences, stored.habits.tracks)
    assert again.habits.pattern_changes == stored.habits.pattern_changes != []
    assert again.habits.day_counts[0].table().sum() == 9 * 60


def quiet_day(cottage, day):
    cottage.erase(cottage.at(day, 10), cottage.at(day, 17))


def fridge_left_open(cottage, day):
    cottage.erase(cottage.at(day, 10), cottage.at(day, 16), "fridge")
    cottage.use(cottage.at(day, 10), "fridge", 5 * HOUR)


@pytest.mark.parametrize("recognising", [True, False], ids=["engine", "fallback"])
@pytest.mark.parametrize("trouble", [quiet_day, fridge_left_open])
def test_a_new_normal_holds_in_a_pipeline_that_never_saw_the_answer(trouble, recognising):
    cottage = Cottage().days(24)
    for day in (8, 23):
        trouble(cottage, day)
    events, monday = Events.of(cottage.events), cottage.at(14, 0)
    (first,) = raised(Pipeline(cottage.home, cottage.at(0, 7)).advance(Inputs(events), cottage.at(9, 0)))
    answers = [Answer(first.time + 90, "new_normal", first.topic)]
    learned = Pipeline(cottage.home, cottage.at(0, 7)).advance(Inputs(events, (), answers), monday).learned[monday]

    sensors = {key: one for key, one in SENSORS.items() if key != "fridge"}
    renamed = Cottage(sensors=sensors | {"larder": SENSORS["fridge"] | {"formerly": ["fridge"]}}).home
    knowing, ignorant = (Pipeline(renamed, monday, recognising) for _ in range(2))
    knowing.recall(Learned.decode(1, learned.encode()))
    found = [raised(one.advance(Inputs(events), monday + 10 * DAY), first.kind) for one in (knowing, ignorant)]
    assert list(map(len, found)) == [0, 1]
