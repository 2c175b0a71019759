"""Finds recurring routines in unlabelled time. It needs only numpy."""
