"""Measures the urgent rules on recorded homes, and fits the prior that they ship with."""
