"""From files to datasets, and from datasets to the rows and terms of a fit."""
