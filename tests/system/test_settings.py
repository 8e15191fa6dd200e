"""Settings as people bring them: flags, config files, and the lines of other miners."""

import json
import os
import re
import shlex
from pathlib import Path

from harness import ROOT, SystemTest, run
from scripted_pool import serve
from test_tari import ADDRESS


class DryRuns:
    def settings(self, *arguments):
        result = run(*arguments, "--dry-run", "--json")
        self.assertEqual(result.returncode, 0, result.stderr)
        return json.loads(result.stdout)

    def refusal(self, *arguments):
        result = run("mine", *arguments, "--dry-run")
        self.assertEqual((result.returncode, result.stdout), (2, ""), arguments)
        self.assertNotIn("s3cret", result.stderr)
        return result.stderr


class Settings(DryRuns, SystemTest):
    def test_lolminer_and_gminer_lines_and_a_config_file_say_the_same(self):
        expected = self.settings("mine", *"--algo C32 --pool stratum+ssl://a.test:1 --pool "
                                 "stratum+ssl://b.test:2 --user w.rig --pass x --devices 0,2 "
                                 "--api-port 8020 --tstop 85 --tstart 70 --memory 11GiB".split())
        self.assertEqual([expected[key] for key in ("api", "tstop", "tstart", "memory_bytes")],
                         ["127.0.0.1:8020", 85, 70, 11 << 30])
        config = self.config('\ufeff// mine\r\n{"ALGO": " c32", /* two */ "pool": ["a.test:1",\r\n'
                             '"B.test:2"], "tls": true, "user": "w.rig", "pass": "x", "devices":'
                             '[0, 2], "api_port": 8020, "tstop": "85", "--tstart": 70,\r\n'
                             '"memory": "11264mib", "demo": "OFF", "seconds": null}\r\n')
        for line in (
                "--algo C32 --pool a.test:1 --user w.rig --pass x --tls on --pool b.test:2 --user "
                "w.rig --pass x --tls on --devices 0,2 --apiport 8020 --tstop 85 --tstart 70 "
                "--memory 11G",
                "mine --algo cuckatoo32 --server a.test --port 1 --server b.test --port 2 --ssl 1 "
                "--user w.rig --pass x --devices 0 2 --api 8020 --tstop 85 --tstart 70 "
                "--memory 11g",
                "-a grin32 -s a.test:1 -s b.test:2 --ssl 1 -u w.rig --pass x -d 0 2 --api "
                "127.0.0.1:8020 --tstop 85 --tstart 70 --memory 11GB",
                f"mine --config {config}"):
            self.assertEqual(self.settings(*line.split()), expected, line)

    def test_a_number_in_the_file_is_taken_as_it_was_written(self):
        settings = self.settings("--config", self.config(
            '{"pool": ["a:1", "b:2", "c:3"], "user": [1.10, 1e3, 123456789012345678901234],'
            '"timeout": 1.5e1, "memory": 4e9}'))
        self.assertEqual([pool["user"] for pool in settings["pools"]],
                         ["1.10", "1e3", "123456789012345678901234"])
        self.assertEqual((settings["timeout"], settings["memory_bytes"]), (15, 4 * 10**9))

    def test_flags_override_the_file(self):
        config = self.config('{"server": "a.test", "port": 1, "user": "w", "algo": "C31", '
                             '"devices": "0,1", "api-port": 9}')
        settings = self.settings("mine", "--pool", "b.test:2", "--config", config, "--edge-bits",
                                 20, "--devices", "cpu", "--apiport", 0)
        self.assertEqual([(pool["pool"], pool["user"]) for pool in settings["pools"]],
                         [("stratum+tcp://b.test:2", "w")])
        self.assertEqual([settings[key] for key in ("edge_bits", "devices", "api")],
                         [20, "cpu", None])
        self.assertEqual(self.settings("mine", "--config", config, "--demo")["pools"], [])

    def test_the_command_line_can_narrow_what_the_file_opens(self):
        config = self.config('{"demo": true, "api": "0.0.0.0:9", "tstop": 85, "tstart": 70}')
        settings = self.settings("--config", config, "--api-host", "127.0.0.1", "--tstop", 65)
        self.assertEqual((settings["api"], settings["tstart"]), ("127.0.0.1:9", 55))
        config = self.config('{"demo": true, "api-host": "0.0.0.0"}')
        self.assertEqual(self.settings("--config", config, "--api", "127.0.0.1:9")["api"],
                         "127.0.0.1:9")

    def test_a_flag_overrides_its_opposite_in_the_file(self):
        for setting, flag, is_on in (("opencl", "--no-cl", False), ("no-cl", "--opencl", True)):
            config = self.config(json.dumps({"demo": True, setting: True}))
            self.assertEqual(self.settings("--config", config)["opencl"], not is_on)
            self.assertEqual(self.settings("--config", config, flag)["opencl"], is_on)

    def test_an_empty_value_does_not_swallow_the_next_flag(self):
        [pool] = self.settings("--pool", "a:1", "--user=", "--pass=", "--tls")["pools"]
        self.assertEqual((pool["pool"], pool["user"], pool["has_pass"]),
                         ("stratum+ssl://a:1", "", False))

    def test_a_flag_is_never_taken_for_a_missing_value(self):
        for line in ("--user --nocolor", "-u --pass s3cret", "--PASS --tls=on", "--log-file -d 0"):
            flag, following = re.split("[ =]", line)[:2]
            self.assertIn(f"{flag} has no value: the next word is the flag {following}",
                          self.refusal("--pool", "a:1", *line.split()))
        [pool] = self.settings("--pool", "a:1", "--tls", "--user", "-w", "--pass=--json")["pools"]
        self.assertEqual((pool["user"], pool["has_pass"]), ("-w", True))

    def test_a_gap_in_a_list_does_not_shift_the_later_values(self):
        self.assertIn("a value is missing", self.refusal("--demo", "--tstop", 85, "", 60))
        config = self.config('{"demo": true, "tstop": [85, "", 60]}')
        self.assertIn("a value is missing", self.refusal("--config", config))

    def test_the_manuals_placeholder_is_no_login(self):
        for login in ("WALLET.RIG", " WALLET/rig1", "WALLET"):
            self.assertIn("--user: WALLET", self.refusal("--pool", "a:1", "--user", login))

    def test_a_login_that_a_script_left_without_a_wallet_is_named(self):
        for login, complaint in (("%WAL%.rig", "placeholder"), (".rig", "no wallet"),
                                 ("/rig", "no wallet"), ("12F4dG...XtnCx", "shortened"),
                                 ("YourTariAddress", "placeholder"), ("\u200b", "invisible"),
                                 ("PUT_YOUR_XMR_WALLET_HERE", "placeholder"),
                                 ("a\u202cb", "U+202C"), (ADDRESS[1:], "first character")):
            self.assertIn(complaint, self.refusal("--pool", "a:1", "--user", login))

    def test_flags_that_will_do_nothing_get_a_warning(self):
        for flags, warning in ((["--user", ""], "--user is empty"),
                               (["--watchdog", "script"], "until --watchdogscript"),
                               (["--api-token", "t"], "until --api-port"),
                               (["--tstop", 75, "--tstart", 0], "has paused stays so")):
            self.assertIn(warning, run("--pool", "a:1", *flags, "--dry-run").stderr)

    def test_a_script_saved_with_crlf_says_the_same(self):
        line = "--pool a:1 --user w --tls".split()
        for ending in (["--nocolor\r"], ["--nocolor", "\r"]):
            self.assertEqual(self.settings(*line, *ending), self.settings(*line, "--nocolor"))

    def test_one_port_serves_the_pools_that_have_none(self):
        pools = self.settings(*"--pool a --pool b:2 --pool c --port 1".split())["pools"]
        self.assertEqual([pool["pool"][-3:] for pool in pools], ["a:1", "b:2", "c:1"])

    def test_a_password_before_the_next_pool_stays_with_its_own(self):
        for line, expected in (
                ("--pool a:1 -u U --pass s3cret --pool b:2 -u V", [True, False]),
                ("-s a:1 -u U -s b:2 --pass s3cret -u V -s c:3 -u W", [False, True, False]),
                ("--pool a:1 -u U --pass s3cret --pool b:2", [True, True]),
                ("--pool a:1 --pool b:2 -u U -u V --pass s3cret --pass=", [True, False]),
                ("--pool ssl://a:1 --pool b:2 -u U -u V --pass x", [True, True])):
            pools = self.settings(*line.split())["pools"]
            self.assertEqual([pool["has_pass"] for pool in pools], expected, line)

    def test_a_password_goes_to_no_pool_with_another_login_or_less_protection(self):
        for line, difference in (
                ("--pool a:1 --pool b:2 -u U -u V", "logins"),
                ("--pool ssl://a:1 --pool b:2 -u U", "TLS"),
                ("--pool ssl://a:1 --pool ssl://b:2 --tls-verify on --tls-verify off", "TLS")):
            self.assertRegex(self.refusal(*line.split(), "--pass", "s3cret"),
                             f"differ in their {difference}.*--pass PASSWORD --pass=")

    def test_a_password_before_its_own_pool_is_not_given_to_the_pool_before(self):
        self.assertIn("differ in their logins",
                      self.refusal(*"-u U --pool a:1 -u V --pass s3cret --pool b:2".split()))

    def test_a_files_password_does_not_follow_flags_to_another_login_or_out_of_tls(self):
        config = self.config('{"pool": "ssl://a:1", "user": "U", "pass": "s3cret"}')
        for flags in ("--pool b:2", "--user V", "--tls-verify off"):
            self.assertIn("set for another login", self.refusal("--config", config, *flags.split()))
        for file, flags in ((config, "--pool ssl://b:2"), (config, "--pool b:2 --pass other"),
                            (self.config('{"pass": "s3cret"}'), "--pool b:2 --user V")):
            self.assertTrue(self.settings("--config", file, *flags.split())["pools"][0]["has_pass"])

    def test_only_a_private_host_needs_no_login(self):
        for host in ("pool.example.org", "8.8.8.8", "172.32.0.1", "10.pool.org", "[2001:db8::1]"):
            self.assertIn("write --user=", self.refusal("--pool", f"{host}:1"))
            self.assertTrue(self.settings("--pool", f"{host}:1", "--user=")["pools"])
        for host in ("localhost", "127.0.0.2", "192.168.1.5", "172.31.0.1", "[fd00::1]", "a.lan"):
            self.assertEqual(len(self.settings("--pool", f"{host}:1")["pools"]), 1)

    def test_a_short_token_is_for_this_machine_alone(self):
        self.assertTrue(self.settings("--demo", "--api", 9, "--api-token", 1234)["has_api_token"])
        self.assertIn("12 characters",
                      self.refusal("--demo", "--api", "0.0.0.0:9", "--api-token", "s3cret"))

    def test_a_card_pauses_at_90_degrees_unless_told_otherwise(self):
        for flags, limits in (([], (90, 80)), (["--tstart", 70], (90, 70)),
                              (["--tmode", "junction"], (105, 95)), (["--tstop", 0], (None, None))):
            settings = self.settings("--demo", *flags)
            self.assertEqual((settings["tstop"], settings["tstart"]), limits)

    def test_text_that_would_be_misread_is_refused_with_its_cause(self):
        for path in ("D:\\temp\\rig.log", "\\temp.log", "C:\\Users\\rig.log", "C:\\users\\rig.log"):
            self.assertIn("backslash", self.refusal(
                "--config", self.config(f'{{"demo": true, "log-file": "{path}"}}')))
        config = self.config("", "x.cfg")
        config.write_bytes(b"# f\xfcr mich\npool=a:1\npass=s3cret\xe9\n")
        self.assertIn("x.cfg:3: this is not UTF-8", self.refusal("--config", config))

    def test_a_lone_tls_among_logins_of_their_own_covers_all_with_a_warning(self):
        result = run(*"--pool a:1 -u U --ssl 1 --pool b:2 -u V --dry-run --json".split())
        self.assertEqual([pool["pool"] for pool in json.loads(result.stdout)["pools"]],
                         ["stratum+ssl://a:1", "stratum+ssl://b:2"])
        self.assertIn("--tls is given once, and so holds for all 2 pools", result.stderr)

    def test_0_is_taken_as_given_or_turns_a_setting_off(self):
        settings = self.settings(*"--demo --tstop 75 --tstart 0 --status-seconds 0".split())
        self.assertEqual((settings["tstart"], settings["status_seconds"]), (0, None))
        self.assertIsNone(self.settings("--demo", "--tstop", 0, "--tstart", 0)["tstop"])

    def test_a_mistake_in_the_file_is_refused_with_its_place(self):
        for text, complaint in (
                ('{"user": "w",\n"pol": "a:1"}', 'rig.json:2: there is no setting "pol". '
                                                 'The nearest is "pool"'),
                ('{\n\n"memory": "lots"}', "rig.json:3: --memory"),
                ('{"user": "w",\n "pass": "s3cret\n}', "rig.json:2: this is not JSON"),
                ('{"user": "w",\n}', "rig.json:2: this is not JSON"),
                ('{"api": 1,\n"api-port": 2}', 'rig.json:2: "api-port" is set twice'),
                ('{"algo": ["C31", "C32"]}', "takes one value"),
                ('{"pool": "a:1",\n"pool": "b:2"}', "set twice"),
                ('{\n"pool": ["a:1", "b"], "tstop": 1e999}', "rig.json:2: this is not JSON"),
                ('{"pool": ["a:1",\n"b:c"]}', "rig.json:1: --pool"), ('{"tls": "no?"}', "json:1"),
                ('{"pass": ["x", null]}', "cannot hold null"), ('{"log-file": false}', "null"),
                ('{"demo": true, "tstart": 95}', "includes the settings in"),
                ('{"lock_cclock": 1200}', "nvidia-smi"), ('{"config": "x"}', "no setting"),
                ('{"pool": [{"url": "a:1"}]}', "plain values"), ("[" * 60000, "plain values"),
                ("", "not JSON"), ("{\0", "UTF-8"), (" " * 70000, "larger than 64")):
            self.assertIn(complaint, self.refusal("--config", self.config(text)))
        self.assertIn("No such file", self.refusal("--config", self.folder() / "none"))
        self.assertIn("Is a directory", self.refusal("--config", self.folder()))

    def test_flags_that_cannot_work_are_refused_with_a_remedy(self):
        for line, complaint in (
                ("--demo --cclk 1200,*", "nvidia-smi"), ("--demo --moff -200", "nvidia-smi"),
                ("--demo --lock_cclock 900 950", "nvidia-smi"), ("--demo --pl=200", "amd-smi"),
                ("--demo --tstop 70 --tstart 70", "--tstop must be above"),
                ("--demo --tstart 95", "--tstop must be above"), ("--demo --api 70000", "65535"),
                ("--pool a:1 --port 2", "--server HOST --port N"), ("--server a", "Add --port"),
                ("--demo --pass my -xs3cret", "-x is not"), ("--pool me:s3cret", "HOST:PORT"),
                ("--demo --network-speed 23.4Kgps", "like 23400 or 23.4k"),
                ("--demo -user=w", "Write --user"), ("--demo --tmode core", "junction"),
                ("--demo --intensity 50,,70", "missing"), ("--demo --memory ,8G", "missing"),
                ("--demo --api 1 --api-host a:1", "without a port"),
                ("--pool a:1 --memory 8000", "did you mean 8000MiB"),
                ("--pool a:1 -a C32 --memory 300M", "no plan of C32 fits"),
                ("--demo --log-level loud", "debug, info"), ("--demo --usr s3cret", "is --user")):
            self.assertIn(complaint, self.refusal(*line.split()))

    def test_the_help_fits_a_screen_and_all_of_it_can_be_had(self):
        short, whole = run("mine", "--help").stdout, run("mine", "--help-all").stdout
        self.assertLessEqual(len(short.splitlines()), 45)
        self.assertEqual([flag in text for text in (short, whole)
                          for flag in ("--pool", "--imitate")], [True, False, True, True])

    def test_list_devices_needs_no_pool(self):
        self.assertEqual(run("--list-devices", "--algo", "C31", "--json").stdout,
                         run("devices", "--edge-bits", 31, "--json").stdout)

    def test_a_nearest_flag_is_named_only_for_a_likely_typo(self):
        for typo, flag in (("--intensty", "--intensity"), ("--pools", "--pool")):
            self.assertIn(f"is {flag}", self.refusal("--demo", typo, 1))
        for stranger in ("--statistics", "--donate-level", "--threads"):
            self.assertNotIn("nearest", self.refusal("--demo", stranger, 1))

    def test_a_password_that_has_run_into_its_flag_is_not_shown(self):
        for word in ("--pass:s3cret", "--pass\u00a0s3cret", "--passs3cret", "--Password-s3cret",
                     "--api-tokens3cret", "--pw:s3cret", "--passs3cretpassword",
                     "--api-tokens3cretpass1", "--passs3crettoken1"):
            self.assertIn("... is not expected", self.refusal("--demo", word))

    def test_a_flag_without_a_value_also_takes_on_and_off(self):
        for word, is_on in (("on", True), ("1", True), ("OFF", False), ("0", False)):
            pool = [] if is_on else ["-o", "a:1"]
            settings = self.settings("--demo", word, "--cuda", word, *pool)
            self.assertEqual((settings["cuda"], not settings["pools"]), (is_on, is_on))

    def test_algo_and_coin_work_wherever_edge_bits_does(self):
        for command in ("devices", "solve", "fidelity", "bench", "report", "tune", "verify"):
            self.assertIn("disagree", run(command, "--algo", "C31", "--coin", "grin").stderr)
        self.assertEqual(run("devices", "--coin", " mwc-c31").stdout,
                         run("devices", "--edge-bits", 31).stdout)

    def test_each_card_can_have_values_of_its_own(self):
        expected = {"memory_bytes": [7 << 30, 11 << 30], "intensity": [50, 100],
                    "tstop": [80, None], "tstart": [70, None]}
        config = self.config('{"demo": true, "memory": ["7GiB", "11 GiB"], "intensity": "50, 100", '
                             '"tstop": [80, 0]}')
        for line in ("--demo --memory 7G,11G --intensity 50,100 --tstop 80,0",
                     "--demo --memory '7G 11 G' -i 50 100 -t 80 0", f"--config {config}"):
            settings = self.settings(*shlex.split(line))
            self.assertEqual({key: settings[key] for key in expected}, expected, line)
        for line, complaint in (("--intensity 0", "1 to 100"), ("--memory 7G,x", "--memory"),
                                ("-i 1,2 --tstop 70,80,90", "one for each"),
                                ("-i 1,2 --devices 0,1,2", "2 values for 3 devices")):
            self.assertIn(complaint, self.refusal("--demo", *line.split()))


class Environment(SystemTest):
    def dry_run(self, *arguments, **variables):
        return run("mine", *arguments, "--dry-run", "--json", env={
            **os.environ, **{f"CORELLA_{name}": str(value) for name, value in variables.items()}})

    def test_a_flag_beats_a_variable_which_beats_the_file(self):
        config = self.config('{"pool": "a:1", "user": "file", "tstop": 70, "rig-name": "shed"}')
        settings = json.loads(self.dry_run(
            "--user", "flag", CONFIG=config, POOL="b:2, c:3", POOL_2="d:4", USER="variable",
            TSTOP="80\r", API_PORT=9, NO_COLOR="yes", RIG_NAME="").stdout)
        self.assertEqual([(pool["pool"][-3:], pool["user"]) for pool in settings["pools"]],
                         [("b:2", "flag"), ("c:3", "flag"), ("d:4", "flag")])
        self.assertEqual([settings[key] for key in ("tstop", "api", "no_color", "rig_name")],
                         [80, "127.0.0.1:9", True, "shed"])

    def test_each_pool_can_have_a_variable_of_its_own(self):
        pools = json.loads(self.dry_run(POOL="a:1 b:2", USER="U", USER_2="V",
                                        PASS_2="s3cret, too").stdout)["pools"]
        self.assertEqual([(pool["user"], pool["has_pass"]) for pool in pools],
                         [("U", False), ("V", True)])

    def test_an_error_names_its_variable(self):
        for name, value in (("TSTOP", "hot"), ("USER", "WALLET"), ("POOL_2", "b:c"),
                            ("TSTART", 99), ("IMITATE", "sm_1"), ("TUNING", "no=1")):
            result = self.dry_run(POOL="a:1", **{name: value})
            self.assertEqual(result.returncode, 2)
            self.assertIn(f"CORELLA_{name}", result.stderr)

    def test_a_gap_among_the_logins_is_refused_and_what_kubernetes_sets_is_passed_over(self):
        self.assertIn("CORELLA_USER is empty", self.dry_run(POOL="a:1 b:2", USER_2="V").stderr)
        self.assertEqual(self.dry_run(POOL="a:1", PORT="tcp://10.0.0.5:8020").returncode, 0)

    def test_no_secret_reaches_a_worker(self):
        miner = self.mine("--pool", serve(self).address, "--user", "me", environment={
            "CORELLA_PASS": "s3cret", "CORELLA_API_TOKEN": "s3cret-too", "CORELLA_DIGITS": "3"})
        miner.earns()
        process = Path("/proc") / str(miner.workers()[0]["process"])
        inherited = (process / "environ").read_bytes() + (process / "cmdline").read_bytes()
        self.assertIn(b"CORELLA_DIGITS", inherited)
        self.assertNotIn(b"s3cret", inherited)


class SettingsOfOtherMiners(DryRuns, SystemTest):
    def says(self, line, **expected):
        settings = self.settings(*shlex.split(line))
        settings.update(settings["pools"][0] if settings["pools"] else {})
        self.assertEqual({key: settings[key] for key in expected}, expected, line)

    def test_the_lines_that_launchers_write(self):
        self.says("--coin GRIN-C31 --pool a.test --port 4001 --user W.r --pass x --devices AMD "
                  "--asm 1 --connectattempts 8 --logs 1 --longstats 600 --timeprint 1 --digits 3",
                  edge_bits=31, pool="stratum+tcp://a.test:4001", user="W.r", vendor="amd",
                  log_file="logs/corella.log", status_seconds=600)
        self.says("--algo C32 --pool a.test:3030 --user W.r --devicesbypcie --devices 0e:00 "
                  "--watchdog exit --keepfree 500",
                  devices="0e:00", watchdog="exit", keepfree_bytes=500 << 20)
        self.says("--api 34700 --devices 0 1 --server a.test --port 3030 --user W.r -p x --ssl 1 "
                  "--cuda 1 --opencl 0 --watchdog 0 --pec 0 --nvml 1 --algo grin32 "
                  "--templimit 80 70",
                  api="127.0.0.1:34700", devices="0,1", pool="stratum+ssl://a.test:3030",
                  has_pass=True, cuda=True, opencl=False, watchdog="off", tstop=[80, 70])

    def test_flags_that_have_their_meaning_here(self):
        for flags, expected in (
                ("--proxy 127.0.0.1:9050", {"socks5": "127.0.0.1:9050"}),
                ("--ssl 1 --ssl_verification 0", {"tls_verify": False}),
                ("--no-cl", {"opencl": False}), ("--devices ALL", {"devices": "all"}),
                ("--report_interval 5", {"status_seconds": 5}),
                ("-l my.log", {"log_file": "my.log"}),
                ("--log off", {"log_file": None}), ("-w 1", {"watchdog": "off"}),
                ("--log off --logfile my.log", {"log_file": None}),
                ("--log", {"log_file": "logs/corella.log"}),
                ("--tmode Memory --nvml 0", {"tmode": "memory", "nvml": False}),
                ("--tstop 80, 70 ,60", {"tstop": [80, 70, 60]}),
                ("--watchdog script --watchdogscript /bin/true", {"watchdog": "script"}),
                ("--benchmark C31", {"edge_bits": 31, "pools": []}),
                ("--apiport 8020 --apihost 0.0.0.0", {"api": "0.0.0.0:8020"}),
                ("--shortstats 15 --tmode junction --nocolor on --color 0 --pec --max-latency 300 "
                 "--electricity_cost 0.25", {"user": ""})):
            self.says(f"--url a.test:1 {flags}", **expected)
        self.assertIn("--algo C32", run("--list-algos").stdout)
        self.assertEqual(run("--list-coins").stdout, run("--list-algos").stdout)
        self.assertEqual(run("-v").stdout, run("--version").stdout)

    def test_those_that_cannot_matter_are_passed_over_in_one_note(self):
        line = ("--basecolor --dns-over-https 1 --pers auto --statsformat default --hstats "
                "--vstats 0 --help-format --compactaccept on --shortaccept --ethstratum ETHV1 "
                "--worker rig --log_date 1 --kernel 2 --dag_mode 1 --tor 0 --cclk *,0 "
                "--mode a,b --lhrv3boost 0 --lhrtune -5 --lhrwait 0 --disable-dag-verify "
                "--dagdelay=-1 --enablezilcache --benchepoch 440 --dualmode none --dualpool b:2 "
                "--dualuser u --dualpass s3cret --dualworker w --dualtls off --dualdevices 4G "
                "--dualfactor 25 --singlethread -2 --ergo-prebuild 0 --waitforrewind 1 "
                "--proto stratum --cache_dag 1 --share_check 0")
        result = run("--pool", "a:1", *line.split(), "--dry-run", "--json")
        self.assertEqual(json.loads(result.stdout), self.settings("--pool", "a:1"))
        [note] = result.stderr.splitlines()
        self.assertEqual(*(set(re.findall(r"--[\w-]+", text)) for text in (note, line)))
        self.assertNotIn("s3cret", note)

    def test_the_manuals_tables_say_what_happens(self):
        def flags_under(heading):
            section = (ROOT / "docs/switching.md").read_text().split(f"## Flags that {heading}")[1]
            rows = re.findall(r"^\| .*", section.split("\n## ")[0], re.MULTILINE)
            column = 2 if heading == "are passed over" else 1
            return re.findall(r"`(-[\w-]+)", " ".join(row.split("|")[column] for row in rows))

        reasons = "leave|Leave this|Write --tmode|HTTPS alone|Run Tor|card that fails"
        for heading, value, treatment in (("have their meaning", 1, []),
                                          ("are passed over", 1, ["Passed over"]),
                                          ("are refused", 2, [reasons])):
            self.assertGreater(len(flags_under(heading)), 5)
            for flag in flags_under(heading):
                said = run("mine", "--demo", "--dry-run", flag, value).stderr
                found = [each for each in ("Passed over", reasons, f"{flag} is not expected")
                         if re.search(each, said)]
                self.assertEqual(found, treatment, flag)

    def test_all_refused_flags_are_named_at_once(self):
        line = "--cclk 1200,* --mclk 810 --pl 200 --fan 70 70 --dns-over-https 2 --templimit_mem 95"
        refusal = self.refusal("--demo", *line.split())
        for flag in re.findall(r"--[\w-]+", line):
            self.assertIn(flag, refusal)

    def test_p_and_c_are_told_apart_by_value_and_company(self):
        config = self.config('{"pool": "a:1"}')
        for line, expected in (
                ("-p a:1 -c GRIN-C31", {"has_pass": False, "edge_bits": 31}),
                ("-p a --port 1", {"has_pass": False}), ("-p stratum+tcp://a:1", {"user": ""}),
                ("--pool a:1 -p x -c 0", {"has_pass": True, "edge_bits": 32}),
                ("-s a -n 1 -p b:2", {"has_pass": True}),
                (f"-c {config} -p x", {"has_pass": True})):
            self.says(line, pool="stratum+tcp://a:1", **expected)
        for line in ("--pool a:1 -p s3cret:2", f"--config {config} -p s3cret:2",
                     "-p a --port 1 -p s3cret"):
            self.assertIn("--pool or --pass", self.refusal(*line.split()))
        self.assertIn("--coin, --color or --config", self.refusal("--demo", "-c"))

    def test_a_cfg_whose_lines_end_in_cr_is_read(self):
        config = self.config("user=w\rpool=a:1\r\n", "rig.cfg")
        self.says(f"--config {config}", pool="stratum+tcp://a:1", user="w")

    def test_lolminer_cfg_is_read(self):
        config = self.config("\ufeff# my rig\r\nalgo=C31\r\nPOOL = a.test:1 # near\r\n"
                             "pool=b.test:2\r\n\r\nuser=W.r\r\ndevices=0,2\r\ntimeprint=on\r\n"
                             "tls=off\r\n", "lolMiner.CFG")
        self.assertEqual(self.settings("--config", config),
                         self.settings(*"-a C31 -p a.test:1 -p b.test:2 -u W.r -d 0,2".split()))
        for text, complaint in (("algo=C32\npol=a:1", 'x.cfg:2: there is no setting "pol"'),
                                ("\n\npool a:1", "x.cfg:3: write one name=value"),
                                ("pool=a:1\npass=s3cret#1", "x.cfg:2: # begins a comment"),
                                ("-u me -p s3cret --tls=on", "x.cfg:1: write one name=value"),
                                ("pass: s3cret==", 'no setting "pass..."'),
                                ("api token s3cret=", 'no setting "api-token..."'),
                                ("pool=a:1\ncclk=1200", "nvidia-smi")):
            self.assertIn(complaint, self.refusal("--config", self.config(text, "x.cfg")))
        config = self.config("pool=a:1\nuser=U\npass=s3cret\npool=b:2\nuser=V", "x.cfg")
        self.assertEqual([pool["has_pass"] for pool in self.settings("--config", config)["pools"]],
                         [True, False])

    def test_other_formats_get_the_equal_command(self):
        profiles = self.config(json.dumps({
            "DEFAULTS": {"DEVICES": [0, 1]},
            "MINE": {"COIN": "GRIN-C31", "POOLS": [
                {"POOL": "a.test", "PORT": "1", "USER": "W.r", "PASS": "s3cret"}]}}))
        toml = self.config('[logging]\nlog_to_file = true\n[mining]\n# the node\n'
                           'stratum_server_addr = "a.test:1"\nstratum_server_login = "W.r"\n'
                           'stratum_server_password = "s3cret"\n'
                           'stratum_server_tls_enabled = false\n'
                           '[[mining.miner_plugin_config]]\nplugin_name = "x"\n', "grin-miner.toml")
        for flags, name, expected in (
                (["--json", profiles, "--profile", "mine"], "lolMiner's JSON",
                 {"edge_bits": 31, "devices": "0,1"}),
                (["--config", toml], "grin-miner's TOML", {})):
            refusal = self.refusal(*flags)
            self.assertIn(name, refusal)
            self.says(refusal.partition("corella mine")[2], pool="stratum+tcp://a.test:1",
                      user="W.r", has_pass=True, **expected)
