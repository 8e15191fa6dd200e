"""Runs corella as a user would, and watches what it prints."""

import json
import os
import subprocess
import tempfile
import threading
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CORELLA = os.environ.get("CORELLA", str(ROOT / "build" / "corella"))
PATIENCE = 60  # seconds; only a failing test waits this long


def until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        if result := condition():
            return result
        time.sleep(0.01)
    raise AssertionError(f"still waiting for {what() if callable(what) else what}")


def run(*arguments, **options):
    return subprocess.run([CORELLA, *map(str, arguments)], capture_output=True, text=True,
                          timeout=10 * PATIENCE, **options)


def is_running(process_id):
    try:
        return Path(f"/proc/{process_id}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


class Process:
    """A running command that prints JSON lines."""

    def __init__(self, *arguments, environment=None, program=(CORELLA,)):
        self.events, self.log_lines = [], []
        self.popen = subprocess.Popen([*program, *map(str, arguments), "--json"],
                                      stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                                      env={**os.environ, **(environment or {})})
        self.readers = [threading.Thread(target=self._read, args=pair, daemon=True) for pair in (
            (self.popen.stdout, lambda line: self.events.append(json.loads(line))),
            (self.popen.stderr, lambda line: self.log_lines.append(line.decode())))]
        for reader in self.readers:
            reader.start()

    @staticmethod
    def _read(pipe, take):
        with pipe:
            for line in pipe:
                take(line)

    @property
    def log(self):
        return "".join(self.log_lines)

    def all(self, event, **members):
        return [each for each in self.events[:]
                if each["event"] == event and members.items() <= each.items()]

    def wait_for(self, event, count=1, **members):
        """The next `count` such events from now on."""
        seen = len(self.all(event, **members))
        until(lambda: len(self.all(event, **members)) >= seen + count,
              lambda: f"{event} {members}; the log ends:\n{self.log[-2000:]}")
        return self.all(event, **members)[seen:seen + count]

    def wait_for_log(self, text):
        until(lambda: text in self.log, lambda: f"{text!r}; the log ends:\n{self.log[-2000:]}")

    def earns(self, **members):
        return self.wait_for("share", 3, outcome="accepted", **members)

    def workers(self):
        return self.wait_for("status")[0]["workers"]

    def finish(self):
        status = self.popen.wait(PATIENCE)
        for reader in self.readers:
            reader.join(PATIENCE)
        return status

    def stop(self):
        self.popen.terminate()
        return self.finish()


class SystemTest(unittest.TestCase):
    def start(self, *arguments, **options):
        process = Process(*arguments, **options)
        self.addCleanup(process.finish)
        self.addCleanup(process.popen.kill)
        return process

    def start_pool(self, *arguments):
        pool = self.start("pool", "--port", 0, *arguments)
        return pool, until(lambda: pool.all("listening"), "the pool")[0]["address"]

    def mine(self, *arguments, devices="cpu", timeout=2, **options):
        return self.start("mine", "--devices", devices, "--edge-bits", 15, "--timeout", timeout,
                          "--status-seconds", 0.1, *arguments, **options)

    def folder(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        return Path(folder.name)

    def summary_of(self, miner):
        """Stops it, and checks that every solution ended in exactly one counter."""
        self.assertEqual(miner.stop(), 0, miner.log)
        summary = miner.all("summary")[0]
        shares = dict(summary["shares"])
        self.assertEqual(shares.pop("pending"), 0)
        self.assertEqual(shares.pop("solutions"), sum(shares.values()))
        for outcome, count in shares.items():
            self.assertEqual(len(miner.all("share", outcome=outcome)), count, outcome)
        return summary
