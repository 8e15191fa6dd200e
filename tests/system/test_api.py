"""The HTTP routes, and that no client of theirs can get in the way of the mining."""

import contextlib
import http.client
import json
import re
import socket
import subprocess
import threading
import time

from harness import PATIENCE, ROOT, SystemTest, free_port, get, status_when, until
from scripted_pool import GrinNode, TariPool, serve

MONITORING = ROOT / "examples/monitoring"


def raw(port, request):
    with socket.create_connection(("127.0.0.1", port), PATIENCE) as client:
        client.sendall(request)
        return client.recv(65536)


class Routes(SystemTest):
    def setUp(self):
        self.port = free_port()
        self.pool = GrinNode()
        self.addCleanup(self.pool.close)
        self.miner = self.mine("--pool", self.pool.address, "--user", "me", "--pass", "s3cret",
                               "--api-port", self.port)
        status_when(self.port, lambda status: status["shares"]["accepted"] > 0)

    def test_status_is_versioned_and_shows_absent_sensors_as_null(self):
        status = status_when(self.port, lambda status: status["fidelity"])
        self.assertEqual((status["api_version"], status["edge_bits"]), (1, 15))
        self.assertEqual(status.keys(), self.miner.all("status")[-1].keys())
        [worker] = status["workers"]
        for sensor in ("celsius", "fan_percent", "watts", "joules_per_graph"):
            self.assertIsNone(worker[sensor])
        credited = status["credited_graphs_per_second"]
        self.assertAlmostEqual(credited["estimate"],
                               42 * status["shares"]["accepted"] / status["seconds"])
        self.assertTrue(credited["low"] < credited["estimate"] < credited["high"])
        for path in ("/api/v1/status", "/api/v1/history", "/metrics?x=1", "/"):
            code, body = get(self.port, path)
            self.assertEqual(code, 200, path)
            self.assertNotIn("s3cret", body)

    def test_history_gives_only_what_is_new_when_asked(self):
        def history(query):
            return json.loads(get(self.port, f"/api/v1/history{query}")[1])
        known = history("")
        later = until(lambda: history(f"?from={known['next']}")["samples"], "another sample")
        self.assertGreater(later[0]["seconds"], known["samples"][-1]["seconds"])
        self.assertEqual(history("?from=999999")["samples"], [])
        self.assertEqual(get(self.port, "/api/v1/history?from=x")[0], 400)

    def test_health_follows_the_pool(self):
        until(lambda: get(self.port, "/health")[0] == 200, "good health")
        self.pool.up = False
        self.pool.reset()
        until(lambda: get(self.port, "/health")[0] == 503, "bad health")
        self.assertEqual(json.loads(get(self.port, "/health")[1]),
                         {"healthy": False, "problems": ["No pool is sending jobs."]})
        self.assertEqual(get(self.port, "/live")[0], 200)

    def test_only_small_reads_by_this_machines_name_are_answered(self):
        self.assertEqual(get(self.port, "/nowhere")[0], 404)
        self.assertEqual(get(self.port, "/metrics", "HEAD"), (200, ""))
        self.assertEqual(get(self.port, "/api/v1/status", "DELETE")[0], 405)
        self.assertIn(b" 405 ", raw(self.port, b"GET / HTTP/1.1\r\nContent-Length: 9\r\n\r\n"))
        self.assertIn(b" 431 ", raw(self.port, b"GET /" + b"x" * 8200))
        self.assertIn(b" 400 ", raw(self.port, b"\x16\x03\x01 hello\r\n\r\n"))
        self.assertEqual(get(self.port, "/", headers={"Host": "attacker.example"})[0], 403)
        self.assertEqual(get(self.port, "/", headers={"Host": "LocalHost:1"})[0], 200)
        with open("/proc/net/tcp") as sockets:
            self.assertIn(f"0100007F:{self.port:04X} 00000000:0000 0A", sockets.read())

    def test_a_taken_port_stops_no_mining_and_is_served_once_it_is_free(self):
        second = self.mine("--demo", "--api-port", self.port)
        second.earns()
        self.assertIn("Choose another address or port", second.all("status")[-1]["problems"][0])
        self.miner.stop()
        status_when(self.port, lambda status: status["demo"] and not status["problems"])

    def test_the_tools_of_other_miners_find_the_speed_and_the_shares(self):
        status_when(self.port, lambda status: status["graphs_per_second"])
        answers = [get(self.port, path, headers={"Accept": "*/*"})[1]
                   for path in ("/", "/summary", "/stat")]
        for lolminer in map(json.loads, answers[:2]):
            [algorithm] = lolminer["Algorithms"]
            self.assertRegex(lolminer["Software"], "^Corella")
            self.assertEqual((lolminer["Num_Algorithms"], lolminer["Workers"][0]["Power"]), (1, 0))
            self.assertGreater(algorithm["Total_Performance"] * algorithm["Performance_Factor"], 0)
            self.assertGreater(algorithm["Total_Accepted"], 0)
            for figure in ("Performance", "Accepted", "Rejected", "Stales", "Errors"):
                self.assertEqual(algorithm[f"Worker_{figure}"], [algorithm[f"Total_{figure}"]])
        gminer = json.loads(answers[2])
        [card] = gminer["devices"]
        self.assertGreater(card["speed"], 0)
        self.assertEqual(card["accepted_shares"], gminer["total_accepted_shares"])
        self.assertEqual((card["rejected_shares"], card["power_usage"]), (0, 0))
        self.assertNotRegex("".join(answers), '"me"|s3cret')
        self.assertIn("<title>", get(self.port, "/", headers={"Accept": "text/html,*/*"})[1])

    def test_polling_and_held_connections_cost_no_share_and_no_job(self):
        done, answers = threading.Event(), []

        def poll():
            while not done.wait(0.005):
                answers.append(get(self.port, "/api/v1/status")[0])

        with contextlib.ExitStack() as stack:
            held = [stack.enter_context(socket.create_connection(("127.0.0.1", self.port)))
                    for _ in range(200)]
            held[-1].sendall(b"GET / HTTP/1.1\r\nHost: loc")
            held[-2].sendall(b"GET /dashboard.js HTTP/1.1\r\n\r\n" * 2000)  # and never reads
            poller = threading.Thread(target=poll)
            poller.start()
            stack.callback(poller.join)
            stack.callback(done.set)
            for _ in range(5):
                self.pool.new_tip()
                self.miner.earns(height=self.pool.height)
            until(lambda: len(answers) > 300, "the polls")
            for client in (held[0], held[-1]):  # made way, and ran out of time
                client.settimeout(PATIENCE)
                while client.recv(4096):
                    pass
        self.assertEqual(set(answers), {200})
        summary = self.summary_of(self.miner)
        self.assertEqual((summary["shares"]["unanswered"], summary["shares"]["rejected"]), (0, 0))
        self.assertEqual((summary["workers"][0]["restarts"], self.pool.connections), (0, 1))

    def test_a_connection_serves_one_request_after_another(self):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            ports = set()
            for _ in range(3):
                connection.request("GET", "/api/v1/history")
                self.assertTrue(json.load(connection.getresponse())["samples"])
                ports.add(connection.sock.getsockname())
                time.sleep(0.01)
            self.assertEqual(len(ports), 1)


class Metrics(SystemTest):
    def test_earnings_follow_from_the_speed_and_the_difficulties(self):
        port, cycles_a_block = free_port(), 10**6
        _, address = self.start_pool("--difficulty", 2, "--block-seconds", 1,
                                     "--network-difficulty", 30 * cycles_a_block)  # C15 weighs 30
        miner = self.mine("--pool", address, "--api-port", port, "--rig-name", 'shed "2"')
        status = status_when(port, lambda each: each["earnings"]["seconds_per_block"]
                             and each["earnings"]["last_share_time"])
        earnings, seconds_a_cycle = status["earnings"], 42 / status["graphs_per_second"]
        self.assertAlmostEqual(earnings["seconds_per_share"], 2 * seconds_a_cycle)
        self.assertAlmostEqual(earnings["seconds_per_block"], cycles_a_block * seconds_a_cycle)
        self.assertEqual((earnings["grin_per_day"], earnings["coins_per_day"]), (None, None))
        self.assertLessEqual(status["time"] - status["seconds"], earnings["last_share_time"])
        metrics = get(port, "/metrics")[1]
        for sample in ('rig_info{name="shed \\"2\\"",state="mining"} 1', "pool_switches_total 0",
                       f"network_difficulty {30 * cycles_a_block}",
                       'chain_info{coin="Grin",algorithm="C15"} 1',
                       f'pool_info{{rank="0",pool="stratum+tcp://{address}",state="in_use"}} 1',
                       "pool_latency_seconds{", "last_share_timestamp_seconds 1"):
            self.assertIn(f"\ncorella_{sample}", metrics)
        self.assertEqual(self.summary_of(miner)["earnings"]["best_share_difficulty"],
                         max(each["difficulty"] for each in miner.all("share", outcome="accepted")))

    def promtool(self, *arguments, **options):
        program = self.program("promtool", ROOT / ".deps/prometheus/usr/bin")
        check = subprocess.run([program, *arguments], text=True, capture_output=True, **options)
        self.assertEqual(check.returncode, 0, check.stdout + check.stderr)
        return check.stdout + check.stderr

    def test_a_real_coin_shows_its_profit_and_all_that_grafana_and_the_alerts_ask_for(self):
        port, pool = free_port(), serve(self, TariPool)
        pool.height = 400_000
        pool.new_tip()
        _, flags = self.scripted_card(celsius=61, fan_percent=40, watts=250, graphs_a_report=1)
        self.start("mine", "--pool", pool.address, "--user", "me", "--devices", "cpu", *flags,
                   "--api-port", port, "--network-speed", "20K", "--coin-price", 0.01,
                   "--electricity-cost", 0.2)
        status = status_when(port, lambda each: each["earnings"]["coins_per_day"])
        coins = 9816 * 180 * status["graphs_per_second"] / 20_000  # XTM a block, and blocks a day
        for day in (status["earnings"], status["workers"][0]["earnings"]):
            self.assertAlmostEqual(day["coins_per_day"] / coins, 1, places=3)
            self.assertAlmostEqual(day["profit_per_day"], day["coins_per_day"] / 100 - 1.2)
            self.assertIsNone(day["waits_for"])
        metrics = get(port, "/metrics")[1]
        self.assertEqual(self.promtool("check", "metrics", input=metrics), "")
        self.assertIn('corella_temperature_celsius{worker="0",device="cpu"} 61\n', metrics)
        self.assertIn('corella_fan_speed_ratio{worker="0",device="cpu"} 0.4\n', metrics)
        for file in MONITORING.iterdir():
            for name in re.findall(r"corella_\w+", file.read_text()):
                self.assertIn(f"# TYPE {name} ", metrics)

    def test_the_alerts_fire_for_a_sick_rig_alone_and_grafanas_queries_parse(self):
        self.promtool("test", "rules", ROOT / "tests/data/alerts_test.yml")
        panels = json.loads((MONITORING / "grafana.json").read_text())["panels"]
        rules = [{"record": f"panel{each['id']}", "expr": each["targets"][0]["expr"]}
                 for each in panels]
        file = self.config(json.dumps({"groups": [{"name": "panels", "rules": rules}]}))
        self.assertIn(f"{len(panels)} rules found", self.promtool("check", "rules", file))
