"""Puts back the edges that a poor radio link lost."""

from .mender import Mender

__all__ = ["Mender"]
