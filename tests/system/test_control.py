"""Pausing, resuming and reloading: by the API, by keys and by signal."""

import json
import os
import pty
import signal
import subprocess
import termios
import threading

from harness import (CORELLA, PATIENCE, SystemTest, free_port, get, is_in_state, is_running,
                     status_when, until)
from scripted_pool import MwcNode, serve

TOKEN = "t0ps3cret"


def order(port, control, token=TOKEN, **headers):
    code, body = get(port, f"/api/v1/{control}", "POST",
                     headers={"Authorization": f"Bearer {token}", **headers})
    return code, json.loads(body)


class Controls(SystemTest):
    def setUp(self):
        self.port, self.pool = free_port(), serve(self)
        self.file = self.config("")
        self.write(pool=self.pool.address)
        self.miner = self.mine("--config", self.file, "--api-port", self.port, "--verbose")
        self.miner.earns()

    def write(self, **settings):
        self.file.write_text(json.dumps({"api-token": TOKEN, **settings}))

    def test_a_pause_ends_the_workers_and_costs_no_restart(self):
        worker = self.miner.workers()[0]["process"]
        for _ in range(2):
            self.assertEqual(order(self.port, "pause"), (200, {"ok": True}))
        until(lambda: not is_running(worker), "the worker to end, which frees its memory")
        self.pool.new_tip()
        status = status_when(self.port, lambda each: each["height"] == 2)
        self.assertEqual((status["state"], status["workers"][0]["state"]), ("paused", "paused"))
        health = json.loads(get(self.port, "/health")[1])
        self.assertEqual(health["problems"], ["Mining is paused."])
        for control in ("resume", "pause", "resume", "resume"):
            self.assertEqual(order(self.port, control)[0], 200)
        self.miner.earns(height=2)
        summary = self.summary_of(self.miner)
        self.assertEqual((summary["workers"][0]["restarts"], self.pool.connections), (0, 1))
        self.assertEqual(len({share["nonce"] for share in self.pool.shares}),
                         len({(share["nonce"], share["height"]) for share in self.pool.shares}))

    def test_only_the_token_holder_is_obeyed_and_the_token_is_never_shown(self):
        self.assertEqual(get(self.port, "/api/v1/pause", "POST")[0], 401)
        for token in ("", "wrong", TOKEN[:-1], TOKEN + "x", TOKEN.upper()):
            self.assertEqual(order(self.port, "pause", token)[0], 401)
        for origin in ("http://elsewhere.example", "null", "http://127.0.0.1:1"):
            self.assertEqual(order(self.port, "pause", Origin=origin)[0], 403)
        self.assertEqual(get(self.port, "/api/v1/pause")[0], 404)
        self.assertEqual(order(self.port, "status")[0], 405)
        self.miner.earns()
        self.assertEqual(order(self.port, "reload", Origin=f"http://127.0.0.1:{self.port}")[0], 200)
        self.file.write_text(f'{{"api-token": "{TOKEN}\n}}')
        shown = [json.dumps(order(self.port, "reload"))]
        shown += [get(self.port, path)[1] for path in ("/api/v1/status", "/metrics")]
        self.assertNotIn(TOKEN, self.miner.log + "".join(shown))

    def test_without_a_token_it_is_read_only_and_without_a_file_it_cannot_reload(self):
        for flags, code, advice in (([], 405, "--api-token"),
                                    (["--api-token", TOKEN], 422, "--config")):
            port = free_port()
            self.mine("--demo", "--api-port", port, *flags).earns()
            refusal = order(port, "reload")
            self.assertEqual(refusal[0], code)
            self.assertIn(advice, refusal[1]["error"])

    def test_a_reload_changes_pools_and_leaves_the_workers_alone(self):
        worker = self.miner.workers()[0]["process"]
        for reload in (lambda: order(self.port, "reload"),
                       lambda: self.miner.popen.send_signal(signal.SIGHUP)):
            pool = serve(self)
            self.write(pool=pool.address, user="new", tstop=80)
            reload()
            until(lambda: pool.shares and not self.pool.clients, "the new pool")
            self.assertEqual(pool.requests[0]["params"]["login"], "new")
        self.miner.wait_for_log("It takes a restart to change --tstop, --tstart.")
        self.assertEqual(order(self.port, "reload")[0], 200)
        self.miner.earns()
        self.assertEqual((self.miner.workers()[0]["process"], pool.connections), (worker, 1))
        summary = self.summary_of(self.miner)
        self.assertEqual((summary["pool_switches"], summary["shares"]["rejected"]), (2, 0))

    def test_a_reload_dials_only_what_has_changed_and_tells_of_a_new_login(self):
        self.write(pool=[self.pool.address, serve(self).address])
        self.assertEqual(order(self.port, "reload")[0], 200)
        self.miner.earns()
        self.assertEqual(self.pool.connections, 1)
        self.write(pool=self.pool.address, user="other")
        order(self.port, "reload")
        self.miner.wait_for_log(f'The login for stratum+tcp://{self.pool.address} is now "other"')
        until(lambda: self.pool.connections == 2, "a new connection")

    def test_a_reload_changes_the_coin_together_with_the_pool(self):
        port, (_, worker) = free_port(), self.scripted_card()
        self.write(pool=self.pool.address, coin="GRIN")
        miner = self.start("mine", "--config", self.file, "--api-port", port, "--devices", "cpu",
                           *worker)
        status_when(port, is_in_state("mining"))
        self.write(pool=serve(self, MwcNode).address, coin="MWC")
        order(port, "reload")
        status_when(port, lambda status: (status["edge_bits"], status["earnings"]["coin"],
                                          status["problems"]) == (31, "MWC", []))
        self.assertNotIn("never make a block", miner.log)

    def test_a_bad_file_is_reported_and_changes_nothing(self):
        other = serve(self)
        for spoil, complaint in (
                (lambda: self.write(pool=other.address, memory="lots"), "rig.json:1: --memory"),
                (lambda: self.write(pool=other.address, cclk=900), "nvidia-smi"),
                (self.write, "give either --pool"), (self.file.unlink, "No such file")):
            spoil()
            code, answer = order(self.port, "reload")
            self.assertEqual(code, 422)
            self.assertIn(complaint, answer["error"])
            self.miner.wait_for_log(answer["error"])
        self.miner.earns()
        self.assertEqual((self.pool.connections, other.connections), (1, 0))

    def test_a_reload_does_not_wait_for_a_pipe(self):
        self.file.unlink()
        os.mkfifo(self.file)
        self.assertIn("is a pipe", order(self.port, "reload")[1]["error"])

    def test_ctrl_z_stops_the_workers_too(self):
        worker = self.miner.workers()[0]["process"]
        self.miner.popen.send_signal(signal.SIGTSTP)
        until(lambda: not is_running(worker), "the worker to end")
        os.waitpid(self.miner.popen.pid, os.WUNTRACED)
        self.miner.popen.send_signal(signal.SIGCONT)
        self.miner.status_with(lambda each: each["workers"][0]["process"] not in (0, worker))
        self.miner.earns()
        self.assertEqual(self.miner.workers()[0]["restarts"], 0)


class Terminal(SystemTest):
    def setUp(self):
        self.keyboard, self.terminal = pty.openpty()
        self.addCleanup(os.close, self.terminal)
        self.addCleanup(os.close, self.keyboard)
        self.modes = termios.tcgetattr(self.terminal)
        self.port, self.shown = free_port(), []
        self.miner = subprocess.Popen(
            ["setsid", "--ctty", CORELLA, "--demo", "--devices", "cpu", "--edge-bits", "15",
             "--api-port", str(self.port)], stdin=self.terminal, stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT, text=True)
        self.addCleanup(self.miner.wait)
        self.addCleanup(self.miner.kill)
        threading.Thread(target=self.read, daemon=True).start()
        status_when(self.port, is_in_state("mining"))

    def read(self):
        with self.miner.stdout:
            for line in self.miner.stdout:
                self.shown.append(line)

    def test_keys_work_without_enter_and_leave_it_as_it_was(self):
        for key, state in ((b"P", "paused"), (b"r", "mining")):
            os.write(self.keyboard, key)
            status_when(self.port, is_in_state(state))
        os.write(self.keyboard, b"s")
        until(lambda: "Solutions:" in "".join(self.shown), "the status")
        os.write(self.keyboard, b"q")
        self.assertEqual(self.miner.wait(PATIENCE), 0)
        self.assertEqual(termios.tcgetattr(self.terminal), self.modes)

    def test_a_function_key_is_no_command(self):
        os.write(self.keyboard, b"\x1bOQ")  # F2, which ends in the key for quitting
        seconds = status_when(self.port, is_in_state("mining"))["seconds"]
        status_when(self.port, lambda status: status["seconds"] > seconds + 1)

    def test_a_hangup_ends_it(self):
        self.miner.send_signal(signal.SIGHUP)
        self.assertEqual(self.miner.wait(PATIENCE), 0)
