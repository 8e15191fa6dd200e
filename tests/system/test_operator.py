"""What people see while mining, and how their cards are looked after."""

import json
import os
import pty
import re
import subprocess
import sys

from harness import CORELLA, SystemTest, run, until, values
from scripted_pool import serve


class Console(SystemTest):
    LINE = ["mine", "--demo", "--devices", "cpu,cpu", "--edge-bits", "15"]

    def run_until_it_has_a_speed(self, *flags):
        for seconds in (2.5, 10, 40):
            result = run(*self.LINE, "--seconds", seconds, *flags)
            if "Expected:" in result.stdout and "starting" not in result.stdout:
                break
        return result

    def on_terminal(self, *flags, **environment):
        ours, terminal = pty.openpty()
        environment = {**os.environ, "NO_COLOR": "", "TERM": "xterm", **environment}
        with subprocess.Popen([CORELLA, *self.LINE, "--status-seconds", "0.5", "--seconds", "60",
                               *flags], stdin=subprocess.DEVNULL, stdout=terminal,
                              stderr=terminal, env=environment) as miner, \
                open(ours, "rb", buffering=0) as shown_on:
            os.close(terminal)
            shown = b""
            while b"Expected:" not in shown:
                shown += shown_on.read(65536)
            miner.terminate()
            return shown

    def test_a_summary_then_a_table_also_in_the_log_file(self):
        log = self.folder() / "logs" / "corella.log"
        result = self.run_until_it_has_a_speed("--log-file", log, "--status-seconds", 0)
        for part in ("Corella 0.", "Test pool: ", "Mining C15 on 2 devices", "Worker 1 (cpu): CPU"):
            self.assertIn(part, result.stderr)
        stamp, heading, first, _, total = result.stdout.splitlines()[:5]
        self.assertRegex(stamp, r"^20[-\d]{8} [:\d]{8}  Grin C15, mining, up 0:00:\d\d$")
        self.assertRegex(" ".join(heading.split()), "^# Device State Graphs/s (Fidelity )?"
                                                    "Acc/Rej/Stale Temp Watts Fan J/graph$")
        self.assertRegex(first, r"^ 0 +cpu +mining +[\d.]+ +([-\d.]+ +)?\d+/0/\d+( +-){4}$")
        self.assertEqual(len(first), len(heading))
        self.assertIn("Total", total)
        self.assertRegex(result.stdout, r"shares imply [\d.]+ \(95%: [\d.]+\s+to\s+[\d.]+\)")
        self.assertRegex(result.stdout, r"Last share: .* ago(.|\n)*Expected: a share every")
        for line in (result.stdout + result.stderr).splitlines():
            self.assertIn(line[24:], log.read_text())  # less its time
        self.assertNotIn("\x1b", result.stdout + result.stderr)

    def test_the_style_follows_the_flags_and_stays_within_80_columns(self):
        _, flags = self.scripted_card(celsius=61, fan_percent=100, watts=250, graphs_a_report=1)
        result = self.run_until_it_has_a_speed(
            *flags, "--rig-name", "r" * 64, "--digits", 4, "--pec", 0, "--electricity-cost", "0.5",
            "--speed-seconds", 1)
        self.assertLessEqual(max(map(len, result.stdout.splitlines())), 80)
        self.assertRegex(result.stdout, r"0 +cpu +mining +\d+\.\d{4} +0/0/0 +61 C +250 +100%\n")
        self.assertIn("A day: cost 6.00", result.stdout)
        self.assertRegex(result.stderr, r"Speed: [\d.]+ graphs/s \(")

    def test_the_first_speed_does_not_wait_for_the_first_period(self):
        miner = self.start(*self.LINE, "--status-seconds", 3600)
        self.assertGreater(until(lambda: miner.all("status"), "it")[0]["graphs_per_second"], 0)

    def test_a_rigs_name_may_have_any_letters_but_no_controls(self):
        for name, shown in (("ферма é", "ферма é"), ("a\x1b[2J", r"a\x1b[2J")):
            self.assertIn(shown, self.run_until_it_has_a_speed("--rig-name", name).stdout)

    def test_colour_is_for_terminals_that_want_it(self):
        self.assertIn(b"\x1b[32mmining", self.on_terminal())
        self.assertNotIn(b"\x1b", self.on_terminal(NO_COLOR="1"))
        self.assertNotIn(b"\x1b", self.on_terminal("--nocolor"))

    def test_the_log_file_rotates_and_the_level_covers_workers_too(self):
        log = self.folder() / "corella.log"
        log.write_text("old\n" * (10 << 18))
        _, flags = self.scripted_card()
        miner = self.mine("--demo", "--log-file", log, "--log-level", " WARNING", *flags)
        until(lambda: log.with_name("corella.1.log").exists(), "the rotation")
        miner.wait_for_log("warning Worker 0: the card says hello")
        miner.stop()
        self.assertIn("the card says hello", log.read_text())
        self.assertIsNone(re.search(r"\d (info|debug) ", miner.log + log.read_text()))

    def test_a_log_file_that_cannot_be_written_is_refused(self):
        result = run(*self.LINE, "--seconds", 1, "--log-file", self.folder())
        self.assertEqual(result.returncode, 1)
        self.assertIn("Choose a log file", result.stderr)


class Cards(SystemTest):
    def becomes(self, miner, **members):
        until(lambda: any(members.items() <= worker.items() for worker in miner.workers()), members)

    def test_a_hot_card_gets_no_job_until_it_is_seen_to_cool(self):
        card, flags = self.scripted_card(celsius=84, graphs_a_report=1)
        miner = self.mine("--demo", "--tstop", 85, "--tstart", 70, *flags)
        until(lambda: card.orders()[-1:] == ["job"], "a job")
        card.report(celsius=85)
        until(lambda: card.orders()[-1] == "pause", "the pause")
        orders = card.orders()
        for celsius in (71, None):
            card.report(celsius=celsius)
            self.becomes(miner, celsius=celsius, state="too_hot", graphs_per_second=0)
        miner.wait_for_log("it stays paused")
        self.assertEqual(card.orders(), orders)
        card.report(celsius=70)
        until(lambda: card.orders() == orders + ["job"], "the next job")
        self.becomes(miner, state="mining", restarts=0)

    def test_a_card_without_a_thermometer_mines_on_with_a_warning(self):
        _, flags = self.scripted_card()
        flags[1].write_text(flags[1].read_text().replace("gpu=-1", "gpu=0"))
        miner = self.mine("--demo", *flags)
        miner.wait_for_log("--tstop cannot protect it")
        self.becomes(miner, state="mining")

    def test_an_improbable_drought_raises_an_alarm(self):
        _, flags = self.scripted_card(graphs_a_report=100)
        miner = self.mine("--demo", *flags)
        miner.wait_for_log("which chance hardly explains")
        self.becomes(miner, drought=True, restarts=1)
        self.assertIn("Worker 0 (cpu) has gone improbably long without a cycle.",
                      miner.wait_for("status")[0]["problems"])
        miner.wait_for_log("it finds under half of the cycles expected")

    def test_each_card_has_its_own_limit(self):
        _, flags = self.scripted_card(celsius=75)
        miner = self.mine("--demo", "--tstop", "80,70", *flags, devices="cpu,cpu")
        until(lambda: [worker["state"] for worker in miner.workers()] == ["mining", "too_hot"],
              "the second to pause")

    def test_each_worker_is_told_its_own_settings(self):
        miner = self.mine("--demo", "--memory", "1GiB,2GiB", "--intensity", "100,2", "--tmode",
                          "memory", "--keepfree", 9, devices="cpu,cpu")
        miner.earns(worker=0)
        gentle = miner.status_with(lambda each: each["workers"][1]["graphs"] > 0)["workers"][1]
        self.assertLess(gentle["graphs"] * 5, miner.workers()[0]["graphs"])
        told = self.folder() / "told"
        worker = self.fake_worker(f"print(*sys.argv, welcome, file=open({str(told)!r}, 'a'))")
        self.mine("--demo", "--memory", "2GiB", "--keepfree", 9, "--tmode", "memory",
                  "--intensity", 2, "--worker-program", worker)
        until(lambda: told.exists() and "welcome" in told.read_text(), "the worker")
        for setting in ("--memory 2147483648B", '"keepfree_bytes":9437184', "--intensity 2",
                        "--tmode memory"):
            self.assertIn(setting, told.read_text())

    def test_a_second_corella_on_a_card_says_so(self):
        device = values("devices", "--edge-bits", 15)[0]["devices"][0]["id"]
        if device == "cpu":
            self.skipTest("there is no CUDA or OpenCL device")
        self.mine("--demo", devices=device, timeout=60).earns()
        self.mine("--demo", devices=device, timeout=60).wait_for_log("another Corella is mining")

    def test_the_log_of_a_kernel_that_does_not_build_is_shown_once(self):
        worker = self.fake_worker('send(type="log", level="error", message="no such type")\n'
                                  'send(type="error", kind="compile", message="it did not build")')
        miner = self.mine("--demo", "--worker-program", worker, timeout=0.3)
        self.assertEqual((miner.finish(), miner.log.count("no such type")), (1, 1))

    def test_a_card_is_chosen_by_its_slot_in_hex_or_decimal(self):
        _, flags = self.scripted_card()
        for slot in ("1A:00", "26:0", "0000:1a:00.0"):
            self.becomes(self.mine("--demo", *flags, devices=slot), device="cpu", state="mining")
        self.assertIn("no device 1b:00", run("--demo", "--devices", "1b:00", *flags).stderr)


class Watchdog(SystemTest):
    REASON = "$(touch x); `id` 'a b'"

    def hook(self, then=""):
        """A program, and a function that gives the arguments of each of its runs."""
        script = self.config(f"#!{sys.executable}\nimport json, sys, time\n"
                             "print(json.dumps(sys.argv[1:]), flush=True,"
                             f" file=open(sys.argv[0] + '.out', 'a'))\n{then}", "my hook.py")
        script.chmod(0o755)
        calls = script.with_suffix(".py.out")
        calls.touch()
        return script, lambda: list(map(json.loads, calls.read_text().split("\n")[:-1]))

    def mine_on_dead_card(self, *flags):
        worker = self.fake_worker(f'send(type="error", kind="device", message={self.REASON!r})')
        return self.mine("--demo", "--worker-program", worker, *flags, timeout=0.3)

    def test_exit_gives_status_42(self):
        self.assertEqual(self.mine_on_dead_card("--watchdog", "exit").finish(), 42)

    def test_the_script_gets_the_card_and_the_reason_through_no_shell(self):
        script, calls = self.hook()
        self.mine_on_dead_card("--watchdogscript", script)
        until(lambda: ["cpu", f"device: {self.REASON}"] in calls(), calls)

    def test_it_acts_when_all_cards_are_missing(self):
        self.assertEqual(self.mine("--demo", "--watchdog", "exit", devices="cuda:99").finish(), 42)

    def test_a_problem_that_lasts_runs_the_hook_and_so_does_its_end(self):
        (script, calls), pool = self.hook(then="time.sleep(3)"), serve(self)
        pool.up = False
        miner = self.mine("--pool", pool.address, "--on-problem", script, timeout=0.3)
        until(lambda: ["No pool is sending jobs.", "raised"] in calls(), calls)
        pool.up = True
        miner.earns()
        until(lambda: ["No pool is sending jobs.", "cleared"] in calls(), calls)

    def test_a_script_that_the_system_will_not_start_is_reported(self):
        script = self.config("echo it has no first line to name its shell", "reboot")
        script.chmod(0o755)
        self.mine_on_dead_card("--watchdogscript", script).wait_for_log("Exec format error")

    def test_a_script_that_cannot_be_run_is_refused_at_the_start(self):
        result = run("--demo", "--watchdogscript", self.folder() / "none")
        self.assertEqual(result.returncode, 2)
        self.assertIn("cannot be run", result.stderr)
