"""Which of a home's sensors speak of which habit."""

from .roles import SensorRoles

__all__ = ["SensorRoles"]
