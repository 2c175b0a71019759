"""How long a home may be silent: a hazard model of its silences, and the wait that follows from it."""
