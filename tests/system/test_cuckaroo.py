"""Cuckaroo through each command, and through the worker protocol."""

import json
import os
import socket
import subprocess

from harness import CORELLA, ROOT, SystemTest, run, values

SETS = json.loads((ROOT / "tests/data/known_cuckaroo_cycles.json").read_text())["sets"]
HASH = SETS[0]["mining_hash"]


def known_cycles(edge_bits, proof_size):
    [known] = [each for each in SETS
               if (each["edge_bits"], each["proof_size"]) == (edge_bits, proof_size)]
    return known["range"], sorted((cycle["nonce"], cycle["proof"]) for cycle in known["cycles"])


class CuckarooCommands(SystemTest):
    def test_solve_finds_the_known_cycles_on_every_device_however_it_is_typed(self):
        for device in values("devices")[0]["devices"]:
            for size, algorithm, mining_hash in ((8, "CR10", HASH),
                                                 (2, " Cuckaroo10\r\n", f"0x{HASH.upper()} ")):
                graphs, expected = known_cycles(10, size)
                found = values("solve", "--device", device["id"], "--algo", algorithm, "--range",
                               graphs, "--proof-size", size, "--mining-hash", mining_hash)
                self.assertEqual([(graph["nonce"], proof)
                                  for graph in found for proof in graph["solutions"]], expected)

    def test_the_default_mining_hash_is_zeros_and_nonces_have_64_bits(self):
        flags = ["solve", "--device", "cpu", "--algo", "CR10", "--nonce", 2**64 - 1, "--range", 2]
        graphs = values(*flags)
        self.assertEqual(graphs, values(*flags, "--mining-hash", "00" * 32))
        self.assertEqual([graph["nonce"] for graph in graphs], [2**64 - 1, 0])

    def test_verify_gives_taris_hash_and_difficulty(self):
        nonce, proof = known_cycles(29, 42)[1][0]
        flags = ["verify", "--mining-hash", HASH, "--proof", proof]
        [verdict] = values(*flags, "--nonce", nonce, "--algo", "CR29")
        self.assertRegex(verdict["hash"], "^d31e9fe4.*5fdee4$")
        self.assertEqual(verdict["difficulty"], (2**256 - 1) // int(verdict["hash"], 16))
        self.assertEqual(values(*flags, "--nonce", nonce), [verdict])
        self.assertEqual(run(*flags, "--nonce", nonce + 1).returncode, 1)

    def test_each_command_names_the_puzzle(self):
        flags = ["--algo", "cr12"]
        [listing] = values("devices", *flags)
        self.assertEqual(listing["puzzle"], "CR12")
        for device in listing["devices"]:
            on_device = [*flags, "--device", device["id"]]
            [bench] = values("bench", *on_device, "--seconds", 0.1)
            self.assertEqual((bench["puzzle"], bench["stages"][0]["edges"]), ("CR12", 2**12))
            report = json.loads(run("report", *on_device, "--seconds", 0.1, "--json").stdout)
            self.assertEqual((report["puzzle"], report["found_cycles"], report["failures"]),
                             ("CR12", 1, []))
        [fidelity] = values("fidelity", *flags, "--device", "cpu", "--mining-hash", HASH,
                            "--range", 1500)
        self.assertEqual(fidelity["solutions"], len(known_cycles(12, 42)[1]))

    def test_a_tuning_serves_its_own_family_alone(self):
        device = values("devices")[0]["devices"][0]["id"]
        if device == "cpu":
            self.skipTest("there is no CUDA or OpenCL device")
        home = {**os.environ, "XDG_CONFIG_HOME": str(self.folder())}
        tuned = run("tune", "--device", device, "--algo", "CR12", "--seconds", 0.1, env=home)
        self.assertRegex(tuned.stdout, "^CR12 on ")
        for flags, is_used in ((("--algo", "CR12"), True), (("--edge-bits", 12), False)):
            self.assertEqual("using the tuning" in run("devices", *flags, env=home).stderr, is_used)

    def test_devices_says_what_does_not_fit(self):
        for device in values("devices", "--algo", "CR29", "--memory", "100MiB")[0]["devices"]:
            self.assertIsNone(device["plan_bytes"])
            self.assertIn("CR29 needs", device["plan"])

    def test_a_mix_up_is_refused_with_its_remedy(self):
        for arguments, words in (
                (("solve", "--algo", "C29"), "--algo CR29.*--algo cuckatoo29"),
                (("solve", "--algo", "CR30"), "CR10 to CR28 are for tests"),
                (("solve", "--algo", "CR29", "--edge-bits", 19), "disagree"),
                (("solve", "--algo", "CR19", "--mining-hash", HASH[2:]), "31 bytes. Give 32"),
                (("solve", "--algo", "CR19", "--mining-hash", ""), "0 bytes. Give 32"),
                (("solve", "--edge-bits", 29, "--mining-hash", HASH), "is for Cuckaroo.*CR29"),
                (("solve", "--pre-pow", "00", "--algo", "CR19"), "--pre-pow is for Cuckatoo"),
                (("verify", "--algo", "CR19", "--header", "00"), "Give --mining-hash")):
            result = run(*arguments)
            self.assertEqual((result.returncode, result.stdout), (2, ""), arguments)
            self.assertRegex(result.stderr, words)


class CuckarooWorker(SystemTest):
    def converse(self, **welcome):
        """Functions that send a message to a new worker, and give its next one but for progress."""
        with socket.create_server(("127.0.0.1", 0)) as listener:
            address = f"127.0.0.1:{listener.getsockname()[1]}"
            worker = subprocess.Popen([CORELLA, "worker", "--device", "cpu", "--master", address],
                                      stderr=subprocess.DEVNULL)
            self.addCleanup(worker.wait)
            self.addCleanup(worker.kill)
            with listener.accept()[0] as connection:
                link = connection.makefile("rw")
        self.addCleanup(link.close)
        heard = (each for each in map(json.loads, link) if each["type"] != "progress")

        def send(**message):
            print(json.dumps(message), file=link, flush=True)
        self.assertEqual(next(heard)["type"], "hello")
        send(type="welcome", version=1, proof_size=42, **welcome)
        return send, lambda: next(heard)

    def test_it_repeats_the_puzzle_and_solves_with_taris_keys(self):
        send, hear = self.converse(edge_bits=12, puzzle="CR12")
        self.assertEqual(hear()["puzzle"], "CR12")
        send(type="job", id=1, pre_pow=HASH, first_nonce=0, nonce_count=60, new_tip=True)
        solution = hear()
        self.assertEqual((solution["nonce"], solution["proof"]), known_cycles(12, 42)[1][0])
        send(type="job", id=2, pre_pow="00", first_nonce=0, nonce_count=60, new_tip=False)
        self.assertIn("mining hash of 32 bytes", hear()["message"])

    def test_a_welcome_without_a_puzzle_means_cuckatoo(self):
        self.assertEqual(self.converse(edge_bits=12)[1]()["puzzle"], "C12")

    def test_an_unknown_puzzle_or_one_of_another_size_is_refused(self):
        for edge_bits, puzzle in ((30, "CR30"), (13, "CR12"), (12, "CRD12")):
            self.assertEqual(self.converse(edge_bits=edge_bits, puzzle=puzzle)[1]()["kind"],
                             "protocol")

    def test_the_master_turns_away_a_worker_that_is_ready_for_another_puzzle(self):
        program = self.fake_worker('send(type="ready", device="", name="", plan="", puzzle="CR15")')
        miner = self.mine("--demo", "--worker-program", program)
        miner.wait_for_log("it solves CR15, and was asked for C15")
