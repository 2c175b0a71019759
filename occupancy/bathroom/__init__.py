"""Who goes into a bathroom and who comes out, as far as its sensors and those around it can tell."""
