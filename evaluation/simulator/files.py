"""Writes a simulated home as the files that `kettleon replay` takes."""

from __future__ import annotations

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from ...home.activities import Label
from ...home.clock import local
from ...home.config import Home
from ...home.events import Events, State

_BLOCK = 100_000


class _SensorsOnOneLine(yaml.SafeDumper):
    """PyYAML would spread any mapping that holds a list over several lines."""

    def represent_mapping(self, tag: str, mapping: Any, flow_style: bool | None = None) -> yaml.MappingNode:
        return super().represent_mapping(tag, mapping, "position" in mapping or flow_style)


def write_home(folder: Path, home: Home, events: Events, labels: Sequence[Label]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    description = {"timezone": home.timezone} | home.model_dump(mode="json", exclude_defaults=True)
    text = yaml.dump(description, Dumper=_SensorsOnOneLine, sort_keys=False, default_flow_style=None, width=160)
    (folder / "home.yaml").write_text(text, "utf-8")

    endings = [f" {name} {state.name}\n" for name in events.names for state in (State.OFF, State.ON)]
    with (folder / "events.txt").open("w", encoding="utf-8") as file:
        for first in range(0, len(events), _BLOCK):
            part = events[first : first + _BLOCK]
            ending = map(endings.__getitem__, (part.sensor * 2 + part.state).tolist())
            file.writelines(map(str.__add__, _stamps(part.time.tolist(), home), ending))

    with (folder / "labels.csv").open("w", encoding="utf-8", newline="") as file:
        starts, ends = (_stamps([label[column] for label in labels], home) for column in (2, 3))
        rows = [(*label[:2], start, end) for label, start, end in zip(labels, starts, ends, strict=True)]
        csv.writer(file, lineterminator="\n").writerows([Label._fields, *rows])


def _stamps(times: list, home: Home) -> list[str]:
    """Local times carry their offset, so that the hour which comes twice in autumn reads back exactly."""
    if home.timezone != "UTC":
        zone = home.zone
        return [local(time, zone).isoformat(" ", "milliseconds") for time in times]
    milliseconds = np.rint(np.array(times) * 1000).astype("datetime64[ms]")
    return [text.replace("T", " ") for text in np.datetime_as_string(milliseconds).tolist()]
