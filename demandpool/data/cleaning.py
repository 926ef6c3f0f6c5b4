"""Change answers as a spec asks: cap them, and winsorise them at each price."""

from collections.abc import Mapping, Sequence

import polars as pl
from pydantic import BaseModel

from demandpool.data.choice import Choice, Value
from demandpool.data.dataset import long_form
from demandpool.data.observed import FEWEST_PEOPLE, with_implied_zeros
from demandpool.errors import InputError
from demandpool.labels import as_label, find, folded

CHANGES = CAPPED, WINSORISED = "capped at max_quantity", "winsorised"
NOT_FOR_BORROWERS = ("max_quantity", "winsorize", "screening_thresholds")
CEILING = {"group": pl.Int64, "price": pl.Float64, "limit": pl.Float64, "replacement": pl.Float64}


class Ceilings(BaseModel):
    """Of one study under one condition: at each price, an answer above the limit becomes the replacement."""

    study: str
    condition: dict[str, float | str | None] | None
    prices: list[float]
    limits: list[float]
    replacements: list[float]

    def suit(self, covariates: Mapping[str, Value | None]) -> bool:
        """Unless someone with these covariates is under another condition."""
        for name, level in (self.condition or {}).items():
            own = covariates.get(find(name, covariates) or name)
            if level is not None and own is not None and folded(as_label(own)) != folded(as_label(level)):
                return False
        return True


def refuse_probing(spec: Choice) -> None:
    """Where data are borrowed. By moving a bound and reading the ledger, one could find a single person's answer."""
    for name in NOT_FOR_BORROWERS:
        if getattr(spec, name) != Choice.model_fields[name].default:
            raise InputError(
                f"`{name}` cannot be used with another lab's dataset, since what it changes could show what one "
                "person answered. That lab can lend data that it has cleaned.",
                field=f"spec.{name}",
            )


def clean(tasks: pl.DataFrame, chosen: pl.Series, spec: Choice) -> tuple[pl.DataFrame, pl.DataFrame, list[Ceilings]]:
    """The cleaned tasks; their answers, with a flag for each of CHANGES; and the ceilings that the `chosen` set."""
    answers = _capped(long_form(tasks), spec)
    ceilings = []
    if spec.winsorize is not None:
        group = tasks.with_row_index().select(pl.min("index").over("study", "condition").cast(pl.Int64)).to_series()
        found = _ceilings(answers.filter(chosen.gather(answers["series"])), group, spec.winsorize)
        answers = _winsorised(answers, group, found)
        for (first,), own in found.group_by("group", maintain_order=True):
            study, condition = tasks.select("study", "condition").row(first)
            prices, limits, replacements = (own[name].to_list() for name in ("price", "limit", "replacement"))
            ceilings.append(
                Ceilings(study=study, condition=condition, prices=prices, limits=limits, replacements=replacements)
            )
    if any(answers[change].any() for change in CHANGES):
        tasks = tasks.with_columns(answers.group_by("series", maintain_order=True).agg(quantities="quantity")[:, 1])
    return tasks, answers, ceilings


def clean_new(
    answers: pl.DataFrame,
    people: Sequence[tuple[str | None, Mapping[str, Value | None]]],
    spec: Choice,
    ceilings: list[Ceilings],
) -> pl.DataFrame:
    """As a fit cleaned its own. `people` has each series' study and covariates; a new study has no ceilings."""
    groups = []
    for study, covariates in people:
        suiting = [at for at, each in enumerate(ceilings) if each.study == study and each.suit(covariates)]
        groups.append(suiting[0] if len(suiting) == 1 else None)
    rows = [
        (at, *row)
        for at, each in enumerate(ceilings)
        for row in zip(each.prices, each.limits, each.replacements, strict=True)
    ]
    found = pl.DataFrame(rows, CEILING, orient="row")
    return _winsorised(_capped(answers, spec), pl.Series(groups, dtype=pl.Int64), found).drop(CHANGES)


def _capped(answers: pl.DataFrame, spec: Choice) -> pl.DataFrame:
    cap = pl.lit(spec.max_quantity, pl.Float64)
    return _replaced(answers.with_columns(pl.lit(False).alias(change) for change in CHANGES), cap, cap, CAPPED)


def _winsorised(answers: pl.DataFrame, group: pl.Series, ceilings: pl.DataFrame) -> pl.DataFrame:
    joined = answers.with_columns(group=group.gather(answers["series"])).join(
        ceilings, on=["group", "price"], how="left", maintain_order="left"
    )
    return _replaced(joined, pl.col("limit"), pl.col("replacement"), WINSORISED).select(answers.columns)


def _replaced(answers: pl.DataFrame, limit: pl.Expr, replacement: pl.Expr, change: str) -> pl.DataFrame:
    above = (pl.col("quantity") > limit).fill_null(False)
    return answers.with_columns(above.alias(change), quantity=pl.when(above).then(replacement).otherwise("quantity"))


def _ceilings(answers: pl.DataFrame, group: pl.Series, sds: float) -> pl.DataFrame:
    """Where few still buy, buying at all is far above the mean. Such purchases stay, so nobody's stopping changes."""
    quantity = pl.col("quantity")
    completed = with_implied_zeros(answers.drop(CHANGES), group)
    limit = quantity.mean() + sds * quantity.std()
    return (
        completed.group_by(group.gather(completed["series"]).alias("group"), "price")
        .agg(limit=limit, replacement=quantity.filter(quantity <= limit).max(), buyers=(quantity > 0).sum())
        .filter(pl.col("buyers") >= FEWEST_PEOPLE, pl.col("replacement") > 0)
        .select(list(CEILING))
        .sort("group", "price")
    )
