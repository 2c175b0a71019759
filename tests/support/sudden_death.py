"""Runs the service in a process that kills itself, training child and all, at a chosen point of a chosen phase."""

import logging
import os
import signal
import sys
import time
from functools import partial, wraps

from kettleon.adapters.home_assistant.client import HomeAssistant
from kettleon.adapters.notifiers.home_assistant import NotifyService
from kettleon.daemon import service, training
from kettleon.daemon.engine import Engine
from kettleon.daemon.ingest.backfill import Backfill
from kettleon.daemon.ingest.listener import Subscription
from kettleon.daemon.trusted_clock import TrustedClock
from kettleon.store import backup
from kettleon.store.database import Store

# Each phase: what begins it, and the most calls and returns after which the process may be told to die.
PHASES = {
    "migration": ((Store, "_bring_up_to_date"), 150_000),
    "backfill": ((Backfill, "join"), 60_000),
    "ingest": ((Subscription, "_store_changes"), 8_000),
    "pipeline": ((Engine, "advance"), 100_000),
    "training": ((training, "_fit"), 400_000),
    "backup": ((backup, "back_up"), 1_000),
    "delivery": ((NotifyService, "send"), 30_000),
}
FIT_IN_CHILD = training._fit_in_child


def serve(config, token, now, phase=None, calls=0):
    """The clock stands at `now`. With no phase it runs until it is killed from outside."""
    os.setpgid(0, 0)
    logging.getLogger("apscheduler").setLevel(logging.ERROR)
    service.BEAT = service.SLOW_BEAT = 0.03
    if phase == "training":
        training._fit_in_child = partial(_fit_and_die, calls)
    elif phase:
        _set_trap(phase, calls)
    client = HomeAssistant(config.home_assistant, token)
    clock = partial(TrustedClock, wall=lambda: now, steady=lambda: 1e9)
    with (
        Store(config.database, "create") as store,
        service.open_service(config, store, client, clock) as own,
        own.running(),
    ):
        time.sleep(600)


def _fit_and_die(calls, *arguments):
    _set_trap("training", calls)
    FIT_IN_CHILD(*arguments)


def _set_trap(phase, calls):
    """Dies after so many calls and returns, or else as the phase ends."""
    (owner, name), _ = PHASES[phase]
    original = getattr(owner, name)

    def count(frame, event, argument):
        nonlocal calls
        calls -= 1
        if calls <= 0:
            _die()

    @wraps(original)
    def doomed(*arguments):
        sys.setprofile(count)
        try:
            original(*arguments)
        finally:
            if phase != "delivery":  # which goes on until the attempt is recorded
                _die()

    setattr(owner, name, doomed)


def _die():
    os.killpg(0, signal.SIGKILL)  # the group that `serve` made
