"""How many of those who share a home are in evidence, and whether all of them should be."""
