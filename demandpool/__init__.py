"""The subject, as pure functions on arrays and pydantic models."""
