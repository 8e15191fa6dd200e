"""The commands, their JSON and their exit statuses."""

import json
import os
import pty
import re
import subprocess
from pathlib import Path

from harness import CORELLA, SystemTest, run, until, values

TINY = ("--edge-bits", 10, "--proof-size", 8)
PROOF = [46, 120, 175, 182, 399, 601, 656, 949]  # of nonce 3


class Standalone(SystemTest):
    def test_solve_reports_each_graph_in_order_however_it_is_named(self):
        graphs = values("solve", "--device", "CPU", *TINY, "--range", 50)
        self.assertEqual([graph["nonce"] for graph in graphs], list(range(50)))
        self.assertEqual((graphs[3]["solutions"], graphs[3]["dropped_edges"]), ([PROOF], 0))
        keys = ", ".join(graphs[3]["keys"]).upper()
        for naming in (("--keys", keys), ("--header", "0x0000\r\n", "--nonce", " 3 ")):
            self.assertEqual(values("solve", "--device", "cpu", *TINY, *naming)[0]["solutions"],
                             [PROOF])

    def test_the_debug_log_times_each_graph_with_a_cycle(self):
        result = run("solve", "--device", "cpu", *TINY, "--range", 50, "--verbose", "--json")
        graphs = map(json.loads, result.stdout.splitlines())
        timed = re.findall(r"nonce (\d+): .* [\d.]+ ms to find and [\d.]+ ms to recover",
                           result.stderr)
        self.assertIn("3", timed)
        self.assertCountEqual(map(int, timed),
                              [graph["nonce"] for graph in graphs if graph["solutions"]])

    def test_nonces_are_exact_and_wrap(self):
        graphs = values("solve", "--device", "cpu", *TINY, "--pre-pow", "00",
                        "--nonce", 2**64 - 1, "--range", 2)
        self.assertEqual([graph["nonce"] for graph in graphs], [2**64 - 1, 0])
        self.assertEqual(graphs[1]["keys"][0], "f2f41b02a8b78751")

    def test_every_device_agrees_on_wrapping_nonces_and_degenerate_keys(self):
        for graphs in (("--pre-pow", "00", "--nonce", 2**64 - 4, "--range", 8, "--proof-size", 2),
                       ("--keys", ",".join(["f" * 16] * 4), "--proof-size", 16)):
            found = [[(graph["nonce"], graph["solutions"], graph["dropped_edges"])
                      for graph in values("solve", "--device", device["id"], "--edge-bits", 15,
                                          *graphs)]
                     for device in values("devices")[0]["devices"]]
            self.assertEqual(found, found[-1:] * len(found))
            self.assertTrue(any(solutions for _, solutions, _ in found[0]))

    def test_verify_gives_the_difficulty_or_the_reason(self):
        self.assertGreaterEqual(
            values("verify", *TINY, "--nonce", 3, "--proof", PROOF)[0]["difficulty"], 1)
        wrong = run("verify", *TINY, "--nonce", 3, "--proof", PROOF[::-1], "--json")
        self.assertEqual((wrong.returncode, json.loads(wrong.stdout)["reason"]),
                         (1, "not_ascending"))

    def test_fidelity_sums_the_run_up(self):
        [report] = values("fidelity", "--device", "cpu", *TINY, "--range", 300)
        self.assertEqual((report["graphs"], report["solutions"]), (300, 42))
        low, high = report["confidence_interval"]
        self.assertTrue(low < 1 < report["fidelity"] < high)

    def test_bench_reports_on_every_device_listed(self):
        [listing] = values("devices", "--edge-bits", 15)
        self.assertEqual(listing["devices"][-1]["id"], "cpu")
        for device in listing["devices"]:
            [report] = values("bench", "--device", device["id"], "--edge-bits", 15,
                              "--seconds", 0.1)
            self.assertEqual(report["graphs_per_second"], report["graphs"] / report["seconds"])
            self.assertEqual(report["device_memory_bytes"], device["plan_bytes"])
            self.assertEqual(report["stages"][0]["edges"], 2**15)
            self.assertIn("cpu_cores", report)

    def test_a_whole_grin_header_brings_its_own_nonce(self):
        pre_pow, nonce = "ab" * 238, 2**63 + 258
        header = pre_pow + nonce.to_bytes(8, "big").hex()
        flags = ["--device", "cpu", *TINY]
        self.assertEqual(values("solve", *flags, "--header", header),
                         values("solve", *flags, "--pre-pow", pre_pow, "--nonce", nonce))
        clash = run("solve", *flags, "--header", header, "--nonce", 1)
        self.assertEqual(clash.returncode, 2)
        self.assertIn(f"ends in nonce {nonce}", clash.stderr)

    def test_a_memory_size_that_fits_no_plan_is_asked_about_its_unit(self):
        [listing] = values("devices", "--edge-bits", 10)
        for device in listing["devices"]:
            for size, meant in ((7000, "7000MiB"), (11, "11GiB")):
                result = run("solve", "--device", device["id"], "--memory", size)
                self.assertIn(f"did you mean --memory {meant}?", result.stderr)

    def test_imitate_changes_the_plan_that_devices_shows_and_that_bench_runs(self):
        flags = ["--edge-bits", 15, "--imitate", " SM_75 "]
        [listing] = values("devices", *flags)
        able = [each for each in listing["devices"] if each["shared_memory_bytes"] >= 65536]
        if not able:
            self.skipTest("there is no CUDA or OpenCL device")
        self.assertIn("imitating sm_75", able[0]["plan"])
        [report] = values("bench", "--device", able[0]["id"], "--seconds", 0.1, *flags)
        self.assertIn("imitating sm_75", report["name"])
        self.assertEqual(report["device_memory_bytes"], able[0]["plan_bytes"])

    def test_tune_stores_a_winner_that_workers_pick_up(self):
        [listing] = values("devices", "--edge-bits", 10)
        device = listing["devices"][0]["id"]
        if device == "cpu":
            self.skipTest("there is no CUDA or OpenCL device")
        home = {"XDG_CONFIG_HOME": str(self.folder())}
        result = run("tune", "--json", "--device", device, "--edge-bits", 15, "--seconds", 0.1,
                     "--tuning", "lanes=2", env={**os.environ, **home})
        report = json.loads(result.stdout)
        self.assertGreaterEqual(report["graphs_per_second"], report["starting_graphs_per_second"])
        with open(report["file"]) as file:
            [stored] = json.load(file)["tunings"]
        self.assertEqual(stored["graphs_per_second"], report["graphs_per_second"])
        miner = self.mine("--demo", devices=device, timeout=60, environment=home)
        miner.wait_for_log(f"using the tuning in {report['file']}")
        miner.earns()

    def test_wrong_usage_exits_2_with_the_cause(self):
        for arguments, cause in (
                ("", "name a command"), ("dig", "dig"), ("solve --edge-bits 33", "10 to 32"),
                ("solve --proof-size 41", "odd"), ("solve --nonce -1", "--nonce"),
                ("solve --nonce 4294967296", "--pre-pow"), ("solve --header 0", "hexadecimal"),
                ("solve --header 00 --pre-pow 00", "only one"), ("solve --keys 1,2,3", "four"),
                ("solve --device tpu", "not a device"), ("solve --memory lots", "11GiB"),
                ("bench --seconds 0", "seconds"), ("verify", "--proof"), ("worker", "--master"),
                ("pool --pre-pow 00", "238"), ("mine", "--demo"), ("mine --pool x", "HOST:PORT"),
                ("tune --device cpu", "nothing to tune"),
                ("mine -p x", "--pool"), ("mine --demo --pas s3cret", "--pas is not"),
                ("mine --pool a:1 --user --pass s3cret", "--user has no value"),
                ("mine --pool a:1 --user w s3cret", "without a flag")):
            result = run(*arguments.split())
            self.assertEqual((result.returncode, result.stdout), (2, ""), arguments)
            self.assertIn(cause, result.stderr)
            self.assertNotIn("s3cret", result.stderr)

    def test_a_dry_run_shows_the_settings_but_not_the_password(self):
        [settings] = values("mine", "--dry-run", "--algo", "c31", "--pool", "a.test:1", "--pool",
                            "b.test:2", "--user", "me", "--pass", "s3cret")
        self.assertEqual([pool["user"] for pool in settings["pools"]], ["me", "me"])
        self.assertEqual(settings["edge_bits"], 31)
        self.assertNotIn("s3cret", json.dumps(settings))

    def test_progress_shows_on_a_terminal_alone(self):
        arguments = ["fidelity", "--device", "cpu", "--edge-bits", "10", "--range", "3"]
        shown_on, terminal = pty.openpty()
        self.addCleanup(os.close, shown_on)
        self.addCleanup(os.close, terminal)
        subprocess.run([CORELLA, *arguments], stderr=terminal, stdout=subprocess.DEVNULL)
        self.assertIn(b"1 of 3 graphs", os.read(shown_on, 4096))
        self.assertEqual(run(*arguments).stderr, "")


class Mining(SystemTest):
    def test_the_demo_earns_shares_on_whatever_there_is(self):
        miner = self.start("mine", "--demo")
        miner.earns()
        self.assertEqual(self.summary_of(miner)["shares"]["rejected"], 0)

    def test_only_shares_that_meet_the_difficulty_are_submitted(self):
        pool, address = self.start_pool("--difficulty", 3)
        miner = self.mine("--pool", address)
        miner.wait_for("share", outcome="below_target")
        miner.earns()
        accepted = self.summary_of(miner)["shares"]["accepted"]
        pool.stop()
        self.assertEqual([share["result"] for share in pool.all("share")], ["accepted"] * accepted)

    def test_a_block_is_logged_in_full(self):
        _, address = self.start_pool("--network-difficulty", 1)
        miner = self.mine("--pool", address)
        block = miner.wait_for("share", outcome="accepted", block=True)[0]
        miner.wait_for_log(",".join(map(str, block["proof"])))
        self.assertRegex(miner.log, f"BLOCK accepted: hash {block['hash']}.*pre_pow 0005")


class MainnetBlockOnGpu(SystemTest):
    def test_block_2299310_is_found_again(self):
        vectors = Path(os.environ.get("CORELLA_VECTORS", ""))
        if not vectors.is_file():
            self.skipTest("the vectors file is absent (CORELLA_VECTORS)")
        if all(device["gpu"] is None for device in values("devices")[0]["devices"]):
            self.skipTest("this machine has no GPU")
        block = json.loads(vectors.read_text())["mainnet_blocks"][1]
        pool, address = self.start_pool("--pre-pow", block["header"], "--edge-bits", 32,
                                        "--network-difficulty", block["network_difficulty"])
        miner = self.start("mine", "--pool", address, "--devices", 0,
                           "--start-nonce", int(block["nonce"]) - 3)
        found = until(lambda: miner.all("share", outcome="accepted", block=True), "the block")[0]
        self.assertEqual(found["proof"], block["proof"])
        self.assertEqual(until(lambda: pool.all("share", result="block"), "it")[0]["hash"],
                         block["hash"])
