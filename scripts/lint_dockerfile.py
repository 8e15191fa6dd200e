#!/usr/bin/env python3
"""Checks a Dockerfile's instructions, and hands its commands to ShellCheck."""

import json
import subprocess
import sys
from collections.abc import Iterator

from dockerfile_parse import DockerfileParser  # type: ignore[import]

KNOWN = {"COMMENT", "FROM", "RUN", "COPY", "ENV", "HEALTHCHECK", "USER", "ENTRYPOINT", "CMD"}


def faults_of(instruction: str, value: str) -> Iterator[str]:
    if instruction not in KNOWN:
        yield f"{instruction} is not among the instructions that this check knows"
    if instruction == "FROM" and value.partition(":")[2] in ("", "latest"):
        yield "the image has no fixed tag"
    if instruction in ("ENTRYPOINT", "CMD") and not isinstance(json.loads(value), list):
        yield "signals reach the program only in the form of a list"
    if instruction == "RUN" and subprocess.run(["shellcheck", "--shell=sh", "-"], input=value,
                                               text=True).returncode != 0:
        yield "ShellCheck objects to the command"


with open(sys.argv[1], "rb") as file:
    faults = [f"{sys.argv[1]}:{step['startline'] + 1}: {fault}"
              for step in DockerfileParser(fileobj=file).structure
              for fault in faults_of(step["instruction"], step["value"])]
sys.exit("\n".join(faults) or None)
