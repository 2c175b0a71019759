"""Recognisers that learn from labels, behind one interface."""
