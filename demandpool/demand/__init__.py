"""The hierarchical demand model."""
