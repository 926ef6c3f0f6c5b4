"""The tables of two-step and sensitivity fits."""

from demandpool.demand.report.wording import INDEX_TITLES, place
from demandpool.finished import Fit
from demandpool.meta.refits import Measured
from demandpool.meta.sensitivity import SensitivityResult, words
from demandpool.meta.two_step import TwoStepEstimate, TwoStepResult
from demandpool.report.table import Cell, Estimate, Styled, Table
from demandpool.report.tables import parameter_name
from demandpool.report.wording import medians, percent


def _title(each: Measured) -> str:
    return INDEX_TITLES.get(each.name) or parameter_name(each.name, each.term)


def _place(each: Measured) -> int:
    """Parameters keep their order, and indices follow in that of every other table."""
    return list(INDEX_TITLES).index(each.name) if each.name in INDEX_TITLES else -1


def two_step(part: str, fit: Fit) -> Table:
    estimates: list[TwoStepEstimate] = sorted(getattr(fit.parsed, part), key=_place)
    title = f"{part.capitalize()}, in one step and in two"
    rows: list[list[Cell]] = [
        [
            _title(each),
            place(each.level, each.study),
            Estimate.of(each.one_step),
            Estimate.of(each),
            *(Styled(share, ".0%") for share in (each.weight, each.shrinkage)),
        ]
        for each in estimates
    ]
    note = (
        f"{medians(fit.parsed.spec.interval)} The population's two-step estimate is pooled, with a confidence "
        "interval. Shrinkage is how far pooling moves a study towards it."
    )
    return Table(title, ["Quantity", "Study", "One-step", "Two-step", "Weight", "Shrinkage"], rows, [note], keys=2)


def two_step_heterogeneity(fit: Fit) -> Table:
    result: TwoStepResult = fit.parsed
    rows: list[list[Cell]] = [
        [
            _title(each),
            each.scale,
            pooled.studies,
            pooled.tau2,
            Styled(pooled.i2, ".0%"),
            pooled.q,
            Styled(pooled.q_p, "p"),
            Estimate(pooled.estimate, pooled.prediction_lower, pooled.prediction_upper),
        ]
        for each in sorted([*result.parameters, *result.indices], key=_place)
        if (pooled := each.pooled)
    ]
    columns = ["Quantity", "Scale", "Studies", "Tau²", "I²", "Q", "p", "A new study"]
    note = f"All on the scale named. A new study has a {percent(result.spec.interval)} prediction interval."
    return Table("Heterogeneity between studies", columns, rows, [note])


def sensitivity(part: str, fit: Fit) -> Table:
    result: SensitivityResult = fit.parsed
    rows: list[list[Cell]] = []
    for whole in sorted(getattr(result, part), key=_place):
        rows.append([_title(whole), "Whole fit", Estimate.of(whole), None])
        rows += [
            [_title(whole), words(variation), Estimate.of(each), Styled(each.shift, ".1f")]
            for variation in result.variations
            for each in getattr(variation, part)
            if each.key == whole.key
        ]
    notes = [medians(result.spec.interval), "The shift of the median is in the whole fit's posterior SDs."]
    return Table(f"The population's {part} in each fit", ["Quantity", "Fit", "Estimate", "Shift"], rows, notes, keys=2)
