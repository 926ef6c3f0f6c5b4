"""Figures, tables, the report and the bundle over HTTP, and a fit repeated from its bundle."""

import io
import json
import subprocess
import sys
import zipfile

import openpyxl
import polars as pl
import pytest

from tests.publishing.cases import FORMULA, SCRIPT, hostile_wide, rows_of, svg_text
from tests.service.harness import eventually, still_running
from tests.support import EXAMPLE, ROOT, command, find


def test_a_figure_in_every_format(dashboard, finished):
    route = f"{finished['result']}/figures"
    assert "by" in find(dashboard.get(route).json()["figures"], name="consumption")["options"]
    for ending, start in {"svg": b"<svg", "png": b"\x89PNG", "pdf": b"%PDF"}.items():
        first, again = (dashboard.get(f"{route}/observed", params={"format": ending, "dpi": 96}) for _ in range(2))
        assert (first.content[:4], first.headers["etag"]) == (start, again.headers["etag"])
        assert "default-src 'none'" in first.headers["content-security-policy"]
    workplace = [
        row for row in rows_of(dashboard.get(f"{route}/consumption?study=workplace").json()) if row.get("price") == 0
    ]
    assert {row["name"]: row["asked"] for row in workplace} == {"workplace": False, "Population": True}
    assert "It has mean_consumption" in dashboard.get(f"{route}/nothing").json()["detail"]
    assert dashboard.get(f"{route}/observed?by=male").status_code == 422


def test_tables(dashboard, finished):
    route = f"{finished['result']}/tables"
    names = [each["name"] for each in dashboard.get(route).json()["tables"]]
    book = openpyxl.load_workbook(io.BytesIO(dashboard.get(route, params={"format": "xlsx"}).content))
    assert book.sheetnames == names
    intensity = find(dashboard.get(finished["result"]).json()["indices"], name="intensity", level="population")[
        "median"
    ]
    assert pl.read_csv(dashboard.get(f"{route}/indices").content)["Intensity (typical buyer)"][0] == intensity
    assert book["indices"]["B2"].value == pytest.approx(intensity, rel=1e-14)
    assert dashboard.get(f"{route}/nothing").status_code == 404


def test_drawing_goes_on_after_its_process_dies(client, service, finished):
    address = f"{finished['result']}/figures/covariates?format=svg&width="
    client.get(f"{address}500").raise_for_status()
    (renderer,) = (each for each in still_running(service.descendants()) if "--multiprocessing-fork" in each.cmdline())
    renderer.kill()
    eventually(lambda: not still_running([renderer]))
    assert "male" in svg_text(client.get(f"{address}501").raise_for_status().content)


def test_a_lent_dataset_shows_nobody_and_an_unconverged_fit_is_withheld(client, other_lab):
    lent = client.upload(hostile_wide().write_csv().encode(), name="lent")
    client.put(f"/v1/datasets/{lent}/shares/other").raise_for_status()
    job = other_lab.submit(lent, wait=300, sampler={"chains": 2, "draws": 50, "max_draws": 50})
    for route in ("figures", "figures/consumption", "tables", "tables/indices", "report", "bundle"):
        assert other_lab.get(f"{job['result']}/{route}").status_code == 409
    allowed = {"allow_unconverged": True}
    for route in ("figures/consumption", "tables", "tables/indices", "report"):
        assert "did not converge" in other_lab.get(f"{job['result']}/{route}", params=allowed).text
    bundle = zipfile.ZipFile(io.BytesIO(other_lab.get(f"{job['result']}/bundle", params=allowed).content))
    assert not any(FORMULA.encode() in bundle.read(name) for name in bundle.namelist() if name.endswith(".json"))
    people = f"{job['result']}/participants/figures"
    assert other_lab.get(f"{people}/estimates", params=allowed).status_code == 404
    assert other_lab.get(f"{people}/consumption", params=allowed | {"id": FORMULA, "study": SCRIPT}).status_code == 404
    assert other_lab.get(f"/v1/datasets/{lent}/observed").status_code == 404
    other_lab.delete(job["result"]).raise_for_status()
    client.delete(f"/v1/datasets/{lent}").raise_for_status()


def test_one_persons_figure_is_never_cached(client, finished):
    route = f"{finished['result']}/participants/figures/consumption"
    answer = client.get(route, params={"study": "clinic", "id": "7", "format": "svg"})
    assert ("Participant 7 of study clinic" in svg_text(answer.content), answer.headers["cache-control"]) == (
        True,
        "no-store",
    )
    assert client.get(route, params={"id": "7"}).json()["field"] == "id"


def test_the_bundle_repeats_the_fit_and_refuses_other_data(client, finished, tmp_path):
    bundle, out = tmp_path / "bundle.zip", tmp_path / "out"
    bundle.write_bytes(client.get(f"{finished['result']}/bundle").content)
    (tmp_path / "other.csv").write_text(EXAMPLE.read_text().replace("23.767", "23.768"))
    refused = command("fit", tmp_path / "other.csv", "--spec", bundle)
    assert (refused.returncode, "not the data" in refused.stderr) == (2, True)

    assert "is exactly the bundle's" in command("fit", EXAMPLE, "--spec", bundle, "--out", out, check=True).stderr
    assert json.loads((out / "result.json").read_text()) == client.get(finished["result"]).json()
    assert (out / "tables/indices.csv").read_bytes() == client.get(f"{finished['result']}/tables/indices").content
    assert (out / "report.html").read_text().count("<img") == 14
    assert zipfile.ZipFile(out / "bundle.zip").read("draws.nc") == zipfile.ZipFile(bundle).read("draws.nc")

    bundle.write_bytes(bundle.read_bytes()[:1000])
    assert "damaged" in command("fit", EXAMPLE, "--spec", bundle).stderr


def test_the_bundle_remembers_how_a_renamed_file_was_read(client, tmp_path):
    file, bundle = tmp_path / "renamed.csv", tmp_path / "bundle.zip"
    file.write_text("who,qa,qb,qc,qd\na,10,8,-99,2\nb,6,5,3,1\n")
    mapping = {
        "id": "who",
        "prices": {"qa": 0, "qb": 1, "qc": 2, "qd": 4},
        "missing": [-99],
        "units": {"price_factor": 2},
    }
    job = client.submit(client.upload(file, name="pilot", mapping=json.dumps(mapping)), wait=60, kind="classic")
    bundle.write_bytes(client.get(f"{job['result']}/bundle").content)
    assert "is exactly the bundle's" in command("fit", file, "--spec", bundle).stderr


def test_a_combined_fit_is_repeated_and_its_report_replaces_an_earlier_one(tmp_path):
    seizures, spec = ROOT / "examples/seizures.csv", {"kind": "combined", "family": "poisson", "outcome": "seizures"}
    (tmp_path / "tables").mkdir()
    for name in ("tables/indices.csv", "result.json", "left_out.json"):
        (tmp_path / name).write_text("an earlier fit's")
    command("fit", seizures, "--spec", json.dumps(spec), "--out", tmp_path, check=True)
    assert {each.stem for each in (tmp_path / "tables").iterdir()} == {
        "ledger",
        "parameters",
        "models",
        "tests",
        "moments",
    }
    assert "We fitted a Poisson model" in (tmp_path / "report.html").read_text()
    assert "is exactly the bundle's" in command("fit", seizures, "--spec", tmp_path / "bundle.zip").stderr


def test_nothing_slow_is_imported_until_it_is_needed():
    slow = {"vl_convert", "jinja2", "xlsxwriter", "altair"}
    code = f"import sys, api.app, demandpool.cli.fit; print({slow} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True, cwd=ROOT) == "set()\n"
