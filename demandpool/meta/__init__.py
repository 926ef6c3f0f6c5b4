"""From a pooled fit to a meta-analysis: heterogeneity, contrasts, scenarios, checks and refits."""
