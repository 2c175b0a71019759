"""`alarm`: a pendant, or a fall, smoke, CO, gas or leak sensor, has gone off.

Its word is passed on at once, whatever the mode, so this rule goes by single events and not by ticks.
"""

from __future__ import annotations

from collections.abc import Sequence

from ...home.alerts import Alert, passed_on_topic
from ...home.clock import MINUTE
from ...home.config import Home, ObjectKind, Sensor
from ...home.events import Event, State
from ...home.messages import StoredAlert
from ...home.phrases import capital, placed, sole_resident, the_sensor, when

SAME_CALL = 10 * MINUTE  # going off again this soon, with no answer yet, is the same call for help
SAME_MOMENT = 0.0011  # a history CSV has only milliseconds
_REPORTS: dict[ObjectKind | None, str] = {
    "sos": "was pressed",
    "fall": "reported a fall",
    "smoke": "detected smoke",
    "co": "detected carbon monoxide",
    "gas": "detected gas",
    "leak": "detected water",
}


def is_sounding(sensor: Sensor, event: Event) -> bool:
    """For any event but `unavailable`, which tells nothing either way."""
    if event.reading is None:
        return (event.state in (State.ON, State.FOUND_ON)) != sensor.inverted
    return (event.reading > (sensor.threshold or 0)) != sensor.inverted


def is_new_call(sensor: Sensor, event: Event, last: StoredAlert | None, earlier: Sequence[Event]) -> bool:
    """`last` is the sensor's latest alert up to this event, and `earlier` its words from that alert to this event."""
    if not is_sounding(sensor, event):
        return False
    if last is None or last.alert.since is None:
        return True
    if event.time - last.alert.since < SAME_MOMENT:
        return False
    is_change = event.state in (State.ON, State.OFF)
    if not is_change and earlier and is_sounding(sensor, earlier[-1]):  # said again, as after a restart
        return False
    sounded_at = max((word.time for word in earlier if is_sounding(sensor, word)), default=last.alert.since)
    return event.time - sounded_at > SAME_CALL or any(answer.time <= event.time for answer in last.answers)


def alarm_alert(home: Home, key: str, event: Event, now: float) -> Alert:
    sensor = home.sensors[key]
    resident = (sensor.owner or sole_resident(home)) if sensor.object in ("sos", "fall") else None
    name = placed(home, the_sensor(home, key), sensor.room)
    by = "at" if event.state <= State.READING else "at or before"
    message = f"{capital(name)} {_REPORTS.get(sensor.object, 'went off')} {by} {when(home, event.time, now)}."
    if sensor.object == "sos" and "SOS" not in name:  # a name such as "Button 2" does not say what it is for
        message += " It is an SOS button."
    topic = passed_on_topic("alarm", f"{key}:{event.time:.3f}")
    return Alert(now, topic, "alarm", "urgent", message, resident, evidence=(key,), since=event.time)
