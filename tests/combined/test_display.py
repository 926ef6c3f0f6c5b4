"""The tables that a terminal shows, for the example."""

import polars as pl

from demandpool.cli.display import show, show_fit
from demandpool.data.intake.mapping import Mapping
from demandpool.data.intake.plain_table import read_table
from demandpool.report.intake import intake_parts
from tests.combined.cases import fit, parameters
from tests.support import ROOT, finished

SEIZURES = (ROOT / "examples" / "seizures.csv").read_bytes()


def test_the_example_is_checked_fitted_and_shown(capsys):
    content = SEIZURES + b"007,placebo,40,13,7,900\n"
    show(*intake_parts(read_table(content, Mapping(), "seizures")[1], pl.DataFrame()))
    outcome = fit(content, family="poisson", outcome="seizures", exposure="days", fixed=["arm", "week", "arm:week"])
    show_fit(finished(outcome))
    shown = capsys.readouterr().out
    assert "of 60 people" in shown
    assert f"{parameters(outcome)['alpha']['mean']:.3g}" in shown
    assert all(text in shown.partition("outlying observation")[2] for text in ("007", "900", "The fit converged."))
