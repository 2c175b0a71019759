"""What a home's own labels add to the label-free model."""
