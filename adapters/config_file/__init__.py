"""Reads the config file. Every error names the line, the key and the likely fix, and none repeats a secret."""

from .load import load_as, load_config, named_database

__all__ = ["load_as", "load_config", "named_database"]
