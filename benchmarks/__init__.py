"""Speed and memory, each as a ratio to a baseline in the same run. Run them on an idle machine."""

from demandpool.cli.main import tune_process

tune_process()
