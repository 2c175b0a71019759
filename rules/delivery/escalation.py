"""One notification's way along its route: a few tries of a channel, then the next channel, then the next caregiver.

A channel that takes a message has not shown that anyone read it, so one that needs an answer moves on without one.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from ...home.clock import MINUTE
from ...home.messages import Attempt, Message, Step

RETRY_AFTER = (10, 20)  # seconds before the second and third tries of a channel that refuses
LONGEST_PAUSE = 10 * MINUTE  # between rounds in which every channel refused
MOST_ROUNDS = 300  # which is two days of refusals


class Notification(NamedTuple):
    key: str
    alert_id: int | None
    message: Message
    route: Sequence[Step]
    not_before: float = 0
    since: float = 0  # attempts before this belong to an earlier run, which a snooze ended
    answer_timeout: float | None = None  # how long each person has to answer; None if no answer is needed
    pauses: Sequence[float] = ()  # after each round that was taken but not answered; the last one repeats for ever
    keeps_quiet: bool = False  # waits out the quiet hours
    most_rounds: float = MOST_ROUNDS


class NextTry(NamedTuple):
    time: float
    step: Step
    round: int


def next_try(notification: Notification, attempts: Sequence[Attempt]) -> NextTry | None:
    """None when there is no more to do. The attempts are the notification's own, oldest first."""
    route = notification.route
    attempts = [attempt for attempt in attempts if attempt.time > notification.since]
    if not route or (notification.answer_timeout is None and any(attempt.error is None for attempt in attempts)):
        return None
    # After a change of config, what went to people who are no longer named must not keep the new ones waiting.
    attempts = [attempt for attempt in attempts if attempt.step in route]
    if not attempts:
        return NextTry(notification.not_before, route[0], 0)

    last = attempts[-1]
    onward = route[route.index(last.step) + 1 :]
    if last.error is None:
        wait = notification.answer_timeout or 0
        if not notification.message.urgent:  # nobody wants the same notice by push and then by mail
            onward = [step for step in onward if step.caregiver != last.step.caregiver]
    else:
        wait = 0
        tries = sum(attempt.step == last.step for attempt in attempts if attempt.round == last.round)
        if last.round == 0 and tries <= len(RETRY_AFTER):
            return NextTry(last.time + RETRY_AFTER[tries - 1], last.step, 0)
    if onward:
        return NextTry(last.time + wait, onward[0], last.round)

    taken_in = {attempt.round for attempt in attempts if attempt.error is None}
    if (taken_in and not notification.pauses) or last.round + 1 >= notification.most_rounds:
        return None
    if last.round in taken_in:
        pause = notification.pauses[min(len(taken_in), len(notification.pauses)) - 1]
    else:
        pause = min(MINUTE * 2**last.round, LONGEST_PAUSE)
    return NextTry(last.time + max(pause, wait), route[0], last.round + 1)


def is_stranded(attempts: Sequence[Attempt]) -> bool:
    """Every channel of the route has refused, for a whole round and ever since."""
    refusals = takewhile(lambda attempt: attempt.error, reversed(attempts))
    taken_in = {attempt.round for attempt in attempts if attempt.error is None}
    return len({attempt.round for attempt in refusals} - taken_in) > 1
