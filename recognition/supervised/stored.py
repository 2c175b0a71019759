"""The personal model as named arrays in NumPy's `.npz` form, compressed with Zstandard.

It holds no code, and outlives releases. A change to these arrays, or to the inputs that `context_features` gives,
needs a new `VERSION` and a step in `decode` that brings the old form up to date.
"""

from __future__ import annotations

import io
from dataclasses import fields
from typing import Any

import numpy as np
import zstandard

from ...home.activities import Category
from ...sensors.wiring import Findings
from ..hmm.transitions import Dense
from ..occupancy_evidence import Leeway
from .context_features import MEASURES
from .durations import Durations
from .fusion import Fusion, Weights
from .model import PersonalModel, View
from .network import Network
from .trees import Trees
from .vocabulary import Vocabulary

VERSION = 4  # version 1 is as 2, with the positions of the outer doors, which are no longer read
_MEASURES_OF_2, _CLOCK_INPUTS_OF_2 = 9, 6


def encode(model: PersonalModel) -> bytes:
    arrays: dict[str, Any] = {
        "names": np.array(model.vocabulary.names, str),
        "categories": np.array([category.value for category in model.vocabulary.categories]),
        "serial": np.array(model.serial),
        "taught_until": np.array(model.taught_until),
        "chains": np.array([chain.matrix for chain in model.durations.chains]),
    }
    arrays |= {f"fusion.{field.name}": getattr(model.fusion, field.name) for field in fields(Fusion)}
    arrays |= {f"findings.{name}": np.array(found, np.intp) for name, found in model.findings._asdict().items()}
    arrays |= {f"leeway.{name}": array for name, array in model.leeway._asdict().items()}
    for name, view in (("live", model.live), ("later", model.later)):
        arrays[f"{name}.weights"] = np.array(view.weights)
        for field in fields(Network):
            arrays[f"{name}.{field.name}"] = np.array([getattr(network, field.name) for network in view.networks])
        if view.trees:
            arrays |= {f"{name}.trees.{field.name}": getattr(view.trees, field.name) for field in fields(Trees)}
    buffer = io.BytesIO()
    np.savez(buffer, **arrays)
    return zstandard.ZstdCompressor(write_checksum=True).compress(buffer.getbuffer())


def decode(version: int, content: bytes) -> PersonalModel:
    if version not in range(1, VERSION + 1):
        raise ValueError(f"version {version} is unknown")
    with np.load(io.BytesIO(zstandard.decompress(content) if version >= 4 else content), allow_pickle=False) as file:
        arrays = dict(file)
    if version < 3:
        arrays |= _lacking_in_2(arrays)
    if version < 4:
        arrays |= _lacking_in_3(arrays)

    def view(name: str) -> View:
        networks = map(Network, *(arrays[f"{name}.{field.name}"] for field in fields(Network)))
        keys = [f"{name}.trees.{field.name}" for field in fields(Trees)]
        trees = Trees(*(arrays[key] for key in keys)) if keys[-1] in arrays else None
        return View(list(networks), trees, Weights(*arrays[f"{name}.weights"].tolist()))

    return PersonalModel(
        Vocabulary(tuple(arrays["names"].tolist()), tuple(map(Category, arrays["categories"].tolist()))),
        int(arrays["serial"]),
        int(arrays["taught_until"]),
        Findings(*(tuple(arrays[f"findings.{name}"].tolist()) for name in Findings._fields)),
        Leeway(*(arrays[f"leeway.{name}"] for name in Leeway._fields)),
        view("live"),
        view("later"),
        Fusion(*(arrays[f"fusion.{field.name}"] for field in fields(Fusion))),
        Durations(tuple(map(Dense, arrays["chains"]))),
    )


def _lacking_in_2(arrays: dict[str, Any]) -> dict[str, Any]:
    """It had no findings, leeway or trees, and fewer measures of a sensor: its networks give the rest no weight."""
    added: dict[str, Any] = {f"findings.{name}": np.empty(0, np.intp) for name in Findings._fields}
    added |= {f"leeway.{name}": array for name, array in Leeway.none(len(arrays["names"]))._asdict().items()}
    others = _CLOCK_INPUTS_OF_2 + len(arrays["chains"]) * arrays["fusion.membership"].shape[1]
    for name in ("live", "later"):
        measures = arrays[f"{name}.centre"].shape[1] - others
        places = np.arange(_MEASURES_OF_2, measures + 1, _MEASURES_OF_2).repeat(MEASURES - _MEASURES_OF_2)
        added |= {key: np.insert(arrays[key], places, 0, axis=1) for key in (f"{name}.centre", f"{name}.into")}
    return added


def _lacking_in_3(arrays: dict[str, Any]) -> dict[str, Any]:
    """It used every input."""
    added: dict[str, Any] = {}
    for name in ("live", "later"):
        networks, inputs = arrays[f"{name}.centre"].shape
        added |= {f"{name}.used": [np.arange(inputs)] * networks, f"{name}.trees.used": np.arange(inputs)}
    return added
