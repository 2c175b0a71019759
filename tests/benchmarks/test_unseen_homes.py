from dataclasses import replace

import numpy as np

from benchmarks.labelled_home import LabelledHome
from benchmarks.unseen_homes import Replayed, minutes_wrong, replayed
from kettleon.evaluation.simulator import Collapse, Scenario
from kettleon.home.clock import TICK


def test_the_public_views_say_what_a_backtest_does_and_every_urgent_kind_counts():
    case = LabelledHome.simulated(Scenario(days=2, residents=1, collapses=[Collapse(1, 9, room="bathroom", hours=3)]))
    said, backtest = replayed(case), case.backtest(0, 2)
    recorded = case.rows(case.events.time[0] + TICK, case.events.time[-1])
    assert (said.live == backtest.live)[recorded].mean() > 0.99
    assert (said.hindsight == backtest.activity)[recorded].mean() > 0.99
    assert said.urgent["overstay"] == 1


def test_only_labelled_minutes_count_and_unknown_is_wrong():
    whole = LabelledHome.simulated(Scenario(days=1, residents=1))
    case = replace(whole, labels=whole.labels[::2])
    said = Replayed(whole.truth, np.full_like(whole.truth, "unknown"), urgent=None)
    figures = {figure.what.removeprefix(case.name): figure.value for figure in minutes_wrong(case, said)}
    assert figures[", live: minutes wrong"] == 0
    assert figures[", hindsight: minutes wrong"] == 100
    assert 0 < figures[": minutes with a label"] < 100
