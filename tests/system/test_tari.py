"""Tari is mined as Grin is, on pools of XMRig's kind."""

import json

from harness import SystemTest, free_port, get, run, status_when, until
from scripted_pool import GrinNode, TariBridge, TariPool, serve

# Made up from a hash, so nobody has its keys.
ADDRESS = ("12F4dGyTA6V4NovFYfGo1bDtyr4BSU9611qdTM9XfcQA1f"
           "kV3TraQuuEtxFEV711FgQPTzp4Ev5ka1iwH7ttiZXtnCx")


def verifies(share):
    return run("verify", "--algo", "CR15", "--proof-size", 8, "--mining-hash", share["blob"],
               "--nonce", "0x" + share["nonce"], "--proof", share["pow"]).returncode == 0


class TersePool(TariPool):
    """Pushes its first job after the login's reply, and tells the height in that one alone."""

    def reply(self, client, request):
        if not isinstance(request["id"], int):
            return self.send(client, {"id": None, "error": {"code": -32700, "message": "Parse"}})
        if request["method"] != "login":
            return super().reply(client, request)
        result, _ = self.answer(client, "login", request["params"])
        self.send(client, {"id": request["id"], "result": {"id": result["id"], "status": "OK"}})
        self.send(client, {"method": "job", "params": result["job"]})

    def push(self, client):
        self.send(client, {"method": "job", "params": {**self.jobs[-1], "height": None}})


class Tari(SystemTest):
    def mine_on(self, pool, *flags, user=ADDRESS + ".rig"):
        return self.mine("--pool", pool.address, "--user", user, "--proof-size", 8, *flags)

    def test_each_kind_of_pool_takes_valid_shares_across_templates_tips_and_difficulties(self):
        for kind, user in ((TariPool, "an-account"), (TariBridge, ADDRESS), (TariBridge, "name")):
            with self.subTest(kind=kind.__name__, user=user):
                pool = serve(self, kind)
                miner = self.mine_on(pool, user=user)
                for change in (pool.new_template, pool.repeat_job, pool.new_tip):
                    miner.earns()
                    pool.difficulty = 3 - pool.difficulty
                    change()
                miner.earns(height=2)
                summary = self.summary_of(miner)
                self.assertEqual((summary["algorithm"], summary["earnings"]["coin"]),
                                 ("CR15", "Tari"))
                self.assertGreater(summary["shares"]["below_target"], 0)
                for share in miner.all("share", outcome="rejected"):
                    self.assertIn("Duplicate nonce", share["reason"])
                self.assertEqual(pool.requests[-1]["params"]["id"], "s7")
                self.assertTrue(all(verifies(share) for share in pool.shares[:9] if share["blob"]))

    def test_a_terse_pool_that_cannot_parse_other_ids_is_mined_on(self):
        pool = serve(self, TersePool)
        miner = self.mine_on(pool, user="an-account")
        miner.earns()
        pool.new_tip()
        until(lambda: miner.log.count("Job at height") > 1, "the blob to count as a new tip")

    def test_a_pool_of_several_algorithms_is_offered_c29(self):
        pool = serve(self, TariPool)
        self.mine_on(pool).earns()
        login = pool.requests[0]["params"]
        self.assertEqual((login["algo"], list(login["algo-perf"])), (["c29"], ["c29"]))

    def test_nonces_follow_the_prefix_of_each_connection_and_never_repeat(self):
        pool = serve(self, TariPool)
        miner = self.mine("--pool", pool.address, "--user", ADDRESS, "--start-nonce", 2**64 - 9,
                          "--proof-size", 8, devices="cpu,cpu")
        for pool.prefix_bytes in (0, 4, 1):
            miner.earns()
            connections = pool.connections
            pool.reset()
            until(lambda: pool.connections > connections, "a reconnect")
        miner.earns()
        self.assertEqual(self.summary_of(miner)["shares"]["rejected"], 0)
        self.assertEqual(len({share["result"] for share in pool.shares}), len(pool.shares))

    def test_a_worker_whose_nonces_are_used_up_gets_more(self):
        pool = serve(self, TariPool)
        pool.prefix_bytes = 4
        self.mine_on(pool, "--start-nonce", 2**32 - 2).earns()

    def test_what_cannot_be_mined_is_named(self):
        for fault, value, words in (("algo", "rx/0", "its jobs are for RandomX"),
                                    ("prefix_bytes", 6, "too few nonces")):
            pool = serve(self, TariPool)
            setattr(pool, fault, value)
            pool.new_tip()
            miner = self.mine_on(pool)
            miner.wait_for_log(words)
            self.assertEqual(self.summary_of(miner)["shares"]["solutions"], 0)
        miner = self.mine_on(serve(self, TariPool), user="banned")
        miner.wait_for_log('refused the login: "Invalid payment address provided". Check')

    def test_a_login_that_is_refused_with_the_generic_code_is_not_taken_for_syncing(self):
        pool = serve(self, TariPool)
        pool.dialect = lambda reply: {**reply, "error": {"code": -32000, "message": reply["error"]}}
        self.mine_on(pool, user="banned").wait_for_log("refused the login")

    def test_a_backup_may_be_of_another_coin(self):
        tari, grin = serve(self, TariPool), serve(self, GrinNode)
        miner = self.mine("--pool", tari.address, "--user", ADDRESS, "--pool", grin.address,
                          "--user", "me", "--proof-size", 8)
        for tari.up, pool in ((True, tari), (False, grin), (True, tari)):
            if not tari.up:
                tari.reset()
            seen = len(pool.shares)
            until(lambda: len(pool.shares) > seen + 2, miner.last_signs)
        shares = self.summary_of(miner)["shares"]
        self.assertEqual((shares["rejected"], shares["invalid"]), (0, 0))

    def test_a_pool_is_passed_over_when_the_login_is_another_coins_address(self):
        (_, grin), tari = self.start_pool("--proof-size", 8), serve(self, TariPool)
        miner = self.mine("--pool", grin, "--pool", tari.address, "--user", ADDRESS,
                          "--proof-size", 8)
        until(lambda: len(tari.shares) > 2, miner.last_signs)
        alone = self.mine("--pool", grin, "--user", ADDRESS, "--proof-size", 8)
        alone.status_with(lambda status: "the login is a Tari address" in str(status["problems"]))

    def test_the_real_size_needs_no_flag_and_the_wrong_family_is_named(self):
        _, worker = self.scripted_card()
        flags = ["mine", "--devices", "cpu", "--status-seconds", 0.1, *worker, "--user", "me",
                 "--pool", serve(self, TariPool).address]
        for choice in ([], ["--algo", "CR29"], ["--coin", "tari"]):
            self.start(*flags, *choice).status_with(
                lambda status: status["algorithm"] == "CR29" and status["state"] == "mining")
        self.start(*flags, "--algo", "C32").wait_for_log("its jobs are Tari's")

    def test_the_command_line_of_tari_universe_runs_unchanged(self):
        port, pool, log = free_port(), serve(self, TariPool), self.folder() / "lolminer.txt"
        self.start("--algo", "CR29", f"--apiport={port}", "--apihost=127.0.0.1", "--pool",
                   pool.address, "--user", f"{ADDRESS}/Tari-universe", "--log", "on", "--logfile",
                   log, environment={
                       "CORELLA_DEVICES": "cpu",
                       "CORELLA_WORKER_PROGRAM": str(self.scripted_card(graphs_a_report=1)[1][1])})
        status_when(port, lambda status: status["graphs_per_second"])
        [algorithm] = json.loads(get(port, "/")[1])["Algorithms"]
        self.assertEqual(algorithm["Algorithm"], "Cuckaroo 29")
        self.assertGreater(algorithm["Total_Performance"], 0)
        self.assertEqual(pool.requests[0]["params"]["login"], f"{ADDRESS}/Tari-universe")
        until(lambda: "Mining on" in log.read_text(), "the log")

    def test_the_test_pool_serves_each_coin(self):
        for coin, name in (("XTM", "Tari"), ("EPIC", "Epic Cash")):
            pool, address = self.start_pool("--coin", coin)
            miner = self.mine("--pool", address, "--user", "me")
            miner.earns()
            self.assertEqual(self.summary_of(miner)["earnings"]["coin"], name)
            self.assertEqual(pool.all("share", result="rejected"), [])
        demo = self.start("mine", "--demo", "--coin", "XTM", "--devices", "cpu", "--proof-size", 8)
        demo.wait_for("share", outcome="accepted")
        self.assertEqual(self.summary_of(demo)["algorithm"], "CR18")
