"""Fetching, building and running CmdStan."""
