"""Runs corella as a user would, and watches what it prints."""

import http.client
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import textwrap
import threading
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CORELLA = os.environ.get("CORELLA", str(ROOT / "build" / "corella"))
PATIENCE = 60  # seconds; only a failing test waits this long

# Lists the CPU, and then does as told in place of mining.
FAKE_WORKER = """#!{python}
import json, os, socket, sys
host, port = sys.argv[sys.argv.index("--master") + 1].split(":")
connection = socket.create_connection((host, int(port)))
link = connection.makefile("r")
def send(**message):
    connection.sendall(json.dumps(message).encode() + b"\\n")
send(type="hello", version=1, token=os.environ["CORELLA_WORKER_TOKEN"])
welcome = link.readline()
if "--list-devices" in sys.argv:
    send(type="devices", devices=[dict(id="cpu", name="fake", memory_bytes=1, gpu=-1,
                                       pci_address="0000:1a:00.0")], absent=[])
else:
{behaviour}
link.read()
"""

# Reports the speed and the sensors that a test writes to the file `card`, and notes its orders.
SCRIPTED_CARD = """
import threading, time
def obey():
    for line in link:
        print(json.loads(line)["type"], file=open({card!r} + ".orders", "a"), flush=True)
    os._exit(0)
threading.Thread(target=obey).start()
send(type="log", level="warning", message="the card says hello")
send(type="ready", device="cpu", name="fake", plan="a plan", puzzle=json.loads(welcome)["puzzle"])
graphs = 0
while True:
    card = json.load(open({card!r}))
    graphs += card.pop("graphs_a_report", 0)
    send(type="progress", state="mining", graphs=graphs, abandoned_graphs=0, dropped_edges=0,
         **card)
    time.sleep(0.05)
"""


def until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        if result := condition():
            return result
        time.sleep(0.01)
    raise AssertionError(f"still waiting for {what() if callable(what) else what}")


def run(*arguments, **options):
    return subprocess.run([CORELLA, *map(str, arguments)], capture_output=True, text=True,
                          stdin=subprocess.DEVNULL, timeout=3 * PATIENCE, **options)


def values(*arguments):
    """What a command that succeeds prints with --json."""
    result = run(*arguments, "--json")
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def is_in_state(state):
    return lambda status: status["state"] == state


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def get(port, path, method="GET", **options):
    """The status and the body; status 0 while nothing listens."""
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE)
    try:
        connection.request(method, path, **options)
        response = connection.getresponse()
        return response.status, response.read().decode()
    except ConnectionRefusedError:
        return 0, ""
    finally:
        connection.close()


def status_when(port, condition):
    """The first status from the API that has workers and meets the condition."""
    def attempt():
        code, body = get(port, "/api/v1/status")
        status = json.loads(body) if code == 200 else {"workers": []}
        return status if status["workers"] and condition(status) else None
    return until(attempt, lambda: f"another status than {get(port, '/api/v1/status')}")


class ScriptedCard:
    def __init__(self, path, **report):
        self.path = path
        self.report(**report)

    def report(self, **report):
        self.path.with_suffix(".new").write_text(json.dumps(report))
        self.path.with_suffix(".new").replace(self.path)

    def orders(self):
        path = self.path.with_suffix(".orders")
        return path.read_text().split() if path.exists() else []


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
                                      stdin=subprocess.DEVNULL, start_new_session=True,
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

    def last_signs(self):
        """For a failing test. The shares of one worker would drown what another last said."""
        said = "".join(line for line in self.log_lines if "share accepted" not in line)
        return f"last status: {self.all('status')[-1:]}; the log, less shares:\n{said[-2000:]}"

    def wait_for(self, event, count=1, **members):
        """The next `count` such events from now on, with patience for each."""
        seen = len(self.all(event, **members))
        for earlier in range(seen, seen + count):
            until(lambda: len(self.all(event, **members)) > earlier,
                  lambda: f"{event} {members}; {self.last_signs()}")
        return self.all(event, **members)[seen:seen + count]

    def wait_for_log(self, text):
        """The log has a queue and a pipe of its own, so a line may come after its event."""
        until(lambda: text in self.log, lambda: f"{text!r}; {self.last_signs()}")

    def earns(self, **members):
        return self.wait_for("share", 3, outcome="accepted", **members)

    def workers(self):
        return self.wait_for("status")[0]["workers"]

    def status_with(self, condition):
        """The first status from now on that meets the condition."""
        return until(lambda: next(filter(condition, self.wait_for("status")), None),
                     lambda: f"another status than {self.all('status')[-1]}")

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

    def config(self, text, name="rig.json"):
        path = self.folder() / name
        path.write_bytes(text.encode())
        return path

    def program(self, name, *folders):
        """Its path; skips the test where it is not installed."""
        path = os.pathsep.join([os.environ["PATH"], *map(str, folders)])
        return shutil.which(name, path=path) or self.skipTest(f"{name} is not installed")

    def fake_worker(self, behaviour):
        program = self.folder() / "worker"
        program.write_text(FAKE_WORKER.format(python=sys.executable,
                                              behaviour=textwrap.indent(behaviour, "    ")))
        program.chmod(0o755)
        return program

    def scripted_card(self, **report):
        """The card, and the flags that make a miner use it."""
        card = ScriptedCard(self.folder() / "card", **report)
        worker = self.fake_worker(SCRIPTED_CARD.format(card=str(card.path)))
        return card, ["--worker-program", worker]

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
