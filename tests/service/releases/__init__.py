"""A small backup from each release, with what that release served from it.

To add one, run `python -m tests.service.releases` with the release installed, and commit both files.
"""
