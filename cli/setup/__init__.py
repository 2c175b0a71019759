"""Setting a home up: writing its config, checking it, and installing the service."""
