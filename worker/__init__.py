"""The Celery app, and a job's life from claim to publication."""
