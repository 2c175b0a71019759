"""Logs in the layouts of the CASAS smart homes: a line for each event, with any labels at its end."""

from .entry import Tag
from .labelling import Segment
from .log import Log, read_logs

__all__ = ["Log", "Segment", "Tag", "read_logs"]
