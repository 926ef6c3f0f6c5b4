"""The tables that a terminal shows, for the example."""

from demandpool.cli.combined_tables import show_table_report
from demandpool.cli.display import show_fit
from demandpool.data.intake.mapping import Mapping
from demandpool.data.intake.plain_table import read_table
from tests.combined.cases import fit, parameters
from tests.support import ROOT, finished

SEIZURES = (ROOT / "examples" / "seizures.csv").read_bytes()


def test_the_example_is_checked_fitted_and_shown(capsys):
    content = SEIZURES + b"007,placebo,40,13,7,900\n"
    show_table_report(read_table(content, Mapping(), "seizures")[1])
    outcome = fit(content, family="poisson", outcome="seizures", exposure="days", fixed=["arm", "week", "arm:week"])
    show_fit(finished(outcome), outcome.participants)
    shown = capsys.readouterr().out
    assert "of 60 people" in shown
    assert f"{parameters(outcome)['alpha']['mean']:.3g}" in shown
    assert all(text in shown.partition("outlying observation")[2] for text in ("007", "900", "The fit converged."))
