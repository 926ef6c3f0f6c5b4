"""Compile Stan programs once, into a cache keyed by their content and flags."""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from demandpool.locations import TOP
from demandpool.stan.toolchain import SetupError, cache_folder, fetch, fingerprint

SOURCES = TOP / "models_stan"
INCLUDED = ("functions", "blocks")
CMDSTAN_PACKAGES = ["cmdstan=2.39"]


@dataclass(frozen=True)
class CmdStan:
    home: Path
    environment: dict[str, str]  # what its makefile needs beyond ours

    @classmethod
    def find(cls) -> "CmdStan":
        given = os.environ.get("CMDSTAN")
        if given and not Path(given, "makefile").exists():
            raise SetupError(f"CMDSTAN is set to {given}, which holds no CmdStan. Correct it, or unset it.")
        advice = "Set CMDSTAN to use your own copy."
        home = Path(given).absolute() if given else fetch("cmdstan", CMDSTAN_PACKAGES, advice) / "bin" / "cmdstan"
        # conda-forge's CmdStan links only with the compiler beside it, also when CMDSTAN names it, as cmdstanpy does.
        compilers = [*home.parent.glob("*-conda-*-g++"), *home.parent.glob("*-apple-*-clang++")]
        path = f"{home.parent}:{os.environ.get('PATH', '')}"
        if not compilers:
            return cls(home, {})
        # With this flag GCC generates code on every core, which shortens the wait for a first result.
        flags = "" if "apple" in min(compilers).name else "-flto=auto"
        return cls(home, {"CXX": str(min(compilers)), "PATH": path, "CXXFLAGS_OPTIM": flags})

    def version(self) -> str:
        lines = (self.home / "makefile").read_text().splitlines()
        return next(line.split()[-1] for line in lines if line.startswith("CMDSTAN_VERSION"))


def build(source: Path, optimise: bool = True) -> Path:
    """The executable of a Stan program, which may include files from `functions/` and `blocks/`."""
    cmdstan = CmdStan.find()
    flags = ["--O1"] if optimise else []
    included = sorted(path for folder in INCLUDED for path in SOURCES.glob(f"{folder}/*.stan"))
    texts = [path.read_text() for path in [source, *included]]
    key = fingerprint(*texts, *flags, str(cmdstan.home), cmdstan.version(), platform.machine())
    executable = cache_folder() / "programs" / f"{source.stem}-{key}" / source.stem
    if not executable.exists():
        executable.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(executable.with_suffix(".lock")):
            if not executable.exists():
                print(f"Compiling {source.name} (first use only, about two minutes)", file=sys.stderr)
                _compile(cmdstan, source, flags, executable)
    return executable


def _compile(cmdstan: CmdStan, source: Path, flags: list[str], executable: Path) -> None:
    # make writes beside the source and cannot take spaces in a path, so it works on a copy.
    with tempfile.TemporaryDirectory(prefix="demandpool-build-") as folder:
        for included in INCLUDED:
            shutil.copytree(SOURCES / included, Path(folder, included), copy_function=shutil.copyfile)
        target = Path(shutil.copyfile(source, Path(folder, source.name))).with_suffix("")
        command = ["make", f"STANCFLAGS={' '.join(flags)} --include-paths={folder}", str(target)]
        done = subprocess.run(
            command, cwd=cmdstan.home, env=os.environ | cmdstan.environment, capture_output=True, text=True
        )
        if done.returncode:
            raise SetupError(f"Could not compile {source.name}:\n{done.stderr[-3000:]}")
        # Renamed into place, so that nobody ever runs half a file.
        Path(shutil.copy(target, executable.with_suffix(".new"))).rename(executable)


def build_usual() -> None:
    """The program that nearly every fit needs. The others are compiled when first needed."""
    build(SOURCES / "collapsed.stan")


def build_all() -> None:
    for source in sorted(SOURCES.glob("*.stan")):
        build(source)
