"""Recognition with no labels, from nothing but a home's rooms, objects and owners."""

from .label_free import LabelFree, SmoothedBeliefs

__all__ = ["LabelFree", "SmoothedBeliefs"]
