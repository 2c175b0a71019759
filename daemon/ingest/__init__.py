"""From Home Assistant into the store: every change exactly once, and a gap for all time that was not seen."""
