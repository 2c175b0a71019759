import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from benchmarks.alerting import peers, prior
from benchmarks.alerting.samples import Samples
from benchmarks.alerting.trials import collapses, measure
from benchmarks.recorded_home import RecordedHome
from kettleon.evaluation.simulator import Scenario, simulate
from kettleon.home.clock import HOUR, MINUTE
from kettleon.home.events import Events
from kettleon.rules.alerts.inactivity_timeout.features import STEPS
from kettleon.rules.alerts.inactivity_timeout.hazard import LEAST_WAIT, Hazard, best_wait
from support.cottage import Cottage


def refit_prior(folder):
    command = [sys.executable, "-m", "benchmarks.refit_prior", folder, "--out", folder / "prior.npz"]
    return subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True, check=False)


def test_the_fit_recovers_a_known_hazard():
    random, count = np.random.default_rng(0), 6000
    restless = random.random(count) < 0.5
    length = STEPS[np.minimum(random.geometric(np.where(restless, 0.5, 0.15)), len(STEPS) - 1)]
    steps = np.zeros((count, len(STEPS) - 1, 1), np.float16)
    samples = Samples(restless[:, None].astype(np.float32), steps, np.zeros(count, int), length, np.ones(count))
    survival = prior.fit([samples]).survival(np.array([[1.0], [0.0]]), steps[:2].astype(float))
    assert survival[:, 2] == pytest.approx([0.5**3, 0.85**3], abs=0.03)


def test_the_wait_ends_where_a_false_alarm_stops_being_worth_avoiding():
    ends_by = np.array([[20 * MINUTE], [5 * HOUR]])
    survival = np.where(STEPS[1:] < ends_by, 0.2, 0)
    assert best_wait(survival, np.full(2, 1e4)).tolist() == [LEAST_WAIT, 5 * HOUR]
    assert best_wait(survival, np.full(2, 1.0)).tolist() == [LEAST_WAIT, LEAST_WAIT]


def test_the_command_writes_a_prior_that_the_rule_can_use(tmp_path):
    simulation = simulate(Scenario(days=5, residents=1, sensors=7))
    simulation.write(tmp_path)
    assert refit_prior(tmp_path).returncode == 0
    with np.load(tmp_path / "prior.npz") as arrays:
        hazard = Hazard(**arrays)
    recording = RecordedHome.read(tmp_path)
    results = measure(recording, collapses(recording, np.random.default_rng(0)), hazard)
    assert 1 < min(results.hours["on day two"]) <= max(results.hours["on day two"]) < 14


def test_the_command_refuses_a_recording_too_short_to_learn_from(tmp_path):
    simulate(Scenario(days=1)).write(tmp_path)
    done = refit_prior(tmp_path)
    assert done.returncode != 0
    assert "at least 3 days" in done.stderr


def test_the_command_replaces_no_other_kind_of_file(tmp_path):
    (tmp_path / "prior.npz").write_text("precious")
    assert "--force" in refit_prior(tmp_path).stderr
    assert (tmp_path / "prior.npz").read_text() == "precious"


def test_the_trials_count_a_false_alarm_but_not_a_hole_in_the_recording():
    cottage = Cottage().days(20)
    cottage.erase(cottage.at(15, 10), cottage.at(15, 19))
    cottage.erase(cottage.at(17, 10), cottage.at(18, 10))
    recording = RecordedHome("cottage", cottage.home, Events.of(cottage.events))
    settled = measure(recording, {}).settled
    assert [alert.kind for alert in settled.alerts] == ["inactivity"]
    assert settled.months * 30 == pytest.approx(4.7, abs=0.1)

    pauses = np.diff(recording.events.time, append=recording.events.time[-1])
    for waits in (peers.timer(recording, 4), peers.learned_thresholds(recording, 1.5)):
        assert np.count_nonzero(pauses > waits) == 2
