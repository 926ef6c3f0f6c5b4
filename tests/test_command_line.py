import json
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import polars as pl
import pytest

from demandpool.stan import build
from tests.support import DEMANDPOOL, EXAMPLE, ROOT, command, truth


def test_the_example_is_what_simulate_writes():
    assert command("simulate").stdout == EXAMPLE.read_text()
    assert command("simulate", "--seed", 2).stdout != EXAMPLE.read_text()


def test_simulate_then_fit_two_files(tmp_path):
    (tmp_path / "truth.json").write_text(truth(sizes=(20, 25), whole_numbers=True).model_dump_json())
    command("simulate", "--spec", tmp_path / "truth.json", "--out", tmp_path / "all.csv", check=True)
    first, second = pl.read_csv(tmp_path / "all.csv").partition_by("study", include_key=False)
    first.write_csv(tmp_path / "[bold]north.csv")
    second.with_columns(male=pl.when(pl.col("id") != 3).then("male")).write_csv(tmp_path / "south\x1b[2J.csv")

    files = [path for path in sorted(tmp_path.glob("*.csv")) if path.name != "all.csv"]
    done = command("fit", *files, "--spec", '{"covariates": ["male"]}', "--out", tmp_path / "out", check=True)
    for expected in (
        "2 studies, 44 participants",
        "Pmax (market)",
        "[bold]north",
        "covariate male is blank",
        "rests mostly on its prior",
    ):
        assert expected in done.stdout
    assert "\x1b" not in done.stdout
    documented = re.findall(r"`(\w+)(?:/\*)?(\.\w+)`", (ROOT / "docs/command-line.md").read_text().split("| File |")[1])
    assert {path.stem for path in (tmp_path / "out").iterdir()} == {stem for stem, _ in documented}


def test_unconverged_estimates_are_withheld(tmp_path):
    arguments = ["fit", EXAMPLE, "--json", "--spec", '{"sampler": {"max_draws": 50}}', "--out", tmp_path]
    withheld = command(*arguments)
    assert (withheld.returncode, list(json.loads(withheld.stdout)), list(tmp_path.iterdir())) == (
        3,
        ["diagnostics"],
        [],
    )
    allowed = command(*arguments, "--allow-unconverged")
    assert (allowed.returncode, "indices" in json.loads(allowed.stdout)) == (3, True)


def test_check():
    assert "Read as a long text file" in command("check", EXAMPLE, check=True).stdout
    report = json.loads(command("check", EXAMPLE, "--json", "--mapping", '{"drop": ["male"]}').stdout)
    assert (len(report["participants"]), report["read"]["covariates"]) == (300, {})
    assert report["participants"][0].keys() >= {
        "study",
        "id",
        "n_prices",
        "intensity",
        "bp0",
        "bp1",
        "omax",
        "pmax",
        "systematic",
    }


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["fit", "absent.csv"], "absent.csv"),
        (["fit", EXAMPLE, "--spec", '{"covariate": []}'], "spec.covariate: Extra inputs"),
        (["fit", EXAMPLE, "--spec", '{"covariates": ["age"]}'], "no column 'age'"),
        (["check", __file__], "test_command_line.py: "),
        (["simulate", "--spec", "{"], "Invalid JSON"),
    ],
)
def test_bad_input_gets_one_line(arguments, message):
    done = command(*arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr


def test_a_wrong_cmdstan_setting_is_named(tmp_path):
    assert "CMDSTAN is set to" in command("setup", env=os.environ | {"CMDSTAN": str(tmp_path)}).stderr


def test_help_imports_nothing_heavy():
    done = subprocess.run(
        [DEMANDPOOL[0], "-X", "importtime", *DEMANDPOOL[1:], "--help"], capture_output=True, text=True
    )
    assert "serve" in done.stdout
    assert not [name for name in ("numpy", "pydantic", "polars") if name in done.stderr]


def test_a_program_is_built_once_for_each_content_and_flags(tmp_path, monkeypatch):
    """With a makefile that only keeps count, in place of two minutes of compiling."""
    (tmp_path / "makefile").write_text(
        "CMDSTAN_VERSION := 2.39.0\n%: %.stan\n\techo $(STANCFLAGS) >> built; sleep 0.3; cp $< $@\n"
    )
    monkeypatch.setenv("CMDSTAN", str(tmp_path))
    monkeypatch.setenv("DEMANDPOOL_CACHE_DIR", str(tmp_path / "a cache"))
    source = tmp_path / "model.stan"
    source.write_text("one")
    with ThreadPoolExecutor(3) as rivals:
        (first,) = set(rivals.map(build.build, [source] * 3))
    plain = build.build(source, optimise=False)
    source.write_text("two")
    assert [each.read_text() for each in (first, plain, build.build(source))] == ["one", "one", "two"]
    assert (tmp_path / "built").read_text().count("\n") == 3


def test_out_replaces_only_an_earlier_fits_files(tmp_path):
    def classic(data):
        return command("fit", data, "--spec", '{"kind": "classic"}', "--out", tmp_path)

    (own := tmp_path / "participants.csv").write_bytes(EXAMPLE.read_bytes())
    assert "would replace" in classic(EXAMPLE).stderr
    (tmp_path / "result.json").touch()
    (tmp_path / "left_out.json").touch()
    assert (classic(own).returncode, own.read_bytes()) == (2, EXAMPLE.read_bytes())
    assert classic(EXAMPLE).returncode == 0
