"""The optional note of each day: the latest night and day in figures, and anything that wants attention."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from datetime import date, datetime, timedelta

from ...home.alerts import Measure
from ...home.clock import HOUR, local
from ...home.config import Config
from ...home.measures import MEASURES, format_range, format_value
from ...home.messages import Message, Step, StoredAlert
from .notifications import route_to
from .wording import as_raised

NOTE_LIFE = 6 * HOUR  # a note that could not go by then is dropped: tomorrow's says more


def notes_owed(config: Config, now: float) -> Iterator[tuple[str, list[Step]]]:
    """Each one's key and route. Keys go by date, so an hour that the clocks skip or repeat still gives one note."""
    today = local(now, config.zone).date()
    for name, person in config.notify.caregivers.items():
        for day in (today - timedelta(days=1), today):
            if person.daily_note is None:
                continue
            if 0 <= now - datetime.combine(day, person.daily_note, config.zone).timestamp() < NOTE_LIFE:
                yield f"note:{day}:{name}", route_to({name: person})


def daily_note(
    config: Config,
    measures: Sequence[Measure],
    stored_alerts: Sequence[StoredAlert],
    mended: Container[int],
    problems: Sequence[str],
) -> Message:
    """From the measures of yesterday and today, the last day's alerts, and what is wrong with Kettleon itself."""
    lines = list(problems)
    for stored in stored_alerts:
        if stored.alert.kind == "check_in":  # it is for the resident alone
            continue
        is_over = stored.resolved_at is not None or stored.id in mended
        lines.append(f"{'Over' if is_over else 'Open'}: {as_raised(config, stored)}")
    if not lines:
        lines.append("No alerts in the last day.")
    latest = {(measure.resident, measure.name): measure for measure in sorted(measures, key=lambda m: m.day)}
    for resident in [*config.residents, None]:
        days: dict[date, list[str]] = {}
        for name in MEASURES:
            if name != "routine" and (measure := latest.get((resident, name))):
                days.setdefault(measure.day, []).append(_figure(measure))
        who = config.resident_name(resident) if resident else "The household"
        lines += [f"{who}, {day:%A}: {'; '.join(figures)}." for day, figures in sorted(days.items())]
        if (movement := latest.get((resident, "movement"))) and _is_restless(movement):
            lines.append(
                f"{who} moved about far more than usual on {movement.day:%A}. Visitors would show like this too."
            )
    if not latest:
        lines.append("There are no figures for yesterday or today.")
    return Message(config.titled("Kettleon: daily note"), "\n".join(lines), tag="kettleon-note")


def _is_restless(movement: Measure) -> bool:
    """Above the usual range by half its width. One day in ten is above it by chance."""
    value, low, high = movement.value, movement.usual_low, movement.usual_high
    return value is not None and low is not None and high is not None and value > high + (high - low) / 2


def _figure(measure: Measure) -> str:
    name, value, low, high = measure.name, measure.value, measure.usual_low, measure.usual_high
    title = MEASURES[name].title.lower()
    if value is None:
        return f"{title} not seen"
    if low is None or high is None or low <= value <= high:
        return f"{title} {format_value(name, value)}"
    return f"{title} {format_value(name, value)} (usually {format_range(name, low, high)})"
