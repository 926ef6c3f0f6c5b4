"""One module per kind of job, joining the analysis to the Stan models."""
