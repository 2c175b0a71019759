"""The ways out of the house. Each raises a `KettleonError`, with no address in it, when a message is not taken."""
