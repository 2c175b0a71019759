"""What the commands that run until stopped have in common: their log, and the signals that stop them."""

from __future__ import annotations

import logging
import os
import select
import signal
from collections.abc import Callable

STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT)


def stop_signal() -> Callable[[float], bool]:
    """Gives a function that waits up to so many seconds for one, and says whether it came."""
    signals, wakeup = os.pipe()  # a handler that took a lock could wait for ever on the thread it interrupted
    os.set_blocking(wakeup, False)
    signal.set_wakeup_fd(wakeup)
    for number in STOP_SIGNALS:
        signal.signal(number, lambda *_: None)

    def has_come(seconds: float) -> bool:
        if not select.select([signals], [], [], seconds)[0]:
            return False
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)  # a second one ends it at once, which loses nothing either
        return True

    return has_come


def start_log() -> None:
    """Only our own messages: the libraries' hold tokens, addresses and the text of alerts."""
    stamp = "" if "JOURNAL_STREAM" in os.environ else "%(asctime)s "
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter(f"{stamp}%(levelname)s %(message)s"))
    log = logging.getLogger("kettleon")
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    logging.getLogger().addHandler(logging.NullHandler())
