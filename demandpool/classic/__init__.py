"""The classic least-squares demand curves: of each person, of group means, and of pooled answers."""
