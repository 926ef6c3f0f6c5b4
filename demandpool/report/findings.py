"""A fit's diagnostics in plain words."""

from collections.abc import Iterator

from demandpool.finished import Fit
from demandpool.report.table import Styled
from demandpool.report.wording import UNCONVERGED
from demandpool.verdict import LEAST_ESS, MOST_R_HAT, ChainCheck


def diagnostics(fit: Fit) -> Iterator[str]:
    result, presentation = fit.parsed, fit.analysis.presentation
    yield "The fit converged." if result.diagnostics.converged else UNCONVERGED
    yield from result.diagnostics.problems
    yield from presentation.convergence(result)
    yield from presentation.findings(result)


def chains_in_words(found: ChainCheck) -> str:
    least = min(found.min_ess_bulk or 0, found.min_ess_tail or 0)
    return (
        f"R-hat, which is 1 where the chains agree, is at most {Styled(found.max_r_hat, '.3f')} (limit {MOST_R_HAT}). "
        f"The {found.draws:,} draws are worth at least {least:,.0f} independent ones for every parameter ({LEAST_ESS} "
        f"are needed). Divergent draws, in which the sampler lost its way: {found.divergences:,} (limit 1 in 1,000)."
    )
