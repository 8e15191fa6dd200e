"""The dashboard, in a real browser."""

import os
import re

from browser import Browser
from harness import SystemTest, free_port, status_when, until
from scripted_pool import GrinNode

MARKUP = '<img src=x onerror="document.title=1"><script>document.title=2</script><b>no</b>'


class Dashboard(SystemTest):
    def open(self, port):
        browser = Browser(self.program(os.environ.get("CHROMIUM", "chromium")), self.folder())
        self.addCleanup(browser.close)
        browser.visit(f"http://127.0.0.1:{port}/", width=360, height=740)
        return browser

    def shows(self, browser, text):
        until(lambda: text in browser.text(), lambda: f"{text!r} in {browser.text()!r}")

    def test_follows_the_miner_live_on_a_phone_and_asks_nobody_else(self):
        port = free_port()
        card, flags = self.scripted_card(celsius=61, watts=250, graphs_a_report=1)
        miner = self.mine("--demo", "--api-port", port, *flags)
        status_when(port, lambda status: status["graphs_per_second"] > 0)
        browser = self.open(port)
        self.shows(browser, "61 °C")
        self.assertRegex(browser.text(), r"Fan\s+–")
        card.report(celsius=77, watts=250, graphs_a_report=1)
        self.shows(browser, "77 °C")

        def heights_in(chart):
            path = browser.evaluate(f"document.querySelector('#{chart} path')?.getAttribute('d')")
            return set(re.findall(r" ([\d.]+)h0", path or ""))
        until(lambda: len(heights_in("temperature-chart")) > 1, "the temperature to rise")
        self.assertTrue(heights_in("speed-chart") and heights_in("shares-chart"))
        self.assertLessEqual(browser.evaluate("document.documentElement.scrollWidth"), 360)
        origins = "performance.getEntriesByType('resource').map(r => new URL(r.name).origin)"
        self.assertEqual(set(browser.evaluate(origins)), {f"http://127.0.0.1:{port}"})
        self.assertEqual(browser.exceptions, [])
        miner.stop()
        self.shows(browser, "The miner does not answer")

    def test_markup_in_a_pools_error_stays_text(self):
        port, pool = free_port(), GrinNode()
        self.addCleanup(pool.close)
        pool.refusal = {"code": -1, "message": MARKUP}
        self.mine("--pool", pool.address, "--api-port", port)
        status_when(port, lambda status: MARKUP in status["last_pool_error"])
        browser = self.open(port)
        self.shows(browser, MARKUP)
        self.assertEqual(browser.evaluate("document.querySelectorAll('body :is(img, script, b)')"
                                          ".length"), 0)
        self.assertIn("Corella", browser.evaluate("document.title"))
        self.assertLessEqual(browser.evaluate("document.documentElement.scrollWidth"), 360)
