"""A demand fit's diagnostics and checks in plain words."""

from collections.abc import Iterator

from demandpool.demand.results.schema import DemandResult
from demandpool.labels import counted
from demandpool.report.findings import chains_in_words
from demandpool.report.table import Styled
from demandpool.report.wording import effect_name, joined, number
from demandpool.upgrades import made_by_0_1

PRIOR_FINDINGS = {
    "prior and data disagree": "The prior and the data disagree about",
    "rests on the prior": "The data say little, so the prior matters, for",
    "sensitive to the prior": "Another prior would give somewhat different estimates of",
}


def findings(result: DemandResult) -> Iterator[str]:
    if made_by_0_1(result.versions):
        yield "This fit was made by version 0.1, which did not check it against the answers. Run it again for that."
    yield from result.checks.statements if result.checks else []
    for finding, start in PRIOR_FINDINGS.items():
        names = [effect_name(each.name, each.term) for each in result.prior_sensitivity if each.finding == finding]
        if names:
            yield f"{start} {joined(dict.fromkeys(names))}."
    if result.prior_sensitivity and not any(each.finding for each in result.prior_sensitivity):
        yield "Making the priors somewhat stronger or weaker moves no estimate notably."
    if found := result.outliers:
        people, answers = counted(found.participants, "participant"), counted(found.answers, "answer")
        if result.ledger.used.repeated:
            people = counted(found.tasks, "task") + (f" (of {people})" if found.tasks else "")
        yield f"Outlying: {people} and {answers}. Any outliers stay in the fit."
    if (loo := result.loo) and loo.elpd is not None:
        doubt = f" It is unreliable for {counted(loo.unreliable, 'participant')}." if loo.unreliable else ""
        yield (
            "For comparing models of the same answers: the leave-one-participant-out log predictive density (higher is "
            f"better) is {Styled(loo.elpd, ',.1f')}, with a standard error of {Styled(loo.se, ',.1f')}.{doubt}"
        )
    if result.dic.dic is not None:
        yield (
            f"DIC (lower is better), with participants' effects integrated out, is {Styled(result.dic.dic, ',.1f')}, "
            f"with {number(result.dic.effective_parameters)} effective parameters."
        )


def convergence(result: DemandResult) -> Iterator[str]:
    yield chains_in_words(result.diagnostics)
    if integration := result.diagnostics.integration:
        verdict = "was accurate enough" if integration.passed else "was not accurate enough"
        whose = "each task's own" if result.ledger.used.repeated else "participants'"
        yield f"A check found that the numerical integration over {whose} effects {verdict}."
    if result.diagnostics.method == "direct":
        yield "Participants' effects were sampled directly."


def cautions(result: DemandResult) -> Iterator[str]:
    if result.checks and not result.checks.passed:
        failed = sum(not each.passed for each in result.checks.studies)
        where = counted(failed, "study", "studies") if failed else "all studies together"
        affected = (
            " Averages over people are anchored to the answers, but a typical buyer's curve and each person's "
            "estimates rest on the model."
        )
        yield (
            f"The model does not match the answers at some prices in {where}."
            f"{affected if result.spec.robust else ''} See the checks."
        )
