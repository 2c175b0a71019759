"""Changes of habit that no measure names: patterns that emerge between a home's usual weeks and its last days."""
