"""Whether a light, a switch or a lock was worked by hand. A false sign of life would hide an emergency.

A change's context is not enough to tell. It is blank when a clock started the automation, when the device took over
five seconds to answer, and on the members of a group that a hub keeps. So the calls themselves are watched.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from .queries import moment

if TYPE_CHECKING:
    from .client import Message

CALL_EVENT = "call_service"  # only an administrator may hear it
SLOWEST_ANSWER = 30  # seconds; as long as Home Assistant waits, by default, before it polls a device again
_SWITCH_NOTHING = ("notify", "persistent_notification", "tts", "logbook", "system_log", "recorder", "weather")


class Commands:
    """Give it the events of one connection, in order."""

    def __init__(self) -> None:
        self._latest = math.inf  # until calls are heard, any change may be their work

    def begin(self, now: float) -> None:
        """Calls are heard from now on. One may have been made just before."""
        self._latest = now

    def hear(self, call: Message) -> None:
        if call["data"].get("domain") not in _SWITCH_NOTHING:
            self._latest = moment(call["time_fired"])

    def is_by_hand(self, change: Message) -> bool:
        context = change.get("context") or {}
        is_asked_for = context.get("user_id") or context.get("parent_id")
        return not is_asked_for and moment(change["time_fired"]) > self._latest + SLOWEST_ANSWER
