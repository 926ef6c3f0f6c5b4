from hypothesis import settings

from cli.main import tune_process

tune_process()

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")
