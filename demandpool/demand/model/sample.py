"""Apply a spec to datasets: who is in the fit, and what model they are fitted with."""

import hashlib
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from demandpool.data.covariates import (
    Covariate,
    Term,
    Variable,
    absent_value,
    adds_to,
    covariate_values,
    single_covariates,
    study_values,
    term_matrix,
    with_products_resolved,
)
from demandpool.data.dataset import Dataset, long_form
from demandpool.data.descriptives import Descriptives, descriptives
from demandpool.data.design import design
from demandpool.data.ledger import Selection, filtered, refuse_unmodelled_conditions, select
from demandpool.data.plausibility import refuse_implausible
from demandpool.data.pooling import Pool, pool
from demandpool.data.pooling_notes import lost_study_notes, pooling_notes
from demandpool.demand.model import yes_no
from demandpool.demand.model.equation import exponent_at
from demandpool.demand.model.people import People
from demandpool.demand.model.priors import Scales, resolve_priors
from demandpool.demand.model.spec import DemandSpec
from demandpool.demand.model.structure import DemandModel, Study
from demandpool.errors import InputError, LimitError, listing
from demandpool.labels import as_label, find
from demandpool.types import Bools, Floats, Ints

MOST_STUDIES = 200
MOST_KNOTS, STOPS_PER_SEGMENT = 3, 25


@dataclass(frozen=True)
class Sample:
    spec: DemandSpec  # with every default that depends on the data filled in
    model: DemandModel
    scales: Scales
    people: People
    roster: pl.DataFrame  # each task's series in the pool, with its `condition` and its cleaned answers
    columns: dict[str, pl.Series]  # each task's value of each of the model's variables
    selection: Selection
    units: dict[str, str]
    data_hash: str
    notes: list[str]

    def answers_hash(self) -> str:
        """The same for two samples exactly when they have the same answers of the same people."""
        answers, digest = self.selection.answers, hashlib.sha256(self.roster.select("study", "id").write_csv().encode())
        quantity = answers["quantity"].sign() if self.model.stopping_only else answers["quantity"]
        for values in (answers["series"].rle_id(), answers["price"], quantity):
            digest.update(values.to_numpy().astype("<f8").tobytes())
        return digest.hexdigest()

    def descriptives(self) -> Descriptives:
        """Of the whole selection, by study and by each covariate that has levels."""
        return descriptives(self.selection, {name: self.columns[name] for name in self.model.levels()})

    def features(self) -> Floats:
        """As (tasks, the model's features)."""
        return term_matrix(list(self.model.features().values()), self.columns, len(self.people))

    def cells(self, names: list[str]) -> dict[tuple[float | str, ...], Ints]:
        """The tasks at each combination of these covariates' levels that anyone has, in the levels' order."""
        if not names:
            return {}
        levels = self.model.levels()
        codes = [self.columns[name].replace_strict(levels[name], range(len(levels[name]))) for name in names]
        found, cell = np.unique(np.column_stack(codes).astype(int), axis=0, return_inverse=True)
        members = np.split(np.argsort(cell, kind="stable"), np.bincount(cell).cumsum()[:-1])
        return {
            tuple(levels[name][code] for name, code in zip(names, row, strict=True)): own
            for row, own in zip(found, members, strict=True)
        }

    def subgroups(self) -> list[dict[str, float | str]]:
        names = list(self.model.levels())
        return [dict(zip(names, levels, strict=True)) for levels in self.cells(names)]

    def subset(self, kept: Bools) -> "Sample":
        """Some of the tasks, under a model whose parameters mean the same."""
        people = self.people[kept]
        _refuse_flat(people, self.spec)
        studies = []
        for index in np.unique(people.study):
            own = people[people.study == index]
            studies.append(
                self.model.studies[index].model_copy(update={"participants": own.headcount, "tasks": len(own)})
            )
        terms, lone = list[Term](), len(studies) == 1
        for index, term in enumerate(self.model.terms):
            # In a lone study, a term that follows from the earlier ones would only blur the intercepts.
            earlier = {part: [at for at, each in enumerate(terms) if part in each.on] for part in term.on}
            columns = {
                part: np.c_[people.covariates[:, [index, *used]], np.ones(len(people))]
                for part, used in earlier.items()
            }
            on = [
                part for part in term.on if (adds_to(columns[part], 0) if lone else people.covariates[:, index].any())
            ]
            terms.append(term.model_copy(update={"on": on}))
        model = self.model.model_copy(
            update={"studies": studies, "terms": terms, "repeated": people.headcount < len(people)}
        )
        values = {name: column.filter(kept) for name, column in self.columns.items()}
        return replace(self, model=model, columns=values, people=people.renumbered(), roster=self.roster.filter(kept))


def prepare(datasets: list[Dataset], spec: DemandSpec, simulated: bool = False) -> Sample:
    """Raises an InputError for all that can be refused before any fitting. Simulated data cannot have been misread."""
    pooled = pool(datasets)
    spec = spec.model_copy(update={"covariates": with_products_resolved(spec.covariates, pooled.covariates)})
    spec, columns, assumed = _columns(pooled, spec)
    modelled = [each.column or each.name for _, each in single_covariates(spec.covariates)]
    refuse_unmodelled_conditions(pooled, spec, modelled)
    selection = select(pooled, spec, spec.after_first_zero, columns)
    answers = selection.answers
    _refuse_unfittable(selection)
    spec = yes_no.with_stopping_only_settled(spec, selection, simulated)
    if not simulated:
        read = [each.column or each.name for _, each in single_covariates(spec.covariates) if each.by_study is None]
        refuse_implausible(pooled, answers, [*read, *spec.where], amounts=False)

    members, task = np.unique(answers["series"].to_numpy(), return_inverse=True)
    roster = selection.roster
    studies = _studies(roster, spec)
    study = roster["study"].rle_id().to_numpy().astype(int)
    person = roster.select("study", "id").to_struct().rle_id().to_numpy().astype(int)
    columns = {name: values.gather(members) for name, values in columns.items()}
    variables, terms, matrix = design(spec.covariates, columns, roster["study"], person, spec.standardise_covariates)
    people = People.from_answers(
        study, matrix, task, answers["price"].to_numpy(), answers["quantity"].to_numpy(), person
    )
    if spec.stopping_only:
        people = people.without_amounts()
        assumed.append(yes_no.NOTE)
    _refuse_flat(people, spec)
    spec, model, scales = _resolve(spec, people, studies, variables, terms)
    _refuse_unrepeatable(model)
    notes = _notes(pooled, members.tolist(), studies) + assumed
    return Sample(spec, model, scales, people, roster, columns, selection, pooled.units, pooled.data_hash, notes)


def _columns(pooled: Pool, spec: DemandSpec) -> tuple[DemandSpec, dict[str, pl.Series], list[str]]:
    """Each covariate's values. One that is assumed for studies without it gets a note, and a place in the spec."""
    assumed = {}
    columns, notes, study, kept = {}, [], pooled.series["study"], filtered(pooled, spec)
    for field, covariate in single_covariates(spec.covariates):
        values = _column(pooled, covariate, field)
        absent, known = ~study.is_in(study.filter(values.is_not_null()).implode()), values.filter(kept).drop_nulls()
        fills = covariate.if_absent is not None or find(covariate.column or covariate.name, pooled.conditions)
        if fills and len(known) and (absent & kept).any():
            value = absent_value(known, covariate, field)
            values = values.set(absent, value)
            assumed[covariate.name] = covariate.model_copy(update={"if_absent": value})
            notes.append(
                f"There is no {covariate.name!r} in {listing(study.filter(absent & kept).unique().sort())}, so it is "
                f"taken to be {as_label(value)} there. The covariate's `if_absent` sets that value."
            )
        columns[covariate.name] = values.rename(covariate.name)
    covariates = [assumed.get(each.name, each) for each in spec.covariates]
    return spec.model_copy(update={"covariates": covariates}), columns, notes


def _column(pooled: Pool, covariate: Covariate, field: str) -> pl.Series:
    if covariate.by_study is not None:
        return covariate_values(study_values(pooled.series["study"], covariate, field), covariate, field)
    return covariate_values(pooled.column(covariate.column or covariate.name, field), covariate, field)


def _refuse_unfittable(selection: Selection) -> None:
    selection.refuse_empty()
    answers = selection.answers
    if answers["price"].n_unique() == 1 and answers["quantity"].max():
        raise InputError(
            f"All usable answers are at one price, {answers['price'][0]:g}. A demand curve needs two or more.",
            field="datasets",
        )


def _refuse_unrepeatable(model: DemandModel) -> None:
    if model.repeated and (model.stopping.depends_on_price_list or model.alpha_link != "log"):
        raise InputError(
            "Several tasks per person need the default breakpoint and log alpha. The hazard form and a normal alpha "
            "belong to the published model, which has one task per person and nothing that a person's tasks share. "
            "Leave out `preset`, `cessation` and `alpha_link`, or pick one condition with `where`.",
            field="spec.cessation" if model.stopping.depends_on_price_list else "spec.alpha_link",
        )


def _refuse_flat(people: People, spec: DemandSpec) -> None:
    if np.isnan(people.last_purchase).all():
        raise InputError(
            "Nobody buys anything before their first zero, so there is no demand to fit.", field="datasets"
        )
    if spec.stopping_only and np.isnan(people.first_zero).all():
        raise InputError("Everyone buys at every price, so there is no stopping to fit.", field="datasets")
    if not spec.stopping_only and people.squares.max() < 1e-24:
        raise InputError(
            "Nobody's consumption changes with price before they stop, so there is no consumption curve to fit.",
            field="datasets",
        )


def _studies(series: pl.DataFrame, spec: DemandSpec) -> list[Study]:
    if (count := series["study"].n_unique()) > MOST_STUDIES:
        raise LimitError(f"The data hold {count:,} studies; the limit for a fit is {MOST_STUDIES}.", field="datasets")
    asked = long_form(series).drop_nulls().filter(pl.col("price") <= (spec.max_price or np.inf))
    return [
        Study(
            name=name,
            participants=series["id"].gather(own["series"]).n_unique(),
            tasks=own["series"].n_unique(),
            prices=own["price"].unique().sort().to_list(),
            price_list=_commonest_list(own) if spec.stopping.depends_on_price_list else None,
        )
        for (name,), own in asked.group_by(pl.lit(series["study"]).gather("series"), maintain_order=True)
    ]


def _commonest_list(answers: pl.DataFrame) -> list[float]:
    """Someone whose task ended early counts for every list that begins as theirs does."""
    counts = Counter(map(tuple, answers.group_by("series").agg("price")["price"].to_list()))
    return list(max(sorted(counts), key=lambda prices: sum(counts[prices[: end + 1]] for end in range(len(prices)))))


def _resolve(
    spec: DemandSpec, people: People, studies: list[Study], variables: list[Variable], terms: list[Term]
) -> tuple[DemandSpec, DemandModel, Scales]:
    asked = np.unique(np.concatenate([study.prices for study in studies]))
    positive = asked[asked > 0]
    stops = people.first_zero[people.first_zero > 0]
    knots = _default_knots(stops, asked) if spec.knots is None else spec.knots
    if outside := [knot for knot in knots if not asked[0] < knot < asked[-1]]:
        raise InputError(
            f"Knots must lie between the lowest and highest prices, {asked[0]:g} and {asked[-1]:g}; "
            f"{listing(outside)} does not. Give other knots, or [] for none.",
            field="spec.knots",
        )
    stop_price = spec.reference_price or float(np.quantile(stops if len(stops) else positive, 0.5, method="lower"))
    filled: dict[str, object] = {"price_shift": spec.price_shift or float(positive[0]), "knots": knots}
    if spec.reference_price is None and spec.needs_reference_price:
        filled["reference_price"] = stop_price
    spec = spec.model_copy(update=filled)
    model = DemandModel(
        **spec.form(),
        studies=studies,
        variables=variables,
        terms=terms,
        delta_by_study=spec.delta_by_study,
        stopping_only=bool(spec.stopping_only),
        repeated=people.headcount < len(people),
    )
    scales = _scales(people, stop_price)
    priors = resolve_priors(spec.priors, spec.preset == "published", model, scales)
    return spec.model_copy(update={"priors": priors}), model, scales


def _scales(people: People, stop_price: float) -> Scales:
    prices, log_quantity = (each[:-1] for each in people.bought)
    first = people.bought.log_quantity[people.start] * (people.purchases > 0)
    # The alpha that would explain each fall from a person's first answer, were delta 3.
    fall = np.minimum((first.repeat(people.purchases) - log_quantity) / 3, 0.9)
    telling = (prices > 0) & (fall > 0.05)
    alphas = exponent_at(-fall[telling]) / prices[telling]
    intensity = (first + people.mean_log_quantity)[~np.isnan(people.last_purchase)].mean()
    return Scales(intensity, stop_price, float(np.median(alphas)) if len(alphas) else 0.1 / stop_price)


def _default_knots(stops: Floats, asked: Floats) -> list[float]:
    """Quantiles of the prices at which people stop, so that data speak to every segment's slope."""
    segments = min(MOST_KNOTS + 1, len(stops) // STOPS_PER_SEGMENT)
    if segments < 2:
        return []
    knots = np.unique(np.quantile(stops, np.arange(1, segments) / segments, method="lower"))
    return knots[(knots > asked[0]) & (knots < asked[-1])].tolist()


def _notes(pooled: Pool, members: list[int], studies: list[Study]) -> list[str]:
    covariates = {name: values.gather(members) for name, values in pooled.covariates.items()}
    notes = pooling_notes(pooled.series[members], covariates)
    notes += lost_study_notes(pooled.series["study"], pooled.series["study"].gather(members))
    if len(studies) == 1:
        notes.append("With one study, the population is that study and nothing can be said of a new one.")
    elif len(studies) <= 3:
        notes.append(f"With {len(studies)} studies, the variation between studies rests mostly on its prior.")
    return notes
