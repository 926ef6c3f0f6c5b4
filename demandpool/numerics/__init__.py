"""Numerical routines that know nothing of demand."""
