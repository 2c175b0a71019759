import subprocess
import sys
from pathlib import Path

import numpy as np

from benchmarks.alerting.trials import collapses, measure
from benchmarks.recorded_home import RecordedHome
from kettleon.evaluation.simulator import Scenario, simulate
from kettleon.rules.alerts.inactivity_timeout.hazard import Hazard


def refit_prior(folder):
    command = [sys.executable, "-m", "benchmarks.refit_prior", folder, "--out", folder / "prior.npz"]
    return subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=False)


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
