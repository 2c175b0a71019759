"""A sensor's value without the claim that it changed just then."""

from .events import Event, State

LEVEL_OF = {State.OFF: State.FOUND_OFF, State.ON: State.FOUND_ON, State.READING: State.FOUND_READING}


def as_level(event: Event) -> Event:
    return event._replace(state=LEVEL_OF.get(event.state, event.state))
