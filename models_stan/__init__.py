"""Stan programs, and the Python that builds, feeds and runs them."""
