"""A real, throwaway Home Assistant on loopback. `python -m support.ha_up DIR`, from tests/, runs one by hand."""

from .server import RealHomeAssistant

__all__ = ["RealHomeAssistant"]
