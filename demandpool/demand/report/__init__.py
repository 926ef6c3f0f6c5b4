"""A demand fit's tables, figures and words."""
