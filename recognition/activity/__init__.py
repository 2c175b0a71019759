"""Recognition with no labels, from nothing but a home's rooms, objects and owners."""

from .label_free import LabelFree
from .recollection import Recollection

__all__ = ["LabelFree", "Recollection"]
