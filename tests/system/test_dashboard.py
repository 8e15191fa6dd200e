"""The dashboard, in a real browser."""

import json
import os
import re
import signal

from browser import Browser
from harness import SystemTest, free_port, is_in_state, status_when, until
from scripted_pool import serve

MARKUP = '<img src=x onerror="document.title=1"><script>document.title=2</script><b>no</b>'


class OnAPhone:
    def open(self, port):
        browser = Browser(self.program(os.environ.get("CHROMIUM", "chromium")), self.folder())
        self.addCleanup(browser.close)
        browser.visit(f"http://127.0.0.1:{port}/", width=360, height=740)
        return browser

    def shows(self, browser, text):
        until(lambda: text in browser.text(), lambda: f"{text!r} in {browser.text()!r}")

    def count(self, browser, selector):
        return browser.evaluate(f"document.querySelectorAll({json.dumps(selector)}).length")


class Dashboard(OnAPhone, SystemTest):
    def test_follows_the_miner_live_on_a_phone_and_asks_nobody_else(self):
        port = free_port()
        card, flags = self.scripted_card(celsius=61, watts=250, graphs_a_report=1)
        miner = self.mine("--demo", "--api-port", port, *flags)
        status_when(port, lambda status: status["graphs_per_second"] > 0)
        browser = self.open(port)
        self.shows(browser, "61 °C")
        self.assertNotIn("Fan", browser.text())

        def heights_in(chart):
            path = browser.evaluate(f"document.querySelector('#{chart} path')?.getAttribute('d')")
            return set(re.findall(r" ([\d.]+)h0", path or ""))
        until(lambda: heights_in("temperature-chart"), "the first temperature to be drawn")
        card.report(celsius=77, watts=250, graphs_a_report=1)
        self.shows(browser, "77 °C")
        until(lambda: len(heights_in("temperature-chart")) > 1, "the temperature to rise")
        self.assertTrue(heights_in("speed-chart"))
        self.assertRegex(browser.text(), r"Test pool: stratum.*\s+In use")
        self.assertLessEqual(browser.evaluate("document.documentElement.scrollWidth"), 360)
        origins = "performance.getEntriesByType('resource').map(r => new URL(r.name).origin)"
        self.assertEqual(set(browser.evaluate(origins)), {f"http://127.0.0.1:{port}"})
        self.assertEqual(browser.exceptions, [])
        miner.stop()
        self.shows(browser, "The miner does not answer")

    def test_markup_in_a_pools_error_stays_text(self):
        port, pool = free_port(), serve(self)
        pool.refusal = {"code": -1, "message": MARKUP}
        self.mine("--pool", pool.address, "--api-port", port, "--rig-name", "<b>rig</b>")
        status_when(port, lambda status: MARKUP in status["last_pool_error"])
        browser = self.open(port)
        self.shows(browser, MARKUP)
        self.assertEqual(self.count(browser, "body :is(img, script, b)"), 0)
        self.assertIn("Corella", browser.evaluate("document.title"))
        self.assertLessEqual(browser.evaluate("document.documentElement.scrollWidth"), 360)

    def test_the_start_is_calm_and_in_words(self):
        port = free_port()
        self.mine("--demo", "--api-port", port, "--worker-program", self.fake_worker("pass"),
                  timeout=60)
        status_when(port, is_in_state("starting"))
        browser = self.open(port)
        self.shows(browser, "The cards are being prepared")
        self.shows(browser, "too few graphs to tell yet")
        self.assertEqual(self.count(browser, ".badge.bad, li.bad, p.bad, #temperature-chart"), 0)
        self.assertNotIn("_", browser.text())

    def test_a_pool_that_has_sent_no_job_is_named_as_the_cause(self):
        port, pool = free_port(), serve(self)
        pool.silent = True
        self.mine("--pool", pool.address, "--api-port", port, timeout=60)
        status_when(port, is_in_state("starting"))
        self.shows(self.open(port), "No pool has sent a job yet")

    def test_one_button_pauses_and_resumes_by_mouse_or_keys_and_once_for_a_double_click(self):
        port = free_port()
        miner = self.mine("--demo", "--api-port", port, "--api-token", "sesame")
        miner.earns()
        browser = self.open(port)
        self.shows(browser, "A share every")
        browser.click("#order")
        self.shows(browser, "Type the API token first")
        browser.call("Input.insertText", text="sesam")
        browser.press_enter()
        self.shows(browser, "That token is wrong.")
        browser.call("Input.insertText", text="e")
        self.assertEqual(browser.evaluate("refusal.textContent"), "")
        browser.click("#order")
        until(lambda: browser.evaluate("order.textContent") == "Resume", "the pause")
        browser.click("#order", count=2)
        until(lambda: browser.evaluate("order.ariaDisabled") == "false", "the button")
        self.assertNotIn("Resumed.", miner.log)
        self.assertEqual(browser.evaluate("document.activeElement.id"), "order")
        self.shows(self.open(port), "Resume")  # with no token typed
        browser.press_enter()
        status_when(port, is_in_state("mining"))
        self.assertEqual(browser.exceptions, [])

    def test_a_miner_that_hangs_with_its_socket_open_is_not_shown_as_mining(self):
        port = free_port()
        miner = self.mine("--demo", "--api-port", port)
        miner.earns()
        browser = self.open(port)
        self.shows(browser, "A share every")
        miner.popen.send_signal(signal.SIGSTOP)
        self.shows(browser, "The miner does not answer. It last did")
        self.assertEqual(self.count(browser, "#state.good"), 0)
        self.assertRegex(browser.text(), r"It last did [12]?\d s ago")  # before a request gives up
        miner.popen.send_signal(signal.SIGCONT)
        until(lambda: self.count(browser, "#state.good"), "the recovery")

    def test_rejected_shares_turn_the_rig_and_its_pool_amber(self):
        port, pool = free_port(), serve(self)
        pool.refusal = {"code": -32502, "message": "no"}
        self.mine("--pool", pool.address, "--api-port", port, timeout=600).wait_for("share", 2)
        browser = self.open(port)
        self.shows(browser, "it has rejected the last")
        self.assertEqual(self.count(browser, "#state.warn, #pools .badge.warn"), 2)
        self.assertIn(pool.address, browser.evaluate("summary.textContent"))

    def test_the_legend_has_the_dashes_of_its_lines(self):
        port = free_port()
        self.mine("--demo", "--api-port", port, *self.scripted_card(graphs_a_report=1)[1],
                  devices=",".join(["cpu"] * 8), timeout=60)
        status_when(port, is_in_state("mining"))
        browser = self.open(port)
        until(lambda: self.count(browser, "#speed-chart path.dashed") == 2, "the chart")
        self.assertEqual(browser.evaluate(
            "[...document.querySelectorAll('#speed-chart .swatch')].filter((swatch) => "
            "getComputedStyle(swatch).backgroundImage !== 'none').length"), 2)


class DashboardOfARig(OnAPhone, SystemTest):
    def setUp(self):
        self.port, self.pools = free_port(), [serve(self), serve(self)]
        self.miner = self.mine("--pool", self.pools[0].address, "--pool", self.pools[1].address,
                               "--api-port", self.port, "--intensity", 20, devices="cpu,cpu")
        self.miner.earns()
        self.browser = self.open(self.port)
        self.shows(self.browser, "Main pool")

    def test_it_explains_its_figures_and_keeps_a_selection(self):
        browser = self.browser
        self.assertRegex(browser.text(), r"the last [\d.]+ s ago")
        self.assertNotIn("unanswered", browser.text())
        browser.evaluate("document.querySelector('summary').click()")
        self.shows(browser, "One graph in 42 holds a cycle")
        self.shows(browser, "It is what you are paid for")

        browser.evaluate("getSelection().selectAllChildren(document.body)")
        self.shows(browser, "The figures stand still")
        figures = browser.evaluate("totals.textContent + earnings.textContent")
        answers = "performance.getEntriesByName(location + 'api/v1/status').length"
        before = browser.evaluate(answers)
        until(lambda: browser.evaluate(answers) > before + 1, "a refresh")
        self.assertEqual(browser.evaluate("totals.textContent + earnings.textContent"), figures)
        browser.evaluate("getSelection().empty()")
        until(lambda: browser.evaluate("totals.textContent") not in figures, "new figures")
        until(lambda: "stand still" not in browser.text(), "the sign to go")

    def test_its_charts_show_each_interval_and_fetch_only_what_is_new(self):
        browser = self.browser
        until(lambda: self.count(browser, "#shares-chart rect") >= 2, "two bars")
        self.assertIn("Shares in each 5 s", browser.text())
        colours = browser.evaluate("[...document.querySelectorAll('#speed-chart path')]"
                                   ".map((line) => getComputedStyle(line).stroke)")
        self.assertEqual(len(set(colours)), 3)  # the total, and each worker
        self.assertTrue(browser.evaluate(
            "[...document.querySelectorAll('svg text')].map((label) => label.getBBox()).every("
            "(box) => box.x >= 0 && box.y >= 0 && box.x + box.width <= 340)"))
        fetched = browser.evaluate("performance.getEntriesByType('resource').map((r) => r.name)")
        firsts = list(map(int, re.findall(r"history\?from=(\d+)", " ".join(fetched))))
        self.assertEqual((firsts.count(0), firsts), (1, sorted(firsts)))

        browser.call("Network.enable")
        browser.call("Network.emulateNetworkConditions", offline=False, latency=4500,
                     downloadThroughput=8000, uploadThroughput=8000)
        self.pools[0].new_tip()
        until(lambda: self.assertNotIn("No answer", browser.text()) or "height 2" in browser.text(),
              "the new height over a slow link")

    def test_it_tells_of_lost_shares_of_the_backup_and_of_recovery(self):
        browser, (main, backup) = self.browser, self.pools
        main.ignores_shares = True
        self.shows(browser, " unanswered")
        self.shows(browser, "A backup pool is in use")
        for pool in self.pools:
            pool.up = False
            pool.reset()
        self.shows(browser, "Not mining: no pool")
        self.shows(browser, "Mean of the last minute; nothing mines now")
        backup.up = True
        os.kill(self.miner.workers()[0]["process"], signal.SIGKILL)
        self.shows(browser, "Worker 0 (cpu) was restarted")
        until(lambda: browser.evaluate("state.textContent") == "Mining", "the recovery")
        self.shows(browser, "Last error: it ended on signal 9")
        self.assertEqual(self.count(browser, "#notices .bad, #workers .bad"), 0)
        self.assertEqual(self.count(browser, "#events li"), self.count(browser, "#events time"))
        self.assertEqual(browser.exceptions, [])
