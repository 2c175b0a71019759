"""The minute-by-minute rules, one a file. Each is a timer over what `occupancy` shows."""
