"""The personal model as named arrays in NumPy's `.npz` form, which holds no code and outlives releases.

A change to these arrays, or to the inputs that `context_features` gives, needs a new `VERSION` and a step in
`decode` that brings the old form up to date.
"""

from __future__ import annotations

import io
from dataclasses import fields
from typing import Any

import numpy as np

from ...home.activities import Category
from ...sensors.wiring import Findings
from ..hmm.transitions import Dense
from .durations import Durations
from .fusion import Fusion, Weights
from .model import PersonalModel, View
from .network import Network
from .vocabulary import Vocabulary

# Version 1 also held the positions of the outer doors, which are no longer read. Versions 1 and 2 held no findings.
VERSION = 3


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
    for name, view in (("live", model.live), ("later", model.later)):
        arrays[f"{name}.weights"] = np.array(view.weights)
        for field in fields(Network):
            arrays[f"{name}.{field.name}"] = np.array([getattr(network, field.name) for network in view.networks])
    buffer = io.BytesIO()
    np.savez(buffer, **arrays)
    return buffer.getvalue()


def decode(version: int, content: bytes) -> PersonalModel:
    if version not in range(1, VERSION + 1):
        raise ValueError(f"version {version} is unknown")
    with np.load(io.BytesIO(content), allow_pickle=False) as file:
        arrays = dict(file)
    if version < 3:
        arrays |= {f"findings.{name}": np.empty(0, np.intp) for name in Findings._fields}

    def view(name: str) -> View:
        networks = map(Network, *(arrays[f"{name}.{field.name}"] for field in fields(Network)))
        return View(list(networks), Weights(*arrays[f"{name}.weights"].tolist()))

    return PersonalModel(
        Vocabulary(tuple(arrays["names"].tolist()), tuple(map(Category, arrays["categories"].tolist()))),
        int(arrays["serial"]),
        int(arrays["taught_until"]),
        Findings(*(tuple(arrays[f"findings.{name}"].tolist()) for name in Findings._fields)),
        view("live"),
        view("later"),
        Fusion(*(arrays[f"fusion.{field.name}"] for field in fields(Fusion))),
        Durations(tuple(map(Dense, arrays["chains"]))),
    )
