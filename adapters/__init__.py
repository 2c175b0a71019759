"""The outside: Home Assistant, CASAS logs, history imports and notifiers."""
