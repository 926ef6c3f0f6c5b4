"""Simulated data, and the numbers that other programs give for them. README.md says which program made each file."""

from pathlib import Path

REFERENCE = Path(__file__).parent
