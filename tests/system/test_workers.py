"""Whatever a worker does, the others go on, and nothing outlives the master."""

import ctypes
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

from harness import CORELLA, PATIENCE, ROOT, SystemTest, is_running, run, until

PTRACE_SEIZE = 0x4206


def master_port_of(worker):
    arguments = Path(f"/proc/{worker}/cmdline").read_text().split("\0")
    return int(arguments[arguments.index("--master") + 1].split(":")[1])


class WorkerFaults(SystemTest):
    def test_a_killed_or_frozen_worker_is_restarted_alone(self):
        pool, address = self.start_pool()
        miner = self.mine("--pool", address, devices="cpu,cpu")
        for restarts, (fault, reason) in enumerate(
                ((signal.SIGKILL, "signal 9"), (signal.SIGSTOP, "hang")), start=1):
            miner.earns(worker=1)
            healthy, victim = (worker["process"] for worker in miner.workers())
            os.kill(victim, fault)
            until(lambda: miner.workers()[1]["restarts"] == restarts, "the restart")
            miner.earns(worker=1)
            workers = miner.workers()
            self.assertEqual(workers[0]["process"], healthy)
            self.assertIn(reason, workers[1]["last_error"])
            self.assertFalse(is_running(victim))
        self.summary_of(miner)
        self.assertEqual(pool.all("share", duplicate=True) + pool.all("share", result="rejected"),
                         [])

    def test_a_worker_that_will_not_die_gets_no_successor_until_it_has(self):
        miner = self.mine("--demo", devices="cpu")
        miner.earns()
        stuck = miner.workers()[0]["process"]
        # A parent does not learn of a traced child's end before the tracer has.
        if ctypes.CDLL(None).ptrace(PTRACE_SEIZE, stuck, None, None) != 0:
            self.skipTest("processes cannot be traced here")
        os.kill(stuck, signal.SIGKILL)
        miner.wait_for_log("its last process is still stuck in the driver")
        self.assertEqual(miner.log.count("starting, as process"), 1)
        os.waitpid(stuck, 0)
        miner.earns()
        self.assertFalse(Path(f"/proc/{stuck}").exists())

    def test_a_worker_that_keeps_failing_is_set_aside_and_the_master_exits(self):
        for behaviour, reason in (
                ('send(type="error", kind="self_test", message="no cycle")', "self_test: no cycle"),
                ('send(type="solution", job="one")', "protocol"),
                ("sys.exit(3)", "cpu"),
                ('send(type="ready", device="", name="", plan=""); '
                 'job = next(m for m in map(json.loads, link) if m["type"] == "job"); '
                 'send(type="solution", job=job["id"], nonce=1, proof=list(range(42)))',
                 "bad proof")):
            program = self.fake_worker(behaviour)
            pool, address = self.start_pool()
            miner = self.mine("--pool", address, "--worker-program", program, timeout=0.3)
            self.assertEqual(miner.finish(), 1)
            self.assertIn(reason, miner.log.partition("no worker is left")[2])
            self.assertEqual(miner.all("summary")[0]["workers"][0]["restarts"], 7)
            self.assertEqual(pool.all("share"), [])

    def test_restarts_need_neither_the_programs_file_nor_a_clean_signal_state(self):
        copy = self.folder() / "corella"
        shutil.copy(CORELLA, copy)
        miner = self.mine("--demo", timeout=PATIENCE,
                          program=["env", "--ignore-signal=CHLD", copy])
        miner.earns()
        copy.unlink()
        os.kill(miner.workers()[0]["process"], signal.SIGKILL)
        until(lambda: miner.workers()[0]["restarts"] == 1, "the restart")
        miner.earns()

    def test_too_little_memory_is_the_reason_given(self):
        miner = self.start("mine", "--pool", self.start_pool()[1], "--devices", "cpu",
                           "--memory", "900MiB", "--timeout", 0.2)  # enough for another coin
        self.assertEqual(miner.finish(), 1)
        self.assertIn("out_of_memory: cpu: C32 needs 1.0 GiB of memory, and 900.0 MiB", miner.log)


class WorkerPort(SystemTest):
    def test_it_admits_no_one_without_an_unused_token(self):
        miner = self.mine("--demo")
        miner.earns()
        worker = miner.workers()[0]["process"]
        environment = dict(entry.partition("=")[::2] for entry in
                           Path(f"/proc/{worker}/environ").read_text().split("\0"))
        token = environment["CORELLA_WORKER_TOKEN"]
        self.assertNotIn(token, Path(f"/proc/{worker}/cmdline").read_text())
        for line in ("nonsense", *(json.dumps({"type": "hello", "version": 1, "token": shown})
                                   for shown in ("", "0" * len(token), token))):
            with socket.create_connection(("127.0.0.1", master_port_of(worker))) as stranger:
                stranger.sendall(line.encode() + b"\n")
                with stranger.makefile() as reply:
                    self.assertEqual(json.loads(reply.read())["type"], "error")
        miner.earns()
        self.assertEqual(miner.workers()[0]["process"], worker)

    def test_the_example_master_gets_valid_proofs(self):
        example = subprocess.run([sys.executable, ROOT / "examples" / "master.py", CORELLA,
                                  "--device", "cpu", "--edge-bits", "14"],
                                 capture_output=True, text=True, timeout=PATIENCE, check=True)
        solutions = [json.loads(line) for line in example.stdout.splitlines()]
        self.assertEqual(len(solutions), 3)
        for solution in solutions:
            self.assertEqual(run("verify", "--edge-bits", 14, "--pre-pow", "00", "--nonce",
                                 solution["nonce"], "--proof", solution["proof"]).returncode, 0)

    def dialogue(self, *messages):
        """What a worker says to these, until it has a solution or has gone."""
        with socket.create_server(("127.0.0.1", 0)) as listener:
            address = f"127.0.0.1:{listener.getsockname()[1]}"
            with subprocess.Popen([CORELLA, "worker", "--device", "cpu", "--master", address],
                                  stderr=subprocess.DEVNULL):
                with listener.accept()[0] as connection, connection.makefile("rw") as link:
                    connection.settimeout(PATIENCE)
                    print(*map(json.dumps, messages), sep="\n", file=link, flush=True)
                    heard = []
                    for message in map(json.loads, link):
                        heard.append(message)
                        if message["type"] == "solution":
                            break
                    return heard

    def test_a_job_may_give_the_keys_of_one_graph(self):
        keys = ["5d869ae27494696c", "00cbd3d38a013269", "ba7c8d12fef80ffc", "955b4761ba671c90"]
        welcome = dict(type="welcome", version=1, edge_bits=10, proof_size=8)
        job = dict(type="job", id=7, keys=keys, first_nonce=3, nonce_count=9, new_tip=True)
        heard = self.dialogue(welcome, job)
        self.assertIn({"type": "exhausted", "job": 7}, heard)
        self.assertEqual(heard[-1], dict(type="solution", job=7, nonce=3,
                                         proof=[46, 120, 175, 182, 399, 601, 656, 949]))
        for wrong in ({"keys": keys[1:]}, {"pre_pow": "00"}):
            last = self.dialogue({**welcome, "edge_bits": 18}, {**job, **wrong})[-1]
            self.assertEqual((last["type"], last["kind"]), ("error", "protocol"))

    def test_a_worker_refuses_another_version_with_a_typed_error(self):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            address = f"127.0.0.1:{listener.getsockname()[1]}"
            with subprocess.Popen([CORELLA, "worker", "--device", "cpu", "--master", address],
                                  stderr=subprocess.DEVNULL) as worker:
                with listener.accept()[0] as connection, connection.makefile("rw") as link:
                    self.assertEqual(json.loads(link.readline())["type"], "hello")
                    print('{"type":"welcome","version":2,"edge_bits":15,"proof_size":42}',
                          file=link, flush=True)
                    self.assertEqual(json.loads(link.readline())["kind"], "protocol")
        self.assertEqual(worker.returncode, 1)


class Shutdown(SystemTest):
    def test_no_worker_outlives_the_master_even_a_frozen_one(self):
        for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
            miner = self.mine("--demo", devices="cpu,cpu", timeout=PATIENCE)
            miner.earns(worker=1)
            workers = [worker["process"] for worker in miner.workers()]
            os.kill(workers[0], signal.SIGSTOP)
            asked = time.monotonic()
            miner.popen.send_signal(ending)
            self.assertEqual(miner.finish(), -ending if ending == signal.SIGKILL else 0)
            until(lambda: not any(map(is_running, workers)), "the workers to end")
            print(f"{ending.name}: all gone after {time.monotonic() - asked:.2f} s")

    def test_output_that_nobody_reads_stops_neither_the_mining_nor_the_exit(self):
        pool, address = self.start_pool("--proof-size", 8)
        with subprocess.Popen([CORELLA, "mine", "--pool", address, "--devices", "cpu", "--json",
                               "--edge-bits", "10", "--proof-size", "8"],
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as miner:
            try:
                pool.wait_for("share", 1000, result="accepted")  # far more than a pipe holds
                miner.terminate()
                self.assertEqual(miner.wait(PATIENCE), 0)
            finally:
                miner.kill()
