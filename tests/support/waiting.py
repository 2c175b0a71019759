"""Waiting for another thread or process."""

import time


def wait_until(condition, patience=30, every=0.02):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + patience
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"still false after {patience} s: {condition}")
        time.sleep(every)
    return value
