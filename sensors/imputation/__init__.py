"""Puts back the edges that a poor radio link lost."""

from .imputer import Imputer

__all__ = ["Imputer"]
