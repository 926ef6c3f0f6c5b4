"""Each person's own demand: for those in a fit, and for new people, by the same code."""
