"""Runs clang-tidy on the named files, less those that have passed as they now stand.

A pass is remembered under a hash of the file, all that it includes, its flags, and clang-tidy's
version and settings. scripts/lint runs this from the root of the checkout.
"""

import functools
import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path.cwd()
BUILD = ROOT / "build-debug"
DATABASE = BUILD / "tidy" / "compile_commands.json"
PASSES = ROOT / ".deps" / "tidy-passes"
TIDY = ["clang-tidy-22", "--quiet", "-p", str(DATABASE.parent)]
CORES = len(os.sched_getaffinity(0))


def output_of(*command: str) -> str:
    return subprocess.check_output(command, text=True)


def compile_commands(files: list[Path]) -> dict[Path, list[str]]:
    built = {Path(entry["file"]): shlex.split(entry["command"])
             for entry in json.loads((BUILD / "compile_commands.json").read_text())}
    mingw = output_of("x86_64-w64-mingw32-g++-posix", "-print-file-name=include/c++").strip()
    for_windows = ["clang++-22", "--target=x86_64-w64-mingw32", "-std=c++20", f"-I{ROOT}",
                   "-D_WIN32_WINNT=0x0A00", "-DWIN32_LEAN_AND_MEAN", f"-isystem{mingw}",
                   f"-isystem{mingw}/x86_64-w64-mingw32", f"-isystem{ROOT}/.deps/windows/include"]

    def command(file: Path) -> list[str]:
        if file.is_relative_to(ROOT / "platform/windows"):
            return [*for_windows, "-c", str(file)]
        # A file that this build leaves out gets the flags of the nearest one that it has.
        nearest = max(built, key=lambda other: len(Path(os.path.commonpath([file, other])).parts))
        flags = [str(file) if flag == str(nearest) else flag for flag in built[nearest]]
        return [*flags, "-UFMT_HEADER_ONLY"]  # this clang refuses the engine of fmt 9

    return {file: command(file) for file in files}


def included_files() -> dict[Path, list[str]]:
    scan = output_of("clang-scan-deps-22", "-format=experimental-full",
                     f"-compilation-database={DATABASE}")
    return {Path(command["input-file"]): command["file-deps"]
            for unit in json.loads(scan)["translation-units"] for command in unit["commands"]}


@functools.cache
def hash_of(path: str) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


def mark_of_pass(file: Path, command: list[str], included: list[str], version: str) -> Path:
    settings = [str(path) for folder in file.parents if (path := folder / ".clang-tidy").exists()]
    read = [f"{path} {hash_of(path)}" for path in included + settings]
    text = "\n".join([version, *TIDY, *command, *read]).replace(str(ROOT), "")
    return PASSES / hashlib.sha256(text.encode()).hexdigest()


def passes(file: Path, mark: Path) -> bool:
    result = subprocess.run([*TIDY, file], capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
        return False
    mark.touch()
    return True


def main() -> None:
    commands = compile_commands([ROOT / name for name in sys.argv[1:]])
    if not commands:
        sys.exit("Name the files to check.")
    for folder in (DATABASE.parent, PASSES):
        folder.mkdir(exist_ok=True)
    DATABASE.write_text(json.dumps([{"directory": str(BUILD), "file": str(file), "arguments": flags}
                                    for file, flags in commands.items()]))
    included, version = included_files(), output_of(TIDY[0], "--version")
    marks = {file: mark_of_pass(file, command, included[file], version)
             for file, command in commands.items()}
    due = {file: mark for file, mark in marks.items() if not mark.exists()}
    print(f"clang-tidy checks {len(due)} of {len(marks)} files; the rest have passed.", flush=True)
    with ThreadPoolExecutor(CORES) as pool:
        failures = list(pool.map(passes, due, due.values())).count(False)
    if failures:
        sys.exit(f"clang-tidy fails {failures} of them.")


if __name__ == "__main__":
    main()
