"""Protocols, metrics, the home simulator and benchmarks."""
