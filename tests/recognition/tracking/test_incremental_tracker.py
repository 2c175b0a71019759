import numpy as np

from benchmarks.tracking import frame_of
from kettleon.evaluation.simulator import Scenario, simulate
from kettleon.recognition.tracking import IncrementalTracker, Tracker
from support.tracking import window_of


def test_little_is_tracked_afresh_and_it_says_what_the_whole_window_would(monkeypatch):
    life = simulate(Scenario(days=1, seed=2))
    tracker, day = Tracker(life.home), window_of(frame_of(life))
    windows = [day.between(day.start, day.start + minutes * 60) for minutes in (14 * 60 - 1, 14 * 60, 860, 865)]
    whole, fresh = tracker.track(windows[-1])[0], IncrementalTracker(tracker).track(windows[-1])
    lengths, track, incremental = [], tracker.track, IncrementalTracker(tracker)
    monkeypatch.setattr(tracker, "track", lambda part, *belief: lengths.append(len(part.level)) or track(part, *belief))
    *_, last = map(incremental.track, windows)
    assert lengths == [810, 59, 840, 50, 55]
    np.testing.assert_equal(last, fresh)
    np.testing.assert_array_equal(last.followed, whole.followed)
    assert abs(last.who - whole.who).mean() < 0.03
    assert abs(last.places - whole.places).sum(axis=2).mean() < 0.06
