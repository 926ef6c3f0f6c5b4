"""`make bench`, or `make bench ARGS=intake` for one of them."""

import sys
import tempfile
from pathlib import Path

from benchmarks import fitting, intake

BENCHMARKS = {"fitting": fitting.run, "intake": intake.run}

missed = 0
for name in sys.argv[1:] or BENCHMARKS:
    with tempfile.TemporaryDirectory() as folder:
        for figure in BENCHMARKS[name](Path(folder)):
            print(figure, flush=True)
            missed += not figure.met
sys.exit(missed > 0)
