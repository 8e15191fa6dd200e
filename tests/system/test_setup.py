"""`corella setup`, through a pseudo-terminal."""

import json
import os
import pty
import select
import subprocess

from harness import CORELLA, PATIENCE, ROOT, SystemTest, free_port, run, until, values
from scripted_pool import TariPool, serve
from test_tari import ADDRESS


class Setup(SystemTest):
    def setUp(self):
        self.home = self.folder()
        self.file = self.home / "corella" / "config.json"

    def converse(self, *dialogue, **variables):
        """Each step is the words to wait for, and what to type then."""
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        setup = subprocess.Popen([CORELLA, "setup"], stdin=theirs, stdout=theirs, stderr=theirs,
                                 env={**os.environ, "XDG_CONFIG_HOME": str(self.home), **variables})
        self.addCleanup(setup.wait)
        self.addCleanup(setup.kill)
        shown = b""
        for words, answer in dialogue:
            while words.encode() not in shown:
                self.assertTrue(select.select([ours], [], [], PATIENCE)[0], (words, shown))
                shown += os.read(ours, 4096)
            shown = shown.partition(words.encode())[2]
            os.write(ours, b"" if answer is None else answer.encode() + b"\n")
        return setup

    def test_it_checks_each_answer_and_mines_on_the_chosen_pool_alone(self):
        pool, other = serve(self, TariPool), serve(self, TariPool)
        self.converse(
            ("Which coin?", "9"), ("from 1 to 4", " Tari "), ("supported GPUs", None),
            ("Which pool?", "nowhere"), ("3, or HOST:PORT", pool.address),
            ("Tari Universe", ADDRESS[:-1] + "y"), ("wrong checksum", "WALLET"),
            ("placeholder", f"\u201c{ADDRESS}.rig\u201d "), ("password", "s3cret"),
            ("Start mining now?", ""), ("Mining on", None),
            CORELLA_DEVICES="cpu", CORELLA_POOL=other.address, CORELLA_API_PORT=str(free_port()),
            CORELLA_WORKER_PROGRAM=str(self.scripted_card()[1][1]))
        login = until(lambda: pool.requests, "the login")[0]["params"]
        self.assertEqual((login["login"], login["pass"]), (f"{ADDRESS}.rig", "s3cret"))
        self.assertEqual((other.connections, self.file.stat().st_mode & 0o77), (0, 0))

    def test_each_known_pool_gives_settings_that_mine_takes(self):
        known = json.loads((ROOT / "cli/known_pools.json").read_text())
        for ticker, coin in known.items():
            for number, pool in enumerate(coin["pools"], start=1):
                setup = self.converse(
                    ("Which coin?", ticker), ("Which pool?", str(number)), ("Paste it", ""),
                    ("pay nobody", "me"), *[("your account", "y")] * (ticker in ("XTM", "GRIN")),
                    *[("password", "")] * pool.get("wants_password", 0),
                    ("Start mining now?", "N"))
                self.assertEqual(setup.wait(PATIENCE), 0)
                [settings] = values("mine", "--config", self.file, "--dry-run")
                self.assertIn(pool["pool"], settings["pools"][0]["pool"])
                self.file.unlink()

    def test_a_known_pool_is_the_same_however_it_is_named(self):
        for answer in ("1.", "kryptex", "XTM-C29.kryptex.network:8040"):
            setup = self.converse(
                ("Which coin?", "c29"), ("or the coin's name", "1)"), ("Which pool?", answer),
                ("Paste it", ADDRESS), ("Start mining now?", "n"))
            self.assertEqual(setup.wait(PATIENCE), 0)
            self.assertEqual(json.loads(self.file.read_text())["pool"],
                             "stratum+ssl://xtm-c29.kryptex.network:8040")
            bare = run("mine", "--dry-run", env={**os.environ, "XDG_CONFIG_HOME": str(self.home)})
            self.assertIn(f'--config "{self.file}"', bare.stderr)
            self.file.unlink()
        self.converse(("Which coin?", ""), ("Which pool?", "gulf.moneroocean.stream:20001"),
                      ("Monero address", ADDRESS), ("does not pay to", None))

    def test_it_overwrites_nothing_unasked_and_refuses_another_coins_address(self):
        self.file.parent.mkdir()
        self.file.write_text("mine")
        beside = self.home / "other.json"
        setup = self.converse(
            ("Which coin?", "grin"), ("Which pool?", ""), ("Paste it", ADDRESS),
            ("That is a Tari address", "grin1abc"), ("no whole address", ""), ("Paste it", "me"),
            ("your account", "yes"), ("Replace it?", ""), ("Another file", "x.cfg"),
            ("ends in .json", str(beside)), ("Start mining now?", "no"))
        self.assertEqual((setup.wait(PATIENCE), self.file.read_text()), (0, "mine"))
        self.assertEqual(json.loads(beside.read_text())["coin"], "GRIN")

    def test_without_a_terminal_it_says_what_to_pass(self):
        result = run("setup")
        self.assertEqual(result.returncode, 2)
        self.assertIn("--pool HOST:PORT --user", result.stderr)
