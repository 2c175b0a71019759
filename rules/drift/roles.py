"""The sensors' roles, as masks."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ...home.config import Home
from ...home.sensor_roles import SensorRoles
from ..phrases import sole_resident

Mask = NDArray[np.bool_]


class Roles:
    """Masks over `Home.sensors`, each of shape (sensors,)."""

    def __init__(self, home: Home) -> None:
        def mask(keys: set[str]) -> Mask:
            return np.array([key in keys for key in home.sensors], bool)

        roles = SensorRoles(home)
        self.residents = tuple(home.residents)
        self.household = sole_resident(home)  # whose the whole home's measures are
        self.tags, self.exits, self.beds = mask(roles.tags), mask(roles.exits), mask(roles.beds)
        self.stirring, self.pillboxes, self.pets_trip = map(mask, (roles.stirring, roles.pillboxes, roles.pets_trip))
        self.bathroom, self.kitchen, self.bedroom = mask(roles.bathroom), mask(roles.kitchen), mask(roles.bedroom)
        self.hall, self.living = mask(roles.hall), mask(roles.living)
        self.owned = {resident: mask(keys) for resident, keys in roles.owned.items()}

    @property
    def shared(self) -> bool:
        return len(self.residents) > 1
