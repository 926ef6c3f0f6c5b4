"""Simulation studies: how well fits recover known values."""
