"""The basic category of a label's name."""

from ...home.activity_names import category_of

__all__ = ["category_of"]
