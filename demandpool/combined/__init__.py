"""The combined model: normal effects for subjects, and conjugate effects for their observations."""
