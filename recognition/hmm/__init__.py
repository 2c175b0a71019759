"""Exact inference for hidden Markov models with one chain for each resident. It needs only numpy."""
