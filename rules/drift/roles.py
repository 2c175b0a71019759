"""The sensors' roles, as masks."""

from ...sensors.roles import Mask, Roles

__all__ = ["Mask", "Roles"]
