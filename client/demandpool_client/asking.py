"""All that can be asked of a fit, whether it is on a service or in this process."""

import io
import sys
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from html import escape
from pathlib import Path
from typing import Any, Literal

from demandpool_client.errors import DemandpoolError, Json, UnconvergedWarning
from demandpool_client.frames import FilePath, Frame, as_frame, csv_frame, curves_frame, frame_of, plain

Level = Literal["population", "study", "new_study"]
Covariates = Mapping[str, float | str]
BAR_WIDTH, STAGE_WIDTH = 25, 46  # so that the line fits in 80 columns
MAIN_TABLES = ("population", "indices", "parameters")  # a notebook shows the first that a fit has


class VegaLite(dict[str, Any]):
    """A figure's spec. A notebook shows it as a picture."""

    _repr_svg_: Callable[[], str]

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


class Askable(ABC):
    """A subclass answers the HTTP API's routes under /v1/fits/{id}. The keywords and frames are made here.

    Every method raises DemandpoolError for what the fit cannot answer, and UnconvergedError if it did not converge and
    `allow_unconverged` is false.
    """

    allow_unconverged: bool

    @property
    @abstractmethod
    def status(self) -> str:
        """Such as `succeeded` or `unconverged`."""

    @abstractmethod
    def _json(self, route: str, query: Json, body: Json | None = None) -> Any: ...

    @abstractmethod
    def _bytes(self, route: str, query: Json) -> bytes: ...

    def _query(self, **fields: Any) -> Json:
        """In the API's own spelling; and warns whenever unconverged estimates are about to be given."""
        query = plain({name: value for name, value in fields.items() if value is not None})
        for name in query.keys() & {"covariates", "versus_covariates"}:
            if not isinstance(given := query.pop(name), dict):
                raise DemandpoolError(f"Give {name} as a dictionary, such as {{'male': 1}}.", {"field": name})
            pairs = given.items()
            query[name[:-1]] = [f"{key}:{int(value) if isinstance(value, bool) else value}" for key, value in pairs]
        for name in query.keys() & {"prices", "price_list"}:
            query[name] = ",".join(map(str, query[name])) if isinstance(query[name], list) else query[name]
        if self.allow_unconverged and self.status == "unconverged":
            warnings.warn("The fit did not converge, so its estimates may be wrong.", UnconvergedWarning, 3)
            query["allow_unconverged"] = True
        return query

    def _save(self, route: str, path: FilePath, query: Json) -> Path:
        (file := Path(path).expanduser()).write_bytes(self._bytes(route, query))
        return file

    def result(self) -> Json:
        """The whole result, of any kind of fit: estimates, diagnostics, the ledger and the full spec."""
        return self._json("", self._query())

    def parameters(self) -> Frame:
        """A row for each of the model's parameters, with its interval and diagnostics."""
        if "parameters" not in (result := self._json("", self._query())):
            raise DemandpoolError(f"A {result['kind']} fit has no parameters. See its tables() or its result().")
        return as_frame(result["parameters"])

    def tables(self) -> dict[str, str]:
        """The title of each of the report's tables, by the name that `table` takes."""
        return {each["name"]: each["title"] for each in self._json("tables", self._query())["tables"]}

    def table(self, name: str) -> Frame:
        """One of the report's tables, of any kind of fit, with its numbers unrounded."""
        return csv_frame(self._bytes(f"tables/{name}", self._query()))

    def ask(self, question: str, **fields: Any) -> Frame:
        """Any question that this kind of fit answers, by its name in the HTTP API.

        Parameters
        ----------
        question
            Such as "forest".
        **fields
            The question's fields, with `covariates` and `versus_covariates` as dictionaries.

        Returns
        -------
        DataFrame
            The answer's rows. All else that it says is in the frame's `attrs`.
        """
        return frame_of(self._json(question, self._query(**fields)))

    def curves(
        self,
        level: Level | None = None,
        study: str | None = None,
        prices: Iterable[float] | None = None,
        covariates: Covariates | None = None,
        price_list: Iterable[float] | None = None,
        **options: Any,
    ) -> Frame:
        """One row for each level, study, curve and price. A curve that the model lacks has only its `reason`.

        Parameters
        ----------
        level, study
            By default the population, every study and a new study.
        prices
            By default, those asked.
        covariates
            Values to fix for everyone, such as ``{"male": 1}``.
        price_list
            Under the hazard form, the questionnaire that people stop on.
        """
        options |= {"level": level, "study": study, "prices": prices, "covariates": covariates}
        return curves_frame(self._json("curves", self._query(price_list=price_list, **options)))

    def indices(
        self,
        level: Level | None = None,
        study: str | None = None,
        covariates: Covariates | None = None,
        price_list: Iterable[float] | None = None,
        **options: Any,
    ) -> Frame:
        """Intensity, alpha, Pmax and the rest, with the parameters of `curves`. One that does not exist is NaN."""
        query = self._query(level=level, study=study, covariates=covariates, price_list=price_list, **options)
        return frame_of(self._json("indices", query))

    def forest(self, name: str, **options: Any) -> Frame:
        """The index or parameter `name` in each study, in the population, and predicted for a new study."""
        return frame_of(self._json("forest", self._query(name=name, **options)))

    def contrast(self, name: str, **options: Any) -> Frame:
        """The difference and the ratio of an index or a curve between two studies or covariate settings.

        Parameters
        ----------
        name
            The index or the curve.
        **options
            `level`, `study` and `covariates` for the first side; `versus_level`, `versus_study` and
            `versus_covariates` for what differs on the second; `prices` for a curve.
        """
        return frame_of(self._json("contrast", self._query(name=name, **options)))

    def groups(self, by: str | Iterable[str], **options: Any) -> Frame:
        """Every level's indices, and the difference and the ratio for each pair: a row's `kind` says which it is.

        Parameters
        ----------
        by
            A categorical or two-valued covariate, or two. Two that interact also give differences of differences.
        **options
            `name` chooses indices, and ``pairs="first"`` compares each level with only the first. `level`, `study`
            and `covariates` are as in `curves`.
        """
        return frame_of(self._json("groups", self._query(by=by, **options)))

    def scenarios(self, from_price: float, to_price: float | None = None, **options: Any) -> Frame:
        """What a change of price would do.

        Parameters
        ----------
        from_price, to_price
            The price now, and the new one.
        **options
            `cut` finds the price that cuts consumption by that share, and `by` gives a row for each level of a
            covariate. `level`, `study` and `covariates` are as in `curves`.
        """
        return frame_of(self._json("scenarios", self._query(from_price=from_price, to_price=to_price, **options)))

    def participants(self, **filters: Any) -> Frame:
        """Each person's estimates. `study`, `id` and `outlying` choose people, and `prices` adds their curves."""
        people = self._json("participants", self._query(**filters))
        return as_frame(people) if people else as_frame([]).reindex(columns=["study", "id"])

    def score(self, people: Iterable[Json] | None = None, **request: Any) -> Frame:
        """Estimates for new people, with no refit.

        Parameters
        ----------
        people
            For a demand fit: each has `prices`, `quantities` and any `covariates`. A person's several tasks share an
            `id`, and each has its `condition`.
        **request
            For a demand fit, `prices` adds their curves. A combined fit takes `rows` and `future`, which may be frames.
        """
        body = request if people is None else request | {"people": people}
        return frame_of(self._json("scores", self._query(), plain(body)))

    def figure(self, name: str, **options: Any) -> VegaLite:
        """The Vega-Lite spec of a figure such as "consumption", with options such as ``by="male"``."""
        query = self._query(**options)
        spec = VegaLite(self._json(f"figures/{name}", query))
        spec._repr_svg_ = lambda: self._bytes(f"figures/{name}", query | {"format": "svg"}).decode()
        return spec

    def to_arviz(self) -> Any:
        """A demand fit's draws, as the xarray DataTree that ArviZ takes. It needs xarray and h5netcdf."""
        import xarray

        return xarray.open_datatree(io.BytesIO(self._bytes("draws", self._query())), engine="h5netcdf").load()

    def save_figure(self, name: str, path: FilePath, **options: Any) -> Path:
        """As SVG, PNG or PDF, by the path's ending. The options are those of `figure`, and `dpi`."""
        query = self._query(format=Path(path).suffix[1:].lower() or "svg", **options)
        return self._save(f"figures/{name}", path, query)

    def save_report(self, path: FilePath = "report.html") -> Path:
        """One self-contained page, with tables, figures and a methods paragraph."""
        return self._save("report", path, self._query())

    def save_tables(self, path: FilePath = "tables.xlsx") -> Path:
        """Every table, unrounded, in one workbook."""
        return self._save("tables", path, self._query(format="xlsx"))

    def save_bundle(self, path: FilePath = "bundle.zip") -> Path:
        """All that repeats the fit, but the data."""
        return self._save("bundle", path, self._query())

    def save_draws(self, path: FilePath = "draws.nc") -> Path:
        """A demand fit's draws, for `arviz.from_netcdf`."""
        return self._save("draws", path, self._query())

    def _repr_html_(self) -> str:
        heading = f"<p><b>{escape(repr(self))}</b></p>"
        try:
            tables = {table["name"]: table for table in self._json("tables", self._query())["tables"]}
        except DemandpoolError as error:
            return f"{heading}<p>{escape(str(error))}</p>"
        return heading + "".join(
            _html(tables[name]) for name in [n for n in (*MAIN_TABLES, *tables) if n in tables][:1]
        )


def _html(table: Json) -> str:
    import pandas as pd

    cells = pd.DataFrame(table["rows"], columns=table["columns"]).to_html(index=False)
    return f"<p>{escape(table['title'])}</p>{cells}<p><small>{escape(' '.join(table['notes']))}</small></p>"


def show_progress(stage: str, percent: float) -> None:
    """Over the last such line, in a terminal or a notebook."""
    bar = "#" * round(BAR_WIDTH * percent / 100)
    print(
        f"\r[{bar:<{BAR_WIDTH}}] {percent:3.0f}% {stage[:STAGE_WIDTH]:<{STAGE_WIDTH}}",
        end="",
        file=sys.stderr,
        flush=True,
    )
