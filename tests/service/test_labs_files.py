"""Each file that a release once got wrong gives its right result in the library, on the command line and over HTTP."""

import json

import pytest

import demandpool
from demandpool_client import Client, DemandpoolError
from tests.intake.test_lab_files import FILES, SESSIONS
from tests.service.harness import KEY
from tests.support import command, find


class Library:
    def check(self, name, mapping):
        data = demandpool.read(FILES / name, mapping)
        return data.report | {"participants": data.observed.to_dicts()}

    def fit(self, names, mapping, spec):
        fit = demandpool.fit([FILES / name for name in names], mapping, progress=False, **spec)
        return fit.result() | {"participants": fit.people}


class CommandLine:
    def check(self, name, mapping):
        return self._run("check", FILES / name, "--mapping", json.dumps(mapping))

    def fit(self, names, mapping, spec):
        paths = [FILES / name for name in names]
        return self._run("fit", *paths, "--mapping", json.dumps(mapping), "--spec", json.dumps(spec))

    def _run(self, *arguments):
        done = command(*arguments, "--json")
        if done.returncode == 2:
            raise DemandpoolError(done.stderr)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)


class Http:
    def __init__(self, remote, client):
        self.remote, self.client = remote, client

    def check(self, name, mapping):
        sent = self.remote.upload(FILES / name, mapping=mapping)
        return sent.report | {"participants": self.client.read(f"/v1/datasets/{sent.id}/participants")["items"]}

    def fit(self, names, mapping, spec):
        sent = [self.remote.upload(FILES / name, mapping=mapping) for name in names]
        fit = self.remote.fit(sent, progress=False, **spec)
        return fit.result() | {"participants": self.client.read(f"/v1/fits/{fit.id}/participants")["items"]}


@pytest.fixture(params=["library", "command line", "HTTP"])
def door(request, service, client):
    with Client(f"http://127.0.0.1:{service.port}", KEY) as remote:
        yield {"library": Library(), "command line": CommandLine(), "HTTP": Http(remote, client)}[request.param]


def of_people(name):
    return lambda found: [each[name] for each in found["participants"]]


def shares_stopped(found):
    return find(found["checks"]["studies"])["stopped"]["predicted"]["median"]


FACTS = {
    "ids": of_people("id"),
    "first_answers": of_people("intensity"),
    "conditions": of_people("condition"),
    "curves": of_people("converged"),
    "studies": lambda found: [each["study"] for each in found["studies"]],
    "prices": lambda found: find(found["studies"])["prices"],
    "covariates": lambda found: [each["name"] for each in found["covariates"]],
    "second_products": lambda found: [
        each["column"] for each in found["read"]["dropped_columns"] if "second product" in each["reason"]
    ],
    "groups": lambda found: [each["covariates"]["group"] for each in found["participants"]],
    "people": lambda found: [found["ledger"][step]["participants"] for step in ("sent", "used")],
    "stopping_only": lambda found: found["spec"]["stopping_only"],
    "stopped": shares_stopped,
}
CLASSIC, BY_AGE = {"kind": "classic"}, {"kind": "classic", "group_by": "age"}
RATS = {"prices": [1, 3, 10, 32, 100], "first_answers": [120, 77, 66, 90]}
YES_NO = {"stopping_only": True, "stopped": pytest.approx([0, 0.2, 0.6, 0.8], abs=0.21)}  # one person in five
# The files, their mapping, the spec of a fit or None for only reading, and the facts or a pattern of the refusal.
CASES = [
    ("survey_one_header.csv", {}, None, "give `prices`"),
    (
        "survey_one_header.csv",
        {"prices": [0, 1, 2, 4]},
        None,
        {"prices": [0, 1, 2, 4], "first_answers": [10, 6, 12, 4]},
    ),
    ("survey_with_addresses.csv", {}, None, r"(?s)^(?!.*192\.0\.2).*give `prices`"),
    ("previews_as_codes.csv", {}, CLASSIC, {"people": [5, 3]}),
    (
        "grid_second_header.csv",
        {},
        None,
        {"ids": ["9001", "9002", "9003"], "covariates": ["What is your age?"], "prices": [0, 1, 4, 10]},
    ),
    ("row_numbers_named_X.csv", {"price": "x"}, None, {"prices": [0, 0.5, 2, 8]}),
    ("prices_down_numbered.csv", {}, None, RATS),
    ("prices_down_named.csv", {}, None, RATS),
    ("sessions_at_one_price.csv", SESSIONS, None, '"repeats": "mean"'),
    ("sessions_at_one_price.csv", SESSIONS | {"repeats": "mean"}, None, {"first_answers": [49.5, 77]}),
    ("yes_no.csv", {}, {}, YES_NO),
    ("zero_one.csv", {}, {}, YES_NO),
    ("age_coded_blank.csv", {}, {"covariates": ["age"]}, "-99"),
    ("age_coded_blank.csv", {"real": [-99]}, BY_AGE, {"people": [8, 8]}),
    ("age_coded_blank.csv", {"missing": [-99]}, CLASSIC | {"where": {"age": {"below": 99}}}, {"people": [8, 6]}),
    ("error_and_merged_cells.xlsx", {}, None, r"Row 3, column '\$1': '#DIV/0!'"),
    ("error_and_merged_cells.xlsx", {"missing": ["#DIV/0!"]}, CLASSIC, {"groups": ["control"] * 2 + ["patch"] * 2}),
    ("windows_1250.csv", {"encoding": "cp1250"}, None, {"studies": ["Gdańsk", "Łódź"]}),
    ("naira.csv", {}, None, {"prices": [0, 100, 500, 2000]}),
    ("second_product.csv", {}, None, {"covariates": [], "second_products": ["vape_bought"]}),
    ("age_coded_blank.csv published_means.csv", {}, {}, "a study's means"),
    ("rising.csv", {}, {}, "does not fall.*cross-price"),
    ("all_zero.csv", {}, CLASSIC, "Nobody"),
    ("two_drugs.csv", {}, CLASSIC, {"conditions": [{"drug": "A"}, {"drug": "B"}] * 2, "curves": [True] * 4}),
]


@pytest.mark.parametrize(("names", "mapping", "spec", "right"), CASES, ids=[case[0] for case in CASES])
def test_the_right_result(door, names, mapping, spec, right):
    def send():
        return door.check(names, mapping) if spec is None else door.fit(names.split(), mapping, spec)

    if isinstance(right, str):
        with pytest.raises(DemandpoolError, match=right):
            send()
    else:
        found = send()
        assert {name: FACTS[name](found) for name in right} == right


def test_no_file_is_left_out():
    assert {name for case in CASES for name in case[0].split()} == {path.name for path in FILES.glob("[a-z]*")}


def test_cleaning_names_nobody_to_a_dashboard_or_in_the_jobs(client, dashboard, database):
    rows = "".join(f"person{n},{10 + n},{5 + n},{n}\n" for n in range(8))
    dataset = client.upload(f"id,0,1,2\n{rows}".encode())
    job = client.submit(dataset, wait=60, kind="classic", exclude=["person3"], max_quantity=15)
    for route in ("", "/report", "/tables?format=json", "/descriptives", "/tables/answers"):
        assert "person3" not in dashboard.get(job["result"] + route).raise_for_status().text
    assert "person3" not in database.exec_driver_sql("SELECT string_agg(spec::text, '') FROM jobs").scalar()
    assert dashboard.read(f"{job['result']}/descriptives")["rows"][0]["mean"] == pytest.approx(92 / 7)
    assert find(client.read(f"{job['result']}/participants/left-out")["items"])["id"] == "person3"
    assert client.get(f"{job['result']}/participants?format=csv").content.startswith(b"\xef\xbb\xbf")
