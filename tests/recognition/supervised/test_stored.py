import io
import subprocess
import sys
from dataclasses import replace
from unittest import mock

import numpy as np
import pytest
import zstandard

from kettleon.recognition.supervised import sample_weights, stored
from kettleon.recognition.supervised.training_days import replay_days
from kettleon.sensors.recording import as_learned
from kettleon.sensors.wiring import AS_CONFIGURED, Findings
from support.taught_home import days, taught_home, taught_model


def arrays_in(content):
    return dict(np.load(io.BytesIO(zstandard.decompress(content))))


def a_day():
    case = taught_home()
    return next(replay_days(as_learned(case.home, [days(case, 3, 3.5)])))


def test_everything_comes_back():
    model, day = replace(taught_model(), findings=Findings((1, 4), (2,))), a_day()
    restored = stored.decode(stored.VERSION, stored.encode(model))
    assert restored.findings == model.findings
    np.testing.assert_equal(restored.leeway, model.leeway)
    for scene in (day.live, day.later):
        assert np.array_equal(restored.recognise(scene)[0], model.recognise(scene)[0])


@pytest.fixture(scope="module")
def with_every_input():
    with mock.patch.object(sample_weights, "MOST_MEASURES", 10_000):
        return taught_home().fit(0, 2)


def test_version_3_used_every_input(with_every_input):
    arrays, content = arrays_in(stored.encode(with_every_input)), io.BytesIO()
    np.savez_compressed(content, **{key: array for key, array in arrays.items() if not key.endswith(".used")})
    np.testing.assert_equal(arrays_in(stored.encode(stored.decode(3, content.getvalue()))), arrays)


@pytest.mark.parametrize(("version", "extra"), [(1, {"exits": np.array([3])}), (2, {})])
def test_older_versions_answer_from_the_nine_measures_that_they_were_taught_with(with_every_input, version, extra):
    arrays, sensors, content = arrays_in(stored.encode(with_every_input)), len(taught_home().home.sensors), io.BytesIO()
    later_parts = {"trees", "findings", "leeway", "used"}
    old = {key: array for key, array in arrays.items() if not later_parts & set(key.split("."))}
    for view, sides in (("live", 1), ("later", 2)):
        newer = [11 * side + measure for side in range(sensors * sides) for measure in (9, 10)]
        old |= {key: np.delete(old[key], newer, axis=1) for key in (f"{view}.centre", f"{view}.into")}
        old[f"{view}.weights"] = old[f"{view}.weights"][:3]
        arrays[f"{view}.into"][:, newer] = 0
    np.savez(content, **old, **extra)
    model = stored.decode(version, content.getvalue())
    assert (model.findings, model.live.trees, model.later.trees) == (AS_CONFIGURED, None, None)
    upgraded = arrays_in(stored.encode(model))
    for key in ("live.into", "later.into"):
        assert np.array_equal(upgraded[key], arrays[key])
    assert np.allclose(model.recognise(a_day().later)[0].sum(axis=2), 1)


def test_the_service_uses_stored_trees_without_loading_scikit_learn():
    program = """
import sys, numpy, kettleon.daemon.service
from kettleon.recognition.supervised import stored
view = stored.decode(stored.VERSION, sys.stdin.buffer.read()).live
view.trees.predict(numpy.zeros((1, view.networks[0].used.max() + 1)))
sys.exit(bool({"sklearn", "scipy"} & set(sys.modules)))
"""
    subprocess.run([sys.executable, "-c", program], input=stored.encode(taught_model()), check=True)


def test_a_later_version_is_refused():
    with pytest.raises(ValueError, match="unknown"):
        stored.decode(stored.VERSION + 1, stored.encode(taught_model()))
