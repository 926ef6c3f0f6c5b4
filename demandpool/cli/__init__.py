"""The `demandpool` command."""
