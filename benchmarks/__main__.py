"""`make bench`, or `make bench ARGS=intake` for one of them."""

import sys
import tempfile
from pathlib import Path

from benchmarks import (
    combined,
    conditions,
    convergence,
    coverage,
    dashboard,
    fitting,
    intake,
    meta,
    participants,
    real_answers,
    release,
    scaling,
    serving,
)

USUAL = {
    "release": release.run,
    "default": fitting.default,
    "intake": intake.run,
    "questions": meta.questions,
    "leaving-out": meta.leaving_out,
    "participants": participants.estimates,
    "classic": participants.classic_fits,
    "combined": combined.run,
    "curves": serving.curves,
    "start": serving.start,
    "scaling": scaling.run,
    "waiting": scaling.waiting,
    "dashboard": dashboard.run,
}
LONG = {
    "plain-stan": fitting.plain_stan,
    "coverage": coverage.run,
    "real-curves": real_answers.curves,
    "real-coverage": real_answers.coverage,
    "false-alarms": real_answers.false_alarms,
    "heterogeneity": real_answers.heterogeneity,
    "own-coverage": coverage.robust,
    "trials": conditions.trials,
    "delays": conditions.delays,
    "shuffled-delays": conditions.shuffled_delays,
    "visits": conditions.scaling,
    "convergence": convergence.run,
    "load": serving.load,
    "faults": serving.faults,
}
BENCHMARKS = USUAL | LONG

missed = 0
for name in sys.argv[1:] or USUAL:
    with tempfile.TemporaryDirectory() as folder:
        for figure in BENCHMARKS[name](Path(folder)):
            print(figure, flush=True)
            missed += not figure.met
sys.exit(missed > 0)
