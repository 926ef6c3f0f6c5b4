"""Find the columns that a spec names, decide which rows a fit uses, and account for the others."""

from dataclasses import dataclass, replace

import polars as pl

from demandpool.combined.coding import CheckedColumns
from demandpool.combined.results import RowCounts, RowLedger, RowsLeftOut
from demandpool.combined.spec import CombinedSpec
from demandpool.data.choice import matches
from demandpool.data.dataset import PERSON_ORDER, Dataset, SetAside
from demandpool.data.ledger import FILTERED
from demandpool.data.plausibility import refuse_blank_codes
from demandpool.data.pooling import Pool, pool
from demandpool.data.pooling_notes import lost_study_notes
from demandpool.data.terms import ColumnNames, factor_names
from demandpool.data.transforms import Transformed
from demandpool.errors import InputError
from demandpool.labels import as_labels, counted
from demandpool.types import Ints

ROLES = ("outcome", "subject", "exposure", "event", "trials", "slope")


@dataclass(frozen=True)
class ChosenRows:
    spec: CombinedSpec  # with each column named as the data name it
    products: list[ColumnNames]
    cells: CheckedColumns  # subject by subject
    sizes: Ints
    subjects: pl.DataFrame  # study, id and key
    places: list[int]
    ledger: RowLedger
    data_hash: str
    notes: list[str]


def choose_rows(datasets: list[Dataset], spec: CombinedSpec, only: list[str] | None = None) -> ChosenRows:
    """`only` keeps just the subjects with these ids."""
    pooled = _pool_tables(datasets)
    spec, products = _with_own_names(pooled, spec)
    names = [getattr(spec, role) for role in ROLES if role != "subject"] + [name for each in products for name in each]
    columns = {name: pooled.column(name, "spec") for name in names if name}
    table = pooled.series.select("study", "id", "key", "place", "dataset").with_row_index("position")
    if spec.subject:
        _refuse_ids(pooled, spec, products)
        table = table.with_columns(id=as_labels(pooled.column(spec.subject, "spec.subject")))
    reasons = [pl.when(applies).then(pl.lit(reason)) for applies, reason in _rules(pooled, spec, columns)]
    table = table.with_columns(reason=pl.coalesce(reasons))
    ledger = _ledger(table, pooled.set_aside)
    used = table.filter(pl.col("reason").is_null()).sort([*PERSON_ORDER, pl.col("place")])
    if only is not None:
        used = used.filter(pl.col("id").is_in(only))
    elif not len(used):
        causes = "; ".join(f"{counted(each.rows, 'row')}: {each.reason}" for each in ledger.left_out)
        raise InputError(f"No row is left to fit ({causes}).", field="spec")
    else:
        refuse_blank_codes(pooled, used["position"], [*(name for each in products for name in each), *spec.where])

    def error_at(position: int, column: str, cause: str) -> InputError:
        place, dataset = used["place"][position], used["dataset"][position]
        which = f" of dataset {dataset + 1}" if len(datasets) > 1 else ""
        return InputError(
            f"Row {place:,} below the header{which}, column {column!r}: {cause}", row=place, column=column
        )

    subjects = used.group_by("study", "id", maintain_order=True).agg(pl.first("key"), size=pl.len().cast(pl.Int64))
    cells = CheckedColumns(
        {name: values.gather(used["position"]) for name, values in columns.items()}, len(used), error_at
    )
    sizes = subjects["size"].to_numpy()
    notes = lost_study_notes(table["study"], used["study"])
    return ChosenRows(
        spec, products, cells, sizes, subjects.drop("size"), used["place"].to_list(), ledger, pooled.data_hash, notes
    )


def _pool_tables(datasets: list[Dataset]) -> Pool:
    return pool([replace(each, series=each.series.with_row_index("place", 1)) for each in datasets], "table")


def _id_column(pooled: Pool) -> str | None:
    ids = pooled.series["id"]
    return next(
        (name for name, values in pooled.covariates.items() if values.dtype == pl.String and values.equals(ids)), None
    )


def _with_own_names(pooled: Pool, spec: CombinedSpec) -> tuple[CombinedSpec, list[ColumnNames]]:
    def own(name: str, field: str) -> str:
        return pooled.column(name, f"spec.{field}").name

    roles = {role: own(name, role) for role in ROLES if (name := getattr(spec, role))}
    for role, name in roles.items():
        if (first := next(other for other in roles if roles[other] == name)) != role and role != "slope":
            raise InputError(f"Column {name!r} cannot be both the {first} and the {role}.", field=f"spec.{role}")
    products: list[ColumnNames] = []
    for index, term in enumerate(spec.fixed):
        field = f"fixed.{index}"
        given = [term.name] if isinstance(term, Transformed) else factor_names(term, pooled.covariates, f"spec.{field}")
        names = tuple(own(name, field) for name in given)
        if sorted(names) in map(sorted, products):
            raise InputError(f"The term {':'.join(names)!r} is named twice.", field=f"spec.{field}")
        products.append(names)
    factors = {name for names in products for name in names}
    for role in ("outcome", "event"):
        if role in roles and roles[role] in {*factors, roles.get("slope")}:
            raise InputError(f"Column {roles[role]!r} is the {role}, so it cannot be a term.", field="spec.fixed")
    categorical = [own(name, f"categorical.{index}") for index, name in enumerate(spec.categorical)]
    reference = {own(name, f"reference.{name}"): level for name, level in spec.reference.items()}
    for field, listed in {"categorical": categorical, "reference": list(reference)}.items():
        if unused := [name for name in listed if name not in factors]:
            raise InputError(f"Column {unused[0]!r} is in no term of `fixed`.", field=f"spec.{field}")
    update = {"subject": _id_column(pooled), **roles, "categorical": categorical, "reference": reference}
    return spec.model_copy(update=update), products


def _refuse_ids(pooled: Pool, spec: CombinedSpec, products: list[ColumnNames]) -> None:
    """A result holds its spec, and must hold nothing about a single person."""
    uses = [(name, f"spec.fixed.{at}", "it is no term") for at, names in enumerate(products) for name in names]
    uses += [(name, f"spec.where.{name}", "it cannot choose rows. Mark them in another column") for name in spec.where]
    for name, field, consequence in uses:
        column = pooled.column(name, field)
        if column.name == spec.subject or (column.dtype == pl.String and column.equals(pooled.series["id"])):
            raise InputError(f"Column {name!r} identifies people, so {consequence}.", field=field)


def _rules(pooled: Pool, spec: CombinedSpec, columns: dict[str, pl.Series]) -> list[tuple[pl.Expr, str]]:
    """Reasons to leave a row out; the first that applies is given."""
    rules = []
    for name, match in spec.where.items():
        field = f"spec.where.{name}"
        rules.append((pl.lit(~matches(pooled.column(name, field), match, field).fill_null(False)), FILTERED))
    rules.append((pl.col("id").is_null(), f"{spec.subject} is blank"))
    rules += [(pl.lit(values.is_null()), f"{name} is blank") for name, values in columns.items()]
    if size := spec.exposure or spec.trials:
        outcome, amount = (columns[name].cast(pl.Float64, strict=False) for name in (spec.outcome, size))
        rules.append((pl.lit((outcome == 0) & (amount == 0)), f"{size} is 0"))
    return rules


def _ledger(table: pl.DataFrame, set_aside: list[SetAside]) -> RowLedger:
    named, left_out = table.drop_nulls("id"), table.drop_nulls("reason")
    used = named.filter(pl.col("reason").is_null())
    gone = named.join(used, on=["study", "id"], how="anti").sort("position").unique(["study", "id"], keep="first")
    subjects = dict(gone["reason"].value_counts().rows())
    return RowLedger(
        sent=RowCounts(
            subjects=named.n_unique(["study", "id"]) + sum(each.participants for each in set_aside),
            rows=len(table) + sum(each.answers for each in set_aside),
        ),
        used=RowCounts(subjects=used.n_unique(["study", "id"]), rows=len(used)),
        left_out=[
            RowsLeftOut(reason=reason, rows=rows, subjects=subjects.get(reason, 0))
            for reason, rows in sorted(left_out["reason"].value_counts().rows())
        ]
        + [RowsLeftOut(reason=each.reason, rows=each.answers, subjects=each.participants) for each in set_aside],
    )
