#!/usr/bin/env python3
"""Mines on the test pool while its tip moves, with a pause, a reload and a killed worker.

It is meant for a GPU, so CI does not run it. The flags are those of `corella mine`.

    tests/system/long_run.py SECONDS COIN [FLAG...]
"""

import json
import os
import re
import signal
import statistics
import sys
import time
import unittest

from harness import SystemTest, free_port
from test_control import TOKEN, order


class LongRun(SystemTest):
    def test_the_pool_accepts_every_share(self):
        seconds, coin, flags = float(sys.argv[1]), sys.argv[2], sys.argv[3:]
        pools = [self.start_pool("--coin", coin, "--block-seconds", 30) for _ in range(2)]
        port, file = free_port(), self.config(json.dumps({"pool": pools[0][1]}))
        began = time.monotonic()
        miner = self.start("mine", "--config", file, "--api-port", port, "--api-token", TOKEN,
                           "--user", "long_run", "--status-seconds", 1, "--verbose", *flags)

        def mine_until(part):
            time.sleep(max(0, began + part * seconds - time.monotonic()))

        mine_until(0.25)
        self.assertEqual(order(port, "pause")[0], 200)
        time.sleep(3)
        self.assertEqual(order(port, "resume")[0], 200)
        mine_until(0.5)
        file.write_text(json.dumps({"pool": pools[1][1]}))
        self.assertEqual(order(port, "reload")[0], 200)
        mine_until(0.7)
        victim = miner.workers()[0]["process"]
        self.assertGreater(victim, 0)
        os.kill(victim, signal.SIGKILL)
        mine_until(1)
        summary = self.summary_of(miner)

        worker, shares = summary["workers"][0], summary["shares"]
        credited = summary["credited_graphs_per_second"]
        shown = [status["graphs_per_second"] for status in miner.all("status", state="mining")]
        patterns = (r"on the new tip after ([\d.]+)", r"([\d.]+) ms to find",
                    r"([\d.]+) ms to recover")
        switches, searches, recoveries = (sorted(map(float, re.findall(pattern, miner.log)))
                                          for pattern in patterns)
        stale = "".join(line for line in miner.log_lines if "share stale" in line)
        print(f"{summary['algorithm']}: {summary['seconds']:.0f} s, {worker['graphs']} graphs\n"
              f"shares {shares}\n"
              f"graphs/s: median shown {statistics.median(shown):.2f}, "
              f"mean {summary['mean_graphs_per_second']:.2f}, credited {credited['estimate']:.2f} "
              f"({credited['low']:.2f} to {credited['high']:.2f})\n"
              f"milliseconds to leave an old tip: {switches}\n"
              f"milliseconds to find a cycle: {searches}\n"
              f"milliseconds to recover it: {recoveries}\n{stale}")
        results = [[share["result"] for share in pool.all("share")] for pool, _ in pools]
        self.assertTrue(all(results), "each pool got shares")
        self.assertLessEqual({*results[0], *results[1]}, {"accepted", "block"})
        self.assertEqual(shares["accepted"], shares["solutions"] - shares["stale"])
        self.assertEqual((worker["restarts"], worker["dropped_edges"]), (1, 0))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
