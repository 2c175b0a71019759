"""Small logs, written for a test and read back."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from kettleon.adapters.casas import read_logs


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC).timestamp()


def read_log(folder, content, zone="UTC", **options):
    path = folder / "log.txt"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_logs([path], ZoneInfo(zone), **options)


def each_second(*entries):
    """A log with one line for each entry, a second apart from 10:00:00."""
    return "".join(f"2024-01-13 10:00:{second:02} {entry}\n" for second, entry in enumerate(entries))


def said(log):
    return [(event.sensor, event.state.name if event.reading is None else event.reading) for event in log.events.rows()]
