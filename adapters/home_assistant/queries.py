"""The questions that Kettleon asks Home Assistant, with the answers as plain values."""

from __future__ import annotations

import re
from collections.abc import Collection
from datetime import UTC, datetime
from typing import TYPE_CHECKING, NamedTuple

from ...home.clock import HOUR
from ...home.people import HomeAssistantUser
from .states import NO_VALUE, StateReport

if TYPE_CHECKING:
    from .client import Connection, Message

_HISTORY_STEP = 3 * HOUR  # a reply may not pass 32 MiB
_STEP_OVERLAP = 0.001  # a period excludes both of its ends
_ENTITY_ID = re.compile(r"[a-z0-9]+(_[a-z0-9]+)*\.[a-z0-9]+(_+[a-z0-9]+)*")  # any other name spoils a whole request
_TITLE_FEATURE = 1  # NotifyEntityFeature.TITLE


class Notifier(NamedTuple):
    name: str
    available: bool
    shows_titles: bool


def is_admin(connection: Connection) -> bool:
    return connection.command("auth/current_user")["is_admin"]


def users(connection: Connection) -> list[HomeAssistantUser]:
    """Those who can log in. Only an administrator may ask, and the Supervisor's own user is one."""
    return [
        HomeAssistantUser(user["id"], user["name"] or "", user["is_owner"] or "system-admin" in user["group_ids"])
        for user in connection.command("config/auth/list")
        if user["is_active"] and not user["system_generated"]
    ]


def registry_ids(connection: Connection) -> dict[str, str]:
    """For each entity id, the id that outlasts a rename."""
    return {entry["entity_id"]: entry["id"] for entry in connection.command("config/entity_registry/list")}


def notify_services(connection: Connection) -> list[str]:
    """Those that have a recipient of their own, as `send_message` has not."""
    return sorted(name for name in connection.command("get_services").get("notify", ()) if name != "send_message")


def notify_entities(connection: Connection) -> dict[str, Notifier]:
    """By entity id. One that has never sent anything is `unknown`, and works."""
    return {
        entity: Notifier(
            name=str(state["attributes"].get("friendly_name", entity)),
            available=state["state"] != "unavailable",
            shows_titles=bool(state["attributes"].get("supported_features", 0) & _TITLE_FEATURE),
        )
        for state in connection.command("get_states")
        if (entity := state["entity_id"]).startswith("notify.")
    }


def history(connection: Connection, entities: Collection[str], start: float, end: float) -> list[StateReport]:
    """Each entity's state at `start`, which is stamped with that time, and its changes until `end`; in time order."""
    rows: dict[tuple[float, str], str | None] = {}
    step, entities = start, [name for name in entities if _ENTITY_ID.fullmatch(name)]
    while entities and step < end:
        reply = connection.command(
            "history/history_during_period",
            entity_ids=entities,
            start_time=_text(step if step == start else step - _STEP_OVERLAP),
            end_time=_text(min(step + _HISTORY_STEP, end)),
            include_start_time_state=step == start,
            no_attributes=True,
        )
        rows |= {(to_microsecond(row["lu"]), entity): row["s"] for entity, states in reply.items() for row in states}
        step += _HISTORY_STEP
    return [StateReport(time, entity, rows[time, entity]) for time, entity in sorted(rows)]


def report_of_state(state: Message) -> StateReport:
    return StateReport(moment(state["last_changed"]), state["entity_id"], state["state"])


def report_of_change(event: Message) -> StateReport | None:
    """From a `state_changed` event; None when only attributes changed."""
    old, new = event["data"]["old_state"], event["data"]["new_state"]
    if new is None:
        return StateReport(moment(event["time_fired"]), event["data"]["entity_id"], None)
    if old and old["state"] == new["state"]:
        return None
    return report_of_state(new)._replace(fresh=old is None or old["state"] in NO_VALUE)


def moment(text: str) -> float:
    return datetime.fromisoformat(text).timestamp()


def to_microsecond(seconds: float) -> float:
    """History has more digits than the live stream. Rounded as Home Assistant rounds, a change has one time in both."""
    return datetime.fromtimestamp(seconds, UTC).timestamp()


def _text(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat()
