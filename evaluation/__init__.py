"""Protocols, metrics and the home simulator."""
