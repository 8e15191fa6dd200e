"""What each release accepted and gave still holds. Its outputs were recorded from it."""

import json
import os
import re
import shutil
import socket
import subprocess

from harness import CORELLA, PATIENCE, ROOT, SystemTest, free_port, get, run, status_when, until


# Says what the released worker said, each line once the master has said what came before it.
REPLAYED_WORKER = """
heard = (message["type"] for message in map(json.loads, link))
for speaker, message in json.load(open({exchange!r}))[2:]:
    if speaker == "worker":
        send(**message)
    elif message["type"] == "job":
        "job" in heard
"""


def kind_of(value):
    return float if type(value) is int else type(value)


class Compatibility:
    @property
    def samples(self):
        return ROOT / "tests" / "data" / self.release

    def sample(self, name):
        return json.loads((self.samples / name).read_text())

    def assert_keeps(self, old, new, values=False, place=""):
        """Each member of `old` is in `new`, with the same kind of value, or the same value."""
        if isinstance(old, dict) and new is not None:
            for name, value in old.items():
                self.assertIn(name, new, place)
                self.assert_keeps(value, new[name], values, f"{place}.{name}")
        elif isinstance(old, list) and new is not None:
            self.assertTrue(len(old) == len(new) if values else isinstance(new, list), place)
            for pair in zip(reversed(old), reversed(new)):  # the CPU is the last of the devices
                self.assert_keeps(*pair, values, f"{place}[]")
        elif values:
            self.assertEqual(old, new, place)
        elif old is not None:
            self.assertIs(kind_of(old), kind_of(new), place)

    def test_every_command_keeps_its_flags(self):
        for command, flags in self.sample("flags.json").items():
            listed = re.findall(r"(?<![\w-])--?[a-z][\w-]*", run(command, "--help-all").stdout)
            for flag in set(flags.split()) - set(listed):
                self.assertEqual(run(command, "--demo", "--dry-run", flag, 1).returncode, 0, flag)

    def test_command_lines_and_the_config_file_give_what_they_gave(self):
        for case in self.sample("commands.json"):
            result = run(*case["line"].split(), cwd=self.samples)
            self.assertEqual(result.returncode, case["status"], result.stderr)
            if case["output"].get("tstop", 0) is None:  # the changelog tells of the new default
                case["output"].update(tstop=90, tstart=80)
            self.assert_keeps(case["output"], json.loads(result.stdout), case["exact"],
                              case["line"])
            self.assertNotIn("Passed over", result.stderr)

    def test_every_value_of_every_knob_is_taken(self):
        knobs = self.sample("knobs.json")
        for name in knobs.keys() & re.findall(r"`(\w+)`", (ROOT / "CHANGELOG.md").read_text()):
            if run("devices", "--tuning", f"{name}={knobs[name][0]}").returncode:
                del knobs[name]  # it is gone, and the changelog says so
        for turn in range(max(map(len, knobs.values()))):
            tuning = ",".join(f"{name}={each[turn % len(each)]}" for name, each in knobs.items())
            result = run("--demo", "--dry-run", "--tuning", tuning)
            self.assertEqual(result.returncode, 0, result.stderr)

    def test_a_tuning_of_every_knob_applies_and_names_what_it_cannot(self):
        device = json.loads(run("devices", "--json").stdout)["devices"][0]
        if device["id"] == "cpu":
            self.skipTest("there is no CUDA or OpenCL device")
        home = self.folder()
        words = re.findall("[a-z0-9]+", f"{device['id'].split(':')[0]} {device['name']}".lower())
        file = home / "corella" / "tuning" / f"{'-'.join(words)}.json"
        file.parent.mkdir(parents=True)
        shutil.copy(self.samples / "tuning.json", file)
        result = run("tune", "--json", "--device", device["id"], "--edge-bits", 15,
                     "--seconds", 0.1, env={**os.environ, "XDG_CONFIG_HOME": str(home)})
        self.assertRegex(result.stderr, "no setting .*sieve_cell_edges.*The rest")
        self.assert_keeps(self.sample("tune.json"), json.loads(result.stdout))
        self.assertIn(self.sample("tuning.json")["tunings"][1],
                      json.loads(file.read_text())["tunings"])

    def test_routes_events_and_metrics_keep_their_members(self):
        port, old = free_port(), self.sample("mining.json")
        pool, address = self.start_pool()
        miner = self.mine("--pool", address, "--api-port", port)
        miner.earns()
        status_when(port, lambda status: status["shares"]["accepted"] and not status["problems"]
                    and status["graphs_per_second"] and status["pools"][0]["latency_seconds"])
        for route, answer in old["routes"].items():
            self.assert_keeps(answer, json.loads(get(port, route)[1]), place=route)

        def series_in(metrics):
            return {re.sub(r'="[^"]*"| [-+.e\d]+$', "", line) for line in metrics.splitlines()
                    if not line.startswith("# HELP")}
        self.assertEqual(series_in((self.samples / "metrics.txt").read_text())
                         - series_in(get(port, "/metrics")[1]), set())
        miner.stop()
        for program, events in ((miner, old["mine"]), (pool, old["pool"])):
            for event in events:
                self.assert_keeps(event, program.all(event["event"])[-1], place=event["event"])


class Release020(Compatibility, SystemTest):
    release = "0.2.0"


class Release010(Compatibility, SystemTest):
    release = "0.1.0"

    def test_a_worker_serves_the_released_master(self):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            listener.settimeout(PATIENCE)
            address = f"127.0.0.1:{listener.getsockname()[1]}"
            with subprocess.Popen([CORELLA, "worker", "--device", "cpu", "--master", address],
                                  stderr=subprocess.DEVNULL) as worker:
                with listener.accept()[0] as connection, connection.makefile("rw") as link:
                    connection.settimeout(PATIENCE)
                    heard = map(json.loads, link)
                    for speaker, old in self.sample("exchange.json"):
                        if speaker == "master":
                            connection.sendall(json.dumps(old).encode() + b"\n")
                        else:
                            new = next(each for each in heard if each["type"] == old["type"])
                            self.assert_keeps(old, new, values=old["type"] == "solution")
        self.assertEqual(worker.returncode, 0)

    def test_the_master_earns_with_the_released_worker(self):
        exchange = self.sample("exchange.json")
        job = next(message for _, message in exchange if message["type"] == "job")
        pool, address = self.start_pool("--pre-pow", job["pre_pow"])
        worker = self.fake_worker(
            REPLAYED_WORKER.format(exchange=str(self.samples / "exchange.json")))
        self.mine("--pool", address, "--worker-program", worker, timeout=PATIENCE)
        until(lambda: pool.all("share", result="accepted"), "its share")
