"""A finished fit as a report, as tables and as a bundle. Nothing here concerns a single person."""
