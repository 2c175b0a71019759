"""From sensor edges to rows that models learn from: the same code for training, replay and live."""
