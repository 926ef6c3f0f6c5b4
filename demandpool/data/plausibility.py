"""Refuse, before any fit, data that were read without complaint but cannot be what they were taken for."""

from collections.abc import Iterable, Iterator

import polars as pl

from demandpool.data.blank_codes import REMEDY, code_warning, undeclared_codes
from demandpool.data.dataset import long_form
from demandpool.data.pooling import Pool
from demandpool.errors import InputError, listing

FEWEST_TO_JUDGE, FEWEST_RISING = 3, 5
MOST_UNSHARED = 0.9
LEAST_CODE_IN_ANSWERS = 100  # people do answer 99
MEANS = r"(?i)(^|[^a-z])(means?|averages?|avg|medians?)([^a-z]|$)"


def refuse_implausible(
    pool: Pool, answers: pl.DataFrame, columns: Iterable[str], falling: bool = True, amounts: bool = True
) -> None:
    """For the answers that a fit uses and the columns that it names.

    Cross-price data need not be `falling`, and a fit that can take yes or no answers does not need `amounts`.
    """
    members = answers["series"].unique(maintain_order=True)
    refuse_blank_codes(pool, members, columns)
    _refuse_coded_answers(pool, answers)
    for doubt in doubts(pool.series[members], falling):
        raise InputError(doubt, field="datasets")
    if amounts and (studies := yes_no_studies(pool.series[members])):
        raise InputError(
            f"The answers of {listing(studies)} are all yes or no (1 or 0), and this kind of fit needs amounts. "
            "A demand fit takes them.",
            field="datasets",
        )


def yes_no_studies(series: pl.DataFrame) -> list[str]:
    """Those with enough people to tell."""
    each = series.select("study", answer=pl.col("quantities").list.unique())
    answer = pl.col("answer").explode().drop_nulls()
    studies = each.group_by("study", maintain_order=True).agg(
        yes_no=answer.is_in([0.0, 1.0]).all() & (answer.max() == 1) & (pl.len() >= FEWEST_TO_JUDGE)
    )
    return studies.filter("yes_no")["study"].to_list()


def refuse_blank_codes(pool: Pool, members: pl.Series, columns: Iterable[str]) -> None:
    """`members` are the positions in the pool of the series or rows that a fit uses."""
    for values in (pool.column(name, "spec") for name in columns):
        if values.name == "study" or values.name in pool.conditions:
            continue
        numbers = pool.series.select("dataset", value=values.cast(pl.Float64, strict=False))
        for (dataset,), used in numbers[members].group_by("dataset", maintain_order=True):
            codes = undeclared_codes(numbers.filter(dataset=dataset)["value"], pool.real[dataset])
            if codes := [code for code in codes if code in used["value"]]:
                raise InputError(code_warning(values.name, codes), column=values.name, field="spec.covariates")


def _refuse_coded_answers(pool: Pool, answers: pl.DataFrame) -> None:
    """At a person's lowest price, 999 may well be their way to say "all I can get"."""
    sent = long_form(pool.series).join(answers, on=["series", "price"], how="semi", maintain_order="left")
    later = sent.with_columns(  # as sent, since a cap would turn a code into a purchase
        dataset=pool.series["dataset"].gather(sent["series"]), later=pl.col("series") == pl.col("series").shift()
    )
    for (dataset,), own in later.group_by("dataset", maintain_order=True):
        for code in undeclared_codes(own["quantity"], pool.real[dataset]):
            if code > LEAST_CODE_IN_ANSWERS and (found := own.filter("later", quantity=code)).height:
                raise InputError(
                    f"Study {pool.series['study'][found['series'][0]]!r} has the answer {code:.0f}, far from all its "
                    f"others, which looks like a code for a blank. {REMEDY}",
                    field="datasets",
                )


def doubts(series: pl.DataFrame, falling: bool = True) -> Iterator[str]:
    """What looks wrong with these series, as answers to a purchase task."""
    studies = study_shapes(series)
    for study in studies.to_dicts():
        name = f"study {study['study']!r}"
        if study["series"] > 1 and study["unshared"] == 1 and study["counting"]:
            yield (
                f"The prices of {name} go up by one from row to row and never start again, so they look like row "
                "numbers. Name the column of prices as `price` in the mapping."
            )
        elif study["series"] >= FEWEST_TO_JUDGE and study["unshared"] > MOST_UNSHARED:
            yield (
                f"Hardly any two people in {name} were asked the same price, so the column read as prices may hold "
                "something else. Name the right one as `price` in the mapping, or round the prices."
            )
        elif len(studies) > 1 and _like_means(study, studies):
            yield (
                f"The answers of {name} look like a study's means, not a person's. A fit would count them as one "
                "participant, so it needs each person's own answers. A classic fit can take the means alone."
            )
        elif falling and study["rises"] >= max(study["falls"], FEWEST_RISING):
            yield _not_falling(f"in {name}")
    if falling and FEWEST_RISING > studies["rises"].max() >= 1 and studies["rises"].sum() >= studies["falls"].sum():  # type: ignore[operator]
        yield _not_falling("in these data")


def _not_falling(where: str) -> str:
    return (
        f"Consumption does not fall with price {where}: as many people buy more at the highest price as buy less. "
        "Check that the answers are amounts bought, not spending or responses, and that each has its own price. "
        "Purchases of another product, whose own price stayed fixed, need a cross-price fit."
    )


def _like_means(study: dict[str, float], studies: pl.DataFrame) -> bool:
    real = studies.filter(pl.col("series") >= FEWEST_TO_JUDGE)
    others_count = real.height > 0 and (real["fractions"] < 0.1).all()
    return bool(study["named_means"] or (study["series"] == 1 and study["fractions"] > 0.5 and others_count))


def study_shapes(series: pl.DataFrame) -> pl.DataFrame:
    """For each study, the few figures by which its answers are judged."""
    price, quantity = pl.col("price"), pl.col("quantity")
    each = series.select("study", "id", number=pl.col("study").rle_id())
    each = each.with_columns(pl.col("number").min().over("study"))
    answers = long_form(series).drop_nulls("quantity")
    answers = answers.with_columns(number=each["number"].gather(answers["series"]))
    change = answers.group_by("series").agg(pl.first("number"), change=quantity.last() - quantity.first())
    people = change.group_by("number").agg(
        series=pl.len(), rises=(pl.col("change") > 0).sum(), falls=(pl.col("change") < 0).sum()
    )
    amounts = (
        answers.with_columns(fraction=(quantity * 2).floor() != quantity * 2)
        .group_by("number", "price")
        .agg(pl.len(), pl.sum("fraction"))
        .group_by("number")
        .agg(
            unshared=(((pl.col("len") == 1) & (price > 0)).sum() / pl.col("len").filter(price > 0).sum()).fill_nan(0),
            counting=(price.sort().diff() == 1).mean() > 0.8,
            fractions=pl.sum("fraction") / pl.sum("len"),
        )
    )
    names = each.group_by("number").agg(pl.first("study"), named_means=pl.col("id").head(20).str.contains(MEANS).all())
    return names.join(people, on="number").join(amounts, on="number").sort("number")
