import numpy as np
import pytest

from benchmarks.alerting import baselines
from benchmarks.alerting.trials import measure
from benchmarks.recorded_home import RecordedHome
from kettleon.home.events import Events
from support.cottage import Cottage


def test_the_trials_count_a_false_alarm_but_not_a_hole_in_the_recording():
    cottage = Cottage().days(20)
    cottage.erase(cottage.at(15, 10), cottage.at(15, 19))
    cottage.erase(cottage.at(17, 10), cottage.at(18, 10))
    recording = RecordedHome("cottage", cottage.home, Events.of(cottage.events))
    settled = measure(recording, {}).settled
    assert [alert.kind for alert in settled.alerts] == ["inactivity"]
    assert settled.months * 30 == pytest.approx(4.7, abs=0.1)

    pauses = np.diff(recording.events.time, append=recording.events.time[-1])
    for waits in (baselines.timer(recording, 4), baselines.learned_thresholds(recording, 1.5)):
        assert np.count_nonzero(pauses > waits) == 2
