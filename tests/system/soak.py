#!/usr/bin/env python3
"""Mines with 8 CPU workers while a fault, a pause or a reload comes every few seconds.

Its pools are of Grin and of Tari. CI does not run it.

    tests/system/soak.py [SECONDS]
"""

import collections
import contextlib
import json
import os
import random
import signal
import sys
import time
import unittest
from pathlib import Path

from harness import SystemTest, free_port, run
from scripted_pool import GrinNode, GrinPool, TariPool
from test_control import TOKEN, order

SECONDS = float(sys.argv[1]) if len(sys.argv) > 1 else 600


def footprint(process_id):
    """Resident KiB and open descriptors."""
    resident_pages = int(Path(f"/proc/{process_id}/statm").read_text().split()[1])
    return resident_pages * 4, len(os.listdir(f"/proc/{process_id}/fd"))


def is_valid(share, header):
    graph = (("--algo", "CR15", "--mining-hash", header, "--nonce", "0x" + share["nonce"])
             if "blob" in share else
             ("--edge-bits", 15, "--pre-pow", header, "--nonce", share["nonce"]))
    return run("verify", *graph, "--proof", share["pow"]).returncode == 0


def header_of(job_or_share):
    return job_or_share.get("pre_pow") or job_or_share.get("blob")


class Soak(SystemTest):
    def test_it_keeps_earning_and_leaks_nothing(self):
        chance = random.Random(7)
        pools = [GrinNode(), GrinPool(), TariPool()]
        port, file = free_port(), self.config("")

        def prefer(pool):
            ranked = sorted(pools, key=lambda each: each is not pool)
            file.write_text(json.dumps({"pool": [each.address for each in ranked], "user": "soak"}))

        prefer(pools[0])
        miner = self.start("mine", "--devices", ",".join(["cpu"] * 8), "--edge-bits", 15,
                           "--config", file, "--api-port", port, "--api-token", TOKEN,
                           "--intensity", 10, "--timeout", 2, "--status-seconds", 0.5)
        miner.earns(worker=7)

        def strike(fault):
            running = [worker["process"] for worker in miner.workers() if worker["process"]]
            with contextlib.suppress(ProcessLookupError, IndexError):
                os.kill(chance.choice(running), fault)

        def outage(pool):
            pool.up = False
            pool.reset()

        def change_difficulty(pool):
            pool.difficulty = chance.choice([1, 2] if pool is pools[2] else [1, 1.0, "2", 4])
            pool.new_template()

        def pause(pool):
            self.assertEqual(order(port, "pause")[0], 200)
            pool.new_tip()
            time.sleep(chance.uniform(0, 2))
            self.assertEqual(order(port, "resume")[0], 200)

        def reload(pool):
            prefer(pool)
            self.assertEqual(order(port, "reload")[0], 200)

        def bad_reload(_):
            file.write_text('{"pool": ')
            self.assertEqual(order(port, "reload")[0], 422)

        def reuse_job_id(pool):
            with pool.lock:
                first, headers = len(pool.shares), list(map(header_of, pool.jobs))
                pool.new_tip(reorganise=True)
            time.sleep(0.5)
            # These may have crossed the new job on the way, and be for the old one of that id.
            for share in pool.shares[first:]:
                share["older_headers"] = headers

        faults = {
            "pause": pause,
            "reload": reload,
            "bad reload": bad_reload,
            "kill": lambda pool: strike(signal.SIGKILL),
            "freeze": lambda pool: strike(signal.SIGSTOP),
            "reset": GrinNode.reset,
            "outage": outage,
            "silence": lambda pool: setattr(pool, "silent", True),
            "rejections": lambda pool: setattr(pool, "refusal", {"code": -32502, "message": "no"}),
            "stale shares": lambda pool: setattr(pool, "refusal", {"code": -32503}),
            "ignored shares": lambda pool: setattr(pool, "ignores_shares", True),
            "difficulty": change_difficulty,
            "unreadable job": lambda pool: pool.broadcast(b'{"method":"job","params":{}}\n'),
            "refused login": lambda pool: pool.broadcast(
                b'{\n "method":"login",\n "error":{"code":-32500}\n}'),
            "reused job id": reuse_job_id,
            "garbage": lambda pool: pool.broadcast(chance.randbytes(5000) + b"\n"),
            "endless line": lambda pool: pool.broadcast(b"x" * 70_000),
            "new tip": GrinNode.new_tip,
            "new template": GrinNode.new_template,
            "repeated job": GrinNode.repeat_job,
        }
        struck, footprints = collections.Counter(), []
        end = time.monotonic() + SECONDS
        while time.monotonic() < end:
            name, pool = chance.choice(list(faults)), chance.choice([pools[0], *pools])
            faults[name](pool)
            struck[name] += 1
            time.sleep(chance.uniform(1, 5))
            pool.up, pool.silent, pool.refusal, pool.ignores_shares = True, False, None, False
            footprints.append(footprint(miner.popen.pid))
        for pool in pools:
            pool.new_template()
        miner.earns()
        summary = self.summary_of(miner)

        shares = [share for pool in pools for share in pool.shares]
        self.assertTrue(all(pool.shares for pool in pools))
        quarter = len(footprints) // 4
        early, late = (tuple(map(max, zip(*part)))
                       for part in (footprints[:quarter], footprints[-quarter:]))
        duplicates = len(shares) - len({(share["nonce"], *share["pow"]) for share in shares})
        print(f"faults {sum(struck.values())} {dict(struck)}\nshares {summary['shares']}\n"
              f"the pools got {[len(pool.shares) for pool in pools]}; duplicates {duplicates}\n"
              f"restarts {[worker['restarts'] for worker in summary['workers']]}\n"
              f"the master's KiB and descriptors: first quarter {early}, last quarter {late}")
        self.assertEqual((summary["shares"]["invalid"], duplicates), (0, 0))
        crossed = [share for share in shares
                   if header_of(share) and not is_valid(share, header_of(share))]
        print(f"{len(crossed)} crossed a job that took over their id")
        for share in crossed:
            self.assertTrue(any(is_valid(share, header)
                                for header in share.get("older_headers", [])), share)
        self.assertNotIn("set_aside", [worker["state"] for worker in summary["workers"]])
        self.assertLess(late[0], early[0] + 512)
        self.assertLessEqual(late[1], early[1] + 2)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
