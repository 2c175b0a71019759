from dataclasses import replace

import numpy as np
import pytest
from sklearn.ensemble import ExtraTreesClassifier

from kettleon.home.activities import Label
from kettleon.home.clock import HOUR
from kettleon.recognition.supervised import trees
from kettleon.recognition.supervised.context_features import MEASURES
from kettleon.recognition.supervised.network import Examples
from support.taught_home import taught_home

SENSORS, ROWS = 3, 2000


def examples(residents, seed=0):
    """Each resident's activity is whether their own sensor is in use, and the last sensor is the first one's twin."""
    random = np.random.default_rng(seed)
    in_use = random.integers(2, size=(ROWS, SENSORS))
    in_use[:, -1] = in_use[:, 0]
    inputs = (in_use.repeat(MEASURES, axis=1) * random.uniform(0.5, 1, (ROWS, SENSORS * MEASURES))).astype(np.float32)
    targets = np.eye(3, dtype=np.float32)[in_use[:, :residents]]
    return Examples(
        inputs, targets, np.ones(ROWS), np.arange(SENSORS).repeat(MEASURES), 0, np.arange(SENSORS * MEASURES)
    )


@pytest.mark.parametrize("residents", [1, 2])
def test_the_arrays_answer_as_the_library_does(monkeypatch, residents):
    seen, fit = {}, ExtraTreesClassifier.fit
    monkeypatch.setattr(ExtraTreesClassifier, "fit", lambda *given: seen.setdefault("library", fit(*given)))
    noisy = examples(residents)
    noisy.targets[::4] = examples(residents, seed=1).targets[::4]
    grown, inputs = trees.grow(noisy, 5, np.random.default_rng(0)), examples(residents, seed=2).inputs
    theirs = seen["library"].predict_proba(trees._features(inputs, grown.used, grown.sensors, grown.profiles))
    theirs = np.reshape(theirs, (residents, ROWS, 2)).swapaxes(0, 1)
    assert grown.predict(inputs)[:, :, :2] == pytest.approx(theirs, abs=0.005)


def test_a_faulty_sensors_twin_answers_for_it():
    grown, unseen = trees.grow(examples(2), 12, np.random.default_rng(0)), examples(2, seed=1)
    unseen.inputs[:, :MEASURES] = np.nan
    assert (grown.predict(unseen.inputs).argmax(axis=2) == unseen.targets.argmax(axis=2)).mean() > 0.98


def test_scattered_corrections_grow_no_trees():
    case = taught_home()
    model = replace(case, labels=[Label("mum", "reading", case.time(0.5), case.time(0.5) + HOUR)]).fit(0, 1)
    assert model.live.trees is model.later.trees is None
