"""Which sensors can be believed right now."""
