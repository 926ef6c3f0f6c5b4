"""`make bench`, or `make bench ARGS=intake` for one of them."""

import sys
import tempfile
from pathlib import Path

from benchmarks import fitting, intake

USUAL = {"default": fitting.default, "published": fitting.published, "intake": intake.run}
BENCHMARKS = USUAL | {"plain-stan": fitting.plain_stan}  # which takes a quarter of an hour

missed = 0
for name in sys.argv[1:] or USUAL:
    with tempfile.TemporaryDirectory() as folder:
        for figure in BENCHMARKS[name](Path(folder)):
            print(figure, flush=True)
            missed += not figure.met
sys.exit(missed > 0)
