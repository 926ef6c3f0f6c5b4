"""Parse the command line. A command's module is imported only when it runs, so that --help is instant."""

import argparse
import gc
import importlib
import io
import os
import signal
import sys
from collections.abc import Callable
from pathlib import Path

from demandpool.locations import TOP

FAILED, BAD_INPUT, UNCONVERGED, INTERRUPTED = 1, 2, 3, 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("demandpool", description="Pooled demand curves from purchase-task studies.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, function: str, summary: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        added.set_defaults(function=function)
        return added

    check = command("check", "check:check", "show how a file is read, and screen its participants")
    check.add_argument("file", type=Path)
    check.add_argument(
        "--kind", choices=["purchase_task", "table"], default="purchase_task", help="default: %(default)s"
    )

    fit = command("fit", "fit:fit", "fit one or more files, with no server")
    fit.add_argument("files", type=Path, nargs="+", metavar="FILE")
    fit.add_argument("--spec", metavar="S.json", help="the spec: a file, or the JSON itself")
    fit.add_argument("--out", type=Path, metavar="DIR", help="also write the result, report and draws here")
    fit.add_argument("--allow-unconverged", action="store_true", help="give estimates even if the fit did not converge")

    ask = command("ask", "ask:ask", "ask a finished fit for curves, a contrast, a scenario or a forest plot's rows")
    score = command("score", "ask:score", "estimate new people from a finished fit")
    for user in (ask, score):
        user.add_argument("folder", type=Path, metavar="DIR", help="written by `fit --out`")
    ask.add_argument("question", help="such as curves, indices, forest, contrast, groups or scenarios")
    ask.add_argument("fields", nargs="*", metavar="FIELD=VALUE", help="as in the HTTP query, such as name=omax")
    score.add_argument("file", type=Path, help="their answers; for a combined fit, a table or the JSON of a request")
    score.add_argument("--prices", default="", metavar="P,P", help="add each person's curves at these prices")
    compare = command("compare", "ask:compare", "rank finished fits of the same answers")
    compare.add_argument("folders", type=Path, nargs="+", metavar="DIR", help="written by `fit --out`")
    for printer in (check, fit, ask, score, compare):
        printer.add_argument("--json", action="store_true", help="print JSON instead of tables")
    for reader in (check, fit, score):
        reader.add_argument(
            "--mapping",
            action="append",
            default=[],
            metavar="M.json",
            help="how to read the data: a file, or the JSON itself; once for all files, or once for each",
        )

    simulate = command("simulate", "simulate:simulate", "write simulated data as a long CSV")
    simulate.add_argument("--spec", metavar="S.json", help="the design and true values (default: the example's)")
    simulate.add_argument("--seed", type=int, help="instead of the spec's")
    simulate.add_argument("--out", type=Path, metavar="FILE", help="default: standard output")

    replicate = command("replicate", "fit:replicate", "run a simulation study: bias, coverage and power")
    replicate.add_argument("--spec", metavar="S.json", required=True, help="a spec of the kind `simulation`")
    replicate.add_argument("--replicates", type=int, metavar="N", help="instead of the spec's")
    replicate.add_argument("--seed", type=int, help="instead of the spec's")
    replicate.add_argument("--json", action="store_true", help="print JSON instead of tables")

    _add_service(command)
    return parser


def _add_service(command: Callable[[str, str, str], argparse.ArgumentParser]) -> None:
    serve = command("serve", "serve:serve", "run the API, a worker, and a private Postgres and Redis")
    api = command("api", "services:api", "run only the API")
    worker = command("worker", "services:worker", "run only a worker")
    for listener in (serve, api):
        listener.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
        listener.add_argument("--port", type=int, default=8000, help="default: %(default)s")
    for runner in (serve, worker):
        runner.add_argument("--slots", type=int, help="jobs to run at once (default: one per four cores, at least 2)")
    worker.add_argument("--alive-file", type=Path, metavar="F", help="touched while Postgres and Redis answer")
    command("setup", "services:setup", "fetch CmdStan and compile the models now, instead of on first use")

    labs = command("labs", "access:labs", "list the labs, or add one and print its first key")
    labs.add_argument("--add", metavar="NAME")
    keys = command("keys", "access:keys", "list a lab's keys, add one or revoke one")
    keys.add_argument("--lab", default="default", help="default: %(default)s")
    change = keys.add_mutually_exclusive_group()
    change.add_argument("--add", metavar="NAME", help="who or what the key is for")
    change.add_argument("--revoke", metavar="ID")
    keys.add_argument("--role", choices=["dashboard", "full"], default="dashboard", help="default: %(default)s")
    backup = command("backup", "backup:backup", "write the whole database to a new file")
    restore = command("restore", "backup:restore", "read a backup into an empty database")
    for archiver in (backup, restore):
        archiver.add_argument("file", type=Path)
    for keeper in (serve, labs, keys, backup, restore):
        keeper.add_argument("--data-dir", type=Path, metavar="D", help="where the private Postgres keeps its data")


def tune_process() -> None:
    """Call it before NumPy is imported."""
    gc.set_threshold(100_000)  # by default, a fifth of our imports' time goes to the collector
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are small, and the cores are for the chains
    bytes(16 * 2**20)  # once glibc has freed so large a block, it reuses NumPy's temporaries instead of mapping each


def main() -> None:
    arguments = _parser().parse_args()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a terminal may lack a label's letters
    tune_process()
    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if ending != signal.SIGHUP or signal.getsignal(ending) != signal.SIG_IGN:  # nohup means it
            signal.signal(ending, signal.default_int_handler)
    try:
        sys.exit(_run(arguments))
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    finally:
        gc.freeze()  # or the interpreter spends a third of a second collecting as it exits


def _run(arguments: argparse.Namespace) -> int | None:
    from demandpool.errors import InputError, UserError

    sys.path.insert(0, str(TOP))  # for the service's packages, whose plain names only this command may take
    module, function = arguments.function.split(":")
    try:
        return getattr(importlib.import_module(f"demandpool.cli.{module}"), function)(arguments)
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FAILED
    except (UserError, OSError) as error:
        print(f"demandpool: {error}", file=sys.stderr)
        return BAD_INPUT if isinstance(error, InputError | FileNotFoundError) else FAILED
