"""Find the people whom a spec names, and replace their ids by tokens that only their data can resolve."""

import hashlib
import hmac
from typing import TypeVar

import polars as pl

from demandpool.data.choice import Choice, NamedPerson, Token
from demandpool.data.dataset import Dataset, long_form
from demandpool.data.pooling import Pool, pool
from demandpool.errors import InputError, listing
from demandpool.labels import as_label, find

Spec = TypeVar("Spec")


def is_named(pooled: Pool, named: list[NamedPerson | Token]) -> pl.Series:
    """For each of the pool's series."""
    every = pooled.series.select("study", "id")
    if not named:
        return pl.repeat(False, len(every), eager=True)
    return every.to_struct().is_in(_find(pooled, named).select("study", "id").to_struct().implode())


def without_ids(spec: Spec, datasets: list[Dataset]) -> Spec:
    """A spec is stored, and is part of its result, so this comes before any job."""
    if not (isinstance(spec, Choice) and spec.exclude):
        return spec
    tokens = _find(pool(datasets), spec.exclude)["token"].unique().sort()
    return spec.model_copy(update={"exclude": [Token(token=each) for each in tokens]})


def _find(pooled: Pool, named: list[NamedPerson | Token]) -> pl.DataFrame:
    """Another lab's people are not looked at, so that no answer can tell whether it has someone."""
    people = _own_people(pooled)
    rows: dict[str | Token, list[int]] = {}
    for row, (own_id, token) in enumerate(people.select("id", "token").rows()):
        rows.setdefault(own_id, []).append(row)
        rows[Token(token=token)] = [row]
    return people[[_row(people, rows, each, f"spec.exclude.{at}") for at, each in enumerate(named)]]


def _row(people: pl.DataFrame, rows: dict[str | Token, list[int]], named: NamedPerson | Token, field: str) -> int:
    if isinstance(named, Token):
        if named not in rows:
            raise InputError(
                "A token stands for someone in the very data of the fit that recorded it, and these are other data. "
                "Name the people to leave out by their ids.",
                field=field,
            )
        return rows[named][0]
    own_id = as_label(named.id)
    studies = {people["study"][row]: row for row in rows.get(own_id, [])}
    if named.study is None and len(studies) > 1:
        raise InputError(
            f'The id {own_id!r} is in the studies {listing(studies)}. Say whose it is, as {{"study": ..., "id": ...}}.',
            field=field,
        )
    study = next(iter(studies), None) if named.study is None else find(as_label(named.study), studies)
    if study is None:
        place = "" if named.study is None else f" in study {as_label(named.study)!r}"
        raise InputError(f"Nobody in your own data has the id {own_id!r}{place}.", field=field)
    return studies[study]


def _own_people(pooled: Pool) -> pl.DataFrame:
    """Their study, id and token. Ids are easy to guess, so a token is keyed by all of its dataset's answers."""
    own = pooled.series.filter(~pl.col("dataset").is_in(pooled.borrowed))
    rows = []
    for series in own.partition_by("dataset"):
        key = hashlib.sha256(long_form(series).to_numpy().astype("<f8").tobytes()).digest()
        for study, own_id in series.select("study", "id").unique(maintain_order=True).rows():
            rows.append((study, own_id, hmac.digest(key, f"{study}\0{own_id}".encode(), "sha256")[:12].hex()))
    return pl.DataFrame(rows, dict.fromkeys(["study", "id", "token"], pl.String), orient="row")
