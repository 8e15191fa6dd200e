"""A rig that earns nothing says so, and moves to where it can earn."""

import os
import resource
import signal
import time

from harness import CORELLA, SystemTest, until, values
from scripted_pool import EpicNode, GrinNode, MwcNode, OneJobId, OpenGrinPool, PollOnlyNode, serve

REJECTION = {"code": -32502, "message": "no"}
TOO_LATE = {"code": -32503, "message": "late"}

# A real worker, whose lines to the master are passed on by what follows this. It hears of no new
# tip, so that it finishes its graphs however slow the machine is.
RELAYED_WORKER = """
import re, subprocess, threading, time
server = socket.create_server(("127.0.0.1", 0))
subprocess.Popen([{corella!r}, "worker", "--device", "cpu", "--master",
                  "127.0.0.1:%d" % server.getsockname()[1]])
real = server.accept()[0]
said = real.makefile("r")
said.readline()
real.sendall(welcome.encode())
orders = (line.replace('"new_tip":true', '"new_tip":false').encode() for line in link)
threading.Thread(target=lambda: [*map(real.sendall, orders)], daemon=True).start()
start = time.monotonic()
for line in said:
"""
# Each of its solutions reaches the master late.
SLOW_WORKER = RELAYED_WORKER + """
    threading.Timer(0.3 * ('"solution"' in line), connection.sendall, [line.encode()]).start()
"""
# It reports a graph every four seconds.
SEEMINGLY_SLOW_WORKER = RELAYED_WORKER + """
    graphs = '"graphs":%d' % ((time.monotonic() - start) / 4 + 0.5)
    connection.sendall(re.sub('"graphs":[0-9]+', graphs, line).encode())
"""


def has_problem(words):
    return lambda status: any(words in problem for problem in status["problems"])


def is_healthy(status):
    return not status["problems"]


class PayingPools(SystemTest):
    def setUp(self):
        self.primary, self.backup = serve(self), serve(self)
        self.pools = ["--pool", self.primary.address, "--pool", self.backup.address]

    def leaves_and_returns(self, fault, value, words):
        miner = self.mine(*self.pools, timeout=0.5)
        miner.earns()
        setattr(self.primary, fault, value)
        until(lambda: self.backup.shares, "the backup")
        status = miner.status_with(lambda each: each["pools"][0]["state"] == "not_paying")
        self.assertIn(words, status["pools"][0]["complaint"])
        miner.wait_for_log(f"too many shares; the last were most often {words}")
        # New jobs do not lure it back, and time does.
        seen = len(self.primary.shares)
        for _ in range(3):
            self.primary.new_tip()
            for status in miner.wait_for("status", 5):
                self.assertIn(self.backup.address, status["pool"])
        self.assertEqual(len(self.primary.shares), seen)
        setattr(self.primary, fault, None)
        until(lambda: len(self.primary.shares) > seen and not self.backup.clients, "the primary")
        miner.status_with(is_healthy)
        self.summary_of(miner)

    def test_one_that_answers_slower_than_max_latency(self):
        self.primary.delay = 0.5
        miner = self.mine(*self.pools, "--max-latency", 400, "--intensity", 5)
        miner.wait_for_log("its replies take longer than --max-latency")
        seen = len(self.backup.shares)  # it may have had some before the primary first answered
        until(lambda: len(self.backup.shares) > seen, "the backup")

    def test_one_that_keeps_hanging_up(self):
        miner = self.mine(*self.pools, timeout=10)
        until(lambda: self.backup.shares or (miner.earns() and self.primary.reset()), "the backup")
        status = miner.status_with(lambda each: each["pools"][0]["state"] == "not_paying")
        self.assertEqual(status["pools"][0]["complaint"], "it keeps hanging up")
        self.backup.up = False
        self.backup.reset()
        miner.status_with(has_problem("it keeps hanging up"))

    def test_one_that_rejects_every_share(self):
        self.leaves_and_returns("refusal", REJECTION, "rejected")

    def test_the_shares_cut_off_by_leaving_a_pool_do_not_hide_why_it_was_left(self):
        miner = self.mine(*self.pools, timeout=3)
        miner.earns()
        self.primary.ignores_shares = True
        seen = len(self.primary.shares)
        until(lambda: len(self.primary.shares) > seen + 3, "three shares without a reply")
        self.primary.refusal, self.primary.ignores_shares = REJECTION, False
        status = miner.status_with(lambda each: each["pools"][0]["state"] == "not_paying")
        self.assertGreaterEqual(status["shares"]["unanswered"], 3)
        self.assertRegex(status["pools"][0]["complaint"], "rejected.*Check --algo")

    def test_one_that_calls_every_share_stale(self):
        self.leaves_and_returns("refusal", TOO_LATE, "stale")

    def test_one_that_answers_all_but_shares(self):
        self.leaves_and_returns("ignores_shares", True, "unanswered")

    def test_one_whose_jobs_end_before_their_shares_are_found(self):
        worker = self.fake_worker(SLOW_WORKER.format(corella=CORELLA))
        miner = self.mine(*self.pools, "--worker-program", worker, timeout=1)
        until(lambda: self.primary.new_tip() or self.backup.shares, "the backup")
        miner.wait_for_log("too many shares; the last were most often stale")

    def test_without_a_backup_it_mines_on_with_a_problem(self):
        self.backup.up = False
        miner = self.mine(*self.pools, timeout=1)
        miner.earns()
        self.primary.refusal = REJECTION
        miner.status_with(has_problem("too many shares"))
        miner.wait_for("share", 20, outcome="rejected")
        self.primary.refusal = None
        miner.status_with(is_healthy)

    def test_solutions_that_are_late_and_too_easy_count_against_no_one(self):
        self.primary.difficulty = 10**6
        worker = self.fake_worker(SLOW_WORKER.format(corella=CORELLA))
        miner = self.mine(*self.pools, "--worker-program", worker, timeout=0.5)
        for count in range(20, 101, 20):
            until(lambda: self.primary.new_tip() or len(miner.all("share")) > count, "solutions")
        self.assertEqual((miner.all("share", outcome="stale"), self.backup.connections), ([], 0))


class PoolSurprises(SystemTest):
    def test_a_raised_difficulty_is_no_problem_until_shares_get_rare(self):
        pool = serve(self)
        miner = self.mine("--pool", pool.address)
        miner.earns()
        start = miner.events.index(miner.status_with(is_healthy))
        pool.difficulty = 1024
        pool.new_tip()
        miner.wait_for("share", 50, outcome="below_target")
        self.assertEqual([each for each in miner.events[start:] if each.get("problems")], [])
        pool.difficulty = 10**9
        pool.new_tip()
        miner.status_with(has_problem("too high for this rig"))
        miner.wait_for_log("A share is expected only every")

    def test_a_difficulty_that_includes_the_weight_is_found_out_with_one_solution(self):
        for refusal in (None, REJECTION):
            pool = serve(self)
            pool.difficulty, pool.refusal = 30, refusal  # which every C15 cycle has, scaled
            pool.new_tip()
            worker = self.fake_worker(SEEMINGLY_SLOW_WORKER.format(corella=CORELLA))
            miner = self.mine("--pool", pool.address, "--worker-program", worker)
            if refusal:
                miner.status_with(has_problem("too high for this rig"))
                miner.wait_for("share", 60, outcome="below_target")
                self.assertEqual(len([each for each in miner.all("share", outcome="rejected")
                                      if each["difficulty"] < 30]), 1)
            else:
                miner.wait_for_log("includes the graph's weight")
                miner.wait_for("share")
                self.assertEqual({each["outcome"] for each in miner.wait_for("share", 9)},
                                 {"accepted"})

    def test_shares_for_a_job_whose_id_is_used_again_go_in_if_the_pool_takes_them(self):
        pool = serve(self, OneJobId)
        worker = self.fake_worker(SLOW_WORKER.format(corella=CORELLA))
        miner = self.mine("--pool", pool.address, "--worker-program", worker)
        miner.earns()
        seen = len(pool.shares)
        until(lambda: pool.new_template() or len(pool.shares) > seen + 30, "30 late shares")

    def test_a_pool_that_only_answers_is_asked_for_its_new_tip(self):
        pool = serve(self, PollOnlyNode)
        miner = self.mine("--pool", pool.address, "--intensity", 20, timeout=15)
        miner.earns()
        pool.new_tip()
        miner.earns(height=2)
        self.assertLessEqual(self.summary_of(miner)["shares"]["stale"], 2)

    def test_mute_pools_do_not_hold_up_a_good_one(self):
        pools = [serve(self) for _ in range(5)]
        for pool in pools[:4]:
            pool.silent = True
        miner = self.mine(*(f"--pool={pool.address}" for pool in pools), timeout=6)
        miner.wait_for_log("a backup")
        self.assertNotIn("gave no job", miner.log)
        miner.wait_for_log("wallet listener")

    def test_a_refusal_of_several_lines_is_shown_and_not_hammered(self):
        pool = serve(self, OpenGrinPool)
        miner = self.mine("--pool", pool.address, "--user", "me", timeout=120)
        miner.wait_for_log('"login incorrect" (-32500). Check --user and --pass')
        self.assertIn("Trying again in 60", miner.log)
        miner.wait_for("status", 5)
        self.assertEqual((pool.connections, pool.shares), (1, []))

    def test_a_reset_with_the_same_job_costs_no_graph_and_no_share(self):
        pool = serve(self)
        miner = self.mine("--pool", pool.address, timeout=30)
        miner.earns()
        pool.up = False
        pool.reset()
        miner.status_with(lambda status: status["shares"]["pending"] >= 3)
        pool.up = True
        miner.earns()
        summary = self.summary_of(miner)
        self.assertEqual(summary["shares"]["stale"], 0)
        self.assertEqual(summary["workers"][0]["abandoned_graphs"], 0)

    def test_a_shortage_of_descriptors_is_named(self):
        if "UBSAN_OPTIONS" in os.environ:
            self.skipTest("UBSan needs a descriptor to check a virtual call")
        pool = serve(self)
        miner = self.mine("--pool", pool.address, "--pool", f"localhost:{pool.port}")
        miner.earns()
        resource.prlimit(miner.popen.pid, resource.RLIMIT_NOFILE, (3, 3))
        pool.reset()
        miner.wait_for_log(f"localhost:{pool.port}: ")
        self.assertIn("ulimit -n", miner.log)
        self.assertNotIn("Check the", miner.log)


class Chains(SystemTest):
    def start_on(self, pool, *flags):
        _, worker = self.scripted_card()
        return self.start("mine", "--devices", "cpu", "--status-seconds", 0.1,
                          "--pool", pool.address, *worker, *flags)

    def test_the_size_follows_the_chain(self):
        pool = serve(self, MwcNode)
        miner = self.start_on(pool)
        self.assertEqual(miner.status_with(is_healthy)["edge_bits"], 31)
        pool.version = GrinNode.version
        pool.new_tip()
        status = miner.status_with(lambda each: each["edge_bits"] == 32 and is_healthy(each))
        self.assertEqual(status["workers"][0]["restarts"], 0)

    def test_a_size_of_no_weight_is_a_problem(self):
        for kind, wrong, right in ((GrinNode, "C31", "C32"), (MwcNode, "C32", "C31"),
                                   (EpicNode, "C32", "C31")):
            miner = self.start_on(serve(self, kind), "--algo", wrong)
            miner.status_with(has_problem(f"Use --algo {right}"))
            miner.wait_for_log(f"Use --algo {right}")

    def test_a_wrong_size_is_named_while_epic_cash_wants_another_algorithm(self):
        pool = serve(self, EpicNode)
        pool.algorithm = "ProgPow"
        pool.new_tip()
        self.start_on(pool, "--algo", "C32").status_with(has_problem("Use --algo C31"))

    def test_a_header_of_no_known_chain_is_a_problem_without_a_size(self):
        pool = serve(self)
        pool.version = 9
        pool.new_tip()
        self.start_on(pool).status_with(has_problem("Give --algo"))
        self.start_on(pool, "--algo", "C32").status_with(is_healthy)

    def test_the_test_pool_suits_either_size(self):
        _, worker = self.scripted_card()
        _, address = self.start_pool("--algo", "C31")
        for pool in (["--demo"], ["--pool", address]):
            self.start("mine", *pool, "--algo", "C31", "--devices", "cpu", "--status-seconds", 0.1,
                       *worker).status_with(is_healthy)

    def test_epic_cash_is_mined_while_it_wants_cuckatoo(self):
        pool = serve(self, EpicNode)
        miner = self.mine("--pool", pool.address)
        miner.wait_for("share", outcome="accepted", block=True)
        miner.wait_for("share", outcome="below_target")
        miner.status_with(is_healthy)  # a worker is also idle until its first report
        pool.algorithm = "RandomX"
        pool.new_tip()
        status = miner.status_with(lambda each: each["workers"][0]["state"] == "idle")
        self.assertEqual((status["pools"][0]["state"], status["problems"]), ("resting", []))
        miner.wait_for_log('its chain wants "randomx"')
        pool.algorithm = "Cuckoo"
        pool.new_tip()
        miner.earns(height=3)
        self.assertEqual(self.summary_of(miner)["shares"]["rejected"], 0)
        blocks = {each["nonce"] for each in miner.all("share", block=True)}
        for share in pool.shares[:20]:
            self.assertNotIn("edge_bits", share)
            if pool.difficulty_of(share) >= 4 * pool.least_difficulty:
                self.assertIn(share["nonce"], blocks)
        share = pool.shares[0]
        [verdict] = values("verify", "--edge-bits", 15, "--proof", share["pow"]["Cuckoo"][1],
                           "--header", f"{share['pre_pow']}{share['nonce']:016x}")
        self.assertEqual(verdict["difficulty"], pool.difficulty_of(share))
        self.assertEqual(self.start_on(pool).status_with(is_healthy)["edge_bits"], 31)


class Machine(SystemTest):
    def test_a_missing_card_is_a_problem_and_the_others_mine(self):
        miner = self.mine("--demo", devices="cpu,77")
        miner.earns()
        miner.status_with(has_problem("there is no device 77"))
        self.assertEqual(self.mine("--demo", devices="77,78").finish(), 1)

    def test_no_one_is_blamed_for_a_suspension(self):
        miner = self.mine("--pool", serve(self).address)
        miner.earns()
        processes = miner.workers()[0]["process"], miner.popen.pid
        for process in processes:
            os.kill(process, signal.SIGSTOP)
        time.sleep(33)
        for process in processes:
            os.kill(process, signal.SIGCONT)
        miner.wait_for("status", 25)
        miner.earns()
        self.assertEqual(self.summary_of(miner)["workers"][0]["restarts"], 0)
        self.assertNotIn("Trying again", miner.log)

    def test_the_log_goes_on_after_its_file_is_moved_or_cannot_be_written(self):
        log = self.folder() / "corella.log"
        miner = self.mine("--demo", "--log-file", log)
        miner.earns()
        log.rename(log.with_name("rotated"))
        until(lambda: log.exists() and "share accepted" in log.read_text(), "a new file")
        blocked = log.with_name("link")
        blocked.symlink_to(log.parent)
        blocked.replace(log)
        miner.wait_for_log("The log file resumes")
        log.unlink()
        until(lambda: log.exists() and "share accepted" in log.read_text(), "a new file")
        self.assertEqual(miner.log.count("The log file resumes"), 1)

    def test_the_log_rotates_at_the_limit_on_a_files_size(self):
        log = self.folder() / "corella.log"
        miner = self.mine("--demo", "--log-file", log,
                          program=["prlimit", "--fsize=4096", CORELLA])
        until(log.with_name("corella.3.log").exists, "the rotations")
        miner.earns()
