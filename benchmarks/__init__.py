"""Measures Kettleon's speed and accuracy from a source checkout: `python -m benchmarks`. None of it is installed.

A topic is a module with `run(data)`, which yields figures.
"""
