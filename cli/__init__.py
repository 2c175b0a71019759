"""The `kettleon` command."""
