"""A recording cannot answer a check-in, so the answers are assumed: nine in ten by day at home, and none otherwise."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from kettleon.home.alerts import Alert
from kettleon.home.clock import HOUR, local
from kettleon.home.day_parts import WAKING_HOURS
from kettleon.home.settings import CheckInSettings
from kettleon.occupancy.event_filter import DOORSTEP

from ..recorded_home import RecordedHome
from .trials import SILENCE_KINDS, seconds_since_exit

ANSWERED = 0.9


def with_speaker(recording: RecordedHome) -> RecordedHome:
    settings = CheckInSettings(speakers=("media_player.kitchen",))
    return recording._replace(home=recording.home.model_copy(update={"check_in": settings}))


def tally(recording: RecordedHome, alerts: Sequence[Alert]) -> tuple[float, int]:
    """The false alarms to be expected, and the check-ins at night. Whoever ends a silence at the door was out."""
    times, zone = recording.events.time, recording.home.zone
    door_times = times[seconds_since_exit(recording) == 0]

    def end_of_silence(alert: Alert) -> float:
        return float(times[times > alert.time].min(initial=np.inf))

    asked = [alert for alert in alerts if alert.kind == "check_in"]
    by_day = [alert for alert in asked if WAKING_HOURS.holds(np.array(local(alert.time, zone).hour * HOUR))]
    heard = {
        end for end in map(end_of_silence, by_day) if not ((door_times >= end) & (door_times <= end + DOORSTEP)).any()
    }
    false = sum(1 - ANSWERED * (end_of_silence(alert) in heard) for alert in alerts if alert.kind in SILENCE_KINDS)
    return false, len(asked) - len(by_day)
