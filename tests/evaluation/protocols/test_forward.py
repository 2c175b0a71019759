from functools import cache

import numpy as np
import pytest

from kettleon.evaluation.api import (
    Scenario,
    Trial,
    forward,
    simulate,
)
from kettleon.home.config import Home
from support.pipeline import replay_into, rows


@cache
def household():
    return simulate(Scenario(days=3))


@pytest.mark.parametrize("model", ["default", "coupled-hmm"])
def test_forward_scores_what_a_replay_would_have_said(tmp_path, model):
    sim, split = household(), household().start + 86400
    (score,) = forward(sim.home, sim.events, sim.labels, Trial([model]), train_days=1)
    home = Home(**sim.home.model_dump() | {"recognition": {"model": model}})
    database = replay_into(tmp_path / "home.db", home, sim.events, labels=[x for x in sim.labels if x.end <= split])
    settled = slice(24 * 60, None)  # the daemon takes its model into use an hour later
    minutes = (split + 60 * np.arange(len(score.truth)))[settled]
    for view, guesses in (("live_activities", score.live_guesses), ("activities", score.guesses)):
        query = f"SELECT strftime('%s', started_at) + 0, activity FROM {view} WHERE resident = 'mum' ORDER BY 1"
        starts, names = zip(*rows(database, query), strict=True)
        said = np.array(names)[np.searchsorted(starts, minutes, side="right") - 1]
        assert (said == np.array(score.activities)[guesses[settled, 0]]).mean() > 0.995
