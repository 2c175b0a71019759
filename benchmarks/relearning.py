"""Recovery after a simulated change of routine, beside a model frozen on the day of the change.

Everyone starts to get up and go to bed three hours later, and takes up a hobby. Labels cover every day, and the frozen
model is given none after the change.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from kettleon.evaluation.simulator import Change, Scenario
from kettleon.home.activities import Label
from kettleon.home.beliefs import Hindsight
from kettleon.home.clock import DAY

from .figure import Figure
from .labelled_home import LabelledHome, percent_wrong

CHANGE_DAY, WEEKS, HOMES = 14, 2, 2
CHANGES = (Change("wake_time", CHANGE_DAY, 3), Change("bed_time", CHANGE_DAY, 3), Change("hobby", CHANGE_DAY, 1))


def run(data: Path | None) -> Iterator[Figure]:
    days = CHANGE_DAY + 7 * WEEKS
    cases = [LabelledHome.simulated(Scenario(days=days, seed=seed, changes=CHANGES)) for seed in range(HOMES)]
    for how, until in (("frozen", CHANGE_DAY), ("retrained", days)):
        backtests = [(case, case.backtest_taught(partial(_diary, case, until))) for case in cases]
        for week in range(-1, WEEKS):
            rows = cases[0].on_days(CHANGE_DAY + 7 * week, CHANGE_DAY + 7 * week + 7)
            wrong = np.mean([percent_wrong(said.activity[rows], case.truth[rows]) for case, said in backtests])
            when = f"week {week + 1} after" if week >= 0 else "the week before"
            yield Figure(f"simulated change, {how}, {when}", float(wrong), "% wrong")
            hobby = np.concatenate([said.activity[rows][case.truth[rows] == "hobby"] for case, said in backtests])
            if len(hobby):
                yield Figure(f"simulated change, {how}, {when}, the hobby", 100 * np.mean(hobby != "hobby"), "% missed")


def _diary(case: LabelledHome, until: int, hindsight: Hindsight) -> list[Label]:
    """The labels that ended since the last review, up to the day `until`."""
    since, now = hindsight.end - DAY / 2, min(hindsight.end, case.time(until))
    return [label for label in case.labels if since < label.end <= now]
