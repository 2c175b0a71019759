"""Finds recurring routines in unlabelled time."""
