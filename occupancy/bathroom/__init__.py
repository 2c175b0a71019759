"""Whether someone is still in a bathroom."""
