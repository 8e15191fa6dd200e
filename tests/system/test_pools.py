"""Whatever a pool does, the miner goes on earning or says what is wrong."""

import hashlib
import json
import random
import ssl

from harness import SystemTest, run, until
from scripted_pool import (Btcpool, GrinNode, GrinPool, MwcNode, TwoMiners, make_certificate,
                           pre_pow, serve)


def verifies(share):
    return run("verify", "--edge-bits", share["edge_bits"], "--pre-pow", share["pre_pow"],
               "--nonce", share["nonce"], "--proof", json.dumps(share["pow"])).returncode == 0


def job_line(**changes):
    job = {"difficulty": 1, "height": 9, "job_id": 0, "pre_pow": pre_pow(9), **changes}
    return json.dumps({"id": 1, "method": "job", "params": job}).encode() + b"\n"


class Dialects(SystemTest):
    def test_each_accepts_valid_shares_across_templates_and_tips(self):
        for kind in (GrinNode, MwcNode, Btcpool, GrinPool, TwoMiners):
            with self.subTest(kind.__name__):
                pool = serve(self, kind)
                miner = self.mine("--pool", pool.address, "--user", "me@example.org/rig 1")
                for change in (pool.new_template, pool.repeat_job, pool.new_tip):
                    miner.earns()
                    change()
                miner.earns(height=2)
                shares = self.summary_of(miner)["shares"]
                self.assertEqual(shares["accepted"] + shares["stale"], shares["solutions"])
                self.assertEqual(pool.requests[0]["params"]["login"], "me@example.org/rig 1")
                self.assertTrue(all(verifies(share) for share in pool.shares if share["pre_pow"]))
                distinct = {(share["nonce"], *share["pow"]) for share in pool.shares}
                self.assertEqual(len(distinct), len(pool.shares))

    def test_those_out_of_scope_are_recognised(self):
        for greeting, advice in (
                (job_line(difficulty=[["cuckoo", 3]], algorithm="cuckoo"), "Epic Cash"),
                (job_line(pre_pow=pre_pow(9) + "abcd" * 3, cleanjob=True), "too few nonces"),
                (job_line(pre_pow="00"), "pre_pow of 1 bytes"),
                (b"HTTP/1.1 400 Bad Request\r\n\r\n", "speaks HTTP")):
            pool = serve(self)
            pool.greeting = greeting
            miner = self.mine("--pool", pool.address)
            miner.wait_for_log(advice)
            self.assertEqual(self.summary_of(miner)["shares"]["solutions"], 0)

    def test_a_nonce_prefix_is_kept_however_it_is_given(self):
        for change in ({"xn": "ABCD"}, {"pre_pow": pre_pow(1, 1, 1) + "abcd"}):
            pool = serve(self)
            pool.jobs[-1].update(change)
            self.mine("--pool", pool.address).earns()
            share = {**pool.shares[0], "pre_pow": pre_pow(1, 1, 1)}
            self.assertTrue(share["nonce"] >> 48 == 0xabcd and verifies(share))

    def test_a_missing_login_gets_advice(self):
        self.mine("--pool", serve(self, Btcpool).address).wait_for_log("Give --user")

    def test_keepalives_are_sent(self):
        pool = serve(self, MwcNode)
        self.mine("--pool", pool.address)
        until(lambda: any(each["method"] == "keepalive" for each in pool.requests), "a keepalive")

    def test_ipv6(self):
        try:
            pool = serve(self, host="::1")
        except OSError:
            self.skipTest("this machine has no IPv6 loopback")
        self.mine("--pool", pool.address).earns()


class PoolFaults(SystemTest):
    def setUp(self):
        self.pool = serve(self)

    def test_lines_split_at_every_byte(self):
        self.pool.bytewise = True
        self.mine("--pool", self.pool.address, timeout=10).earns()

    def test_garbage_is_ignored_and_an_endless_line_costs_a_reconnect(self):
        miner = self.mine("--pool", self.pool.address, timeout=10)
        miner.earns()
        self.pool.broadcast(random.Random(5).randbytes(20_000) + b"\n" + b"[" * 30_000 + b"\n"
                            + b'{"id":"1","method":"submit"}\n' + job_line(height=0))
        miner.earns(height=1)
        self.assertEqual(self.pool.connections, 1)
        self.pool.broadcast(b"x" * 100_000)
        miner.wait_for_log("a line of over 64.0 KiB")
        miner.earns()

    def test_a_job_that_cannot_be_read_ends_the_connection_and_its_old_job(self):
        miner = self.mine("--pool", self.pool.address, timeout=10)
        for connections, job in ((2, b'{"method":"job","params":7}\n'), (3, job_line(height=-1))):
            miner.earns()
            self.pool.broadcast(job)
            until(lambda: self.pool.connections >= connections, "a reconnect")
        miner.wait_for_log("lacks a readable height")
        miner.earns()

    def test_resets_leave_the_worker_alone_and_reuse_no_nonce(self):
        miner = self.mine("--pool", self.pool.address, "--start-nonce", 2**64 - 20)
        miner.earns()
        worker = miner.workers()[0]["process"]
        for connections in (2, 3, 4):
            self.pool.broadcast(b'{"id":"Stratum","meth')
            self.pool.reset()
            until(lambda: self.pool.connections >= connections, "a reconnect")
            miner.earns()
        self.assertEqual(miner.workers()[0]["process"], worker)
        self.assertEqual(self.summary_of(miner)["shares"]["invalid"], 0)
        self.assertEqual(len({tuple(share["pow"]) for share in self.pool.shares}),
                         len(self.pool.shares))

    def test_silence_leaves_shares_unanswered_and_ends_the_connection(self):
        miner = self.mine("--pool", self.pool.address, timeout=1)
        until(lambda: any(each["method"] == "keepalive" for each in self.pool.requests), "one")
        miner.earns()
        self.pool.silent = True
        miner.wait_for_log("has been silent")
        miner.wait_for_log("gave no job")
        self.pool.silent = False
        miner.earns()
        self.summary_of(miner)
        lost = miner.all("share", outcome="unanswered")[0]
        self.assertIn(",".join(map(str, lost["proof"])), miner.log)  # it might have been a block

    def test_a_syncing_node_is_waited_for(self):
        self.pool.syncing = True
        miner = self.mine("--pool", self.pool.address)
        miner.wait_for_log("the node is syncing")
        self.pool.syncing = False
        miner.earns()

    def test_a_reorganisation_that_reuses_a_job_id_moves_the_work(self):
        miner = self.mine("--pool", self.pool.address)
        miner.earns()
        self.pool.new_tip(reorganise=True)
        until(lambda: miner.log.count("Job at height 1") == 2, "the new tip")
        miner.earns()
        self.assertEqual(self.pool.shares[0]["job_id"], self.pool.shares[-1]["job_id"])
        self.assertNotEqual(self.pool.shares[0]["pre_pow"], self.pool.shares[-1]["pre_pow"])
        self.assertTrue(verifies(self.pool.shares[-1]))

    def test_its_text_stays_text_and_the_password_stays_secret(self):
        self.pool.refusal = {"code": -32502, "message": "\x1b[2J\nFORGED {} \u009b s3cret-pass"}
        miner = self.mine("--pool", self.pool.address, "--user", "me", "--pass", "s3cret-pass",
                          "--verbose")
        miner.wait_for("share", outcome="rejected")
        self.summary_of(miner)
        self.assertIn(r"\x1b[2J\x0aFORGED {}", miner.log)
        self.assertTrue(all(line[:-1].isprintable() and line[0] == "2" for line in miner.log_lines))
        self.assertNotIn("s3cret", miner.log + json.dumps(miner.events))

    def test_failover_goes_in_order_and_comes_back(self):
        second, third = serve(self), serve(self)
        self.pool.silent = True
        miner = self.mine("--pool", self.pool.address, "--pool", second.address,
                          "--pool", third.address, timeout=4)
        until(lambda: second.shares, "the first backup")
        self.assertEqual(third.connections, 0)
        second.up = False
        second.reset()
        until(lambda: third.shares, "the second backup")
        self.pool.silent = False
        until(lambda: self.pool.shares and not third.clients, "the primary")
        self.assertEqual(self.summary_of(miner)["workers"][0]["restarts"], 0)


class Tls(SystemTest):
    def setUp(self):
        self.certificate, context = make_certificate(self.folder())
        self.pool = serve(self, tls=context)
        self.trusting = {"SSL_CERT_FILE": str(self.certificate)}
        self.fingerprint = hashlib.sha256(
            ssl.PEM_cert_to_DER_cert(self.certificate.read_text())).hexdigest()

    def test_a_trusted_certificate_with_the_right_name(self):
        self.mine("--pool", f"stratum+ssl://localhost:{self.pool.port}",
                  environment=self.trusting).earns()

    def test_a_pinned_certificate(self):
        self.mine("--pool", self.pool.address, "--tls", "--tls-fingerprint",
                  bytes.fromhex(self.fingerprint).hex(":").upper()).earns()

    def test_a_bad_certificate_never_sees_the_login(self):
        for arguments, environment, advice in (
                ((), {}, f"--tls-fingerprint {self.fingerprint}"),
                ((), self.trusting, "IP address mismatch"),
                (("--tls-fingerprint", "00" * 32), self.trusting, "not the pinned one")):
            miner = self.mine("--pool", self.pool.address, "--tls", "on", "--user", "me",
                              *arguments, environment=environment)
            miner.wait_for_log(advice)
            miner.stop()
        self.assertEqual(self.pool.requests, [])

    def test_a_mismatch_either_way_gets_advice(self):
        self.mine("--pool", self.pool.address).wait_for_log("use stratum+ssl://")
        self.mine("--pool", "stratum+ssl://" + serve(self).address).wait_for_log(
            "use stratum+tcp://")
