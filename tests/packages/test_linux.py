"""Each Linux package that scripts/package has made, unpacked far from the checkout."""

import json
import os
import re
import subprocess
import tarfile
from pathlib import Path

from harness import CORELLA, PATIENCE, ROOT, Process, SystemTest, free_port, run, status_when
from scripted_pool import GrinNode, TariPool, serve

PACKAGES = Path(CORELLA).parent


def output_of(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, timeout=5 * PATIENCE,
                            **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout + result.stderr


def package(pattern):
    [path] = PACKAGES.glob(pattern.replace("VERSION", run("--version").stdout.split()[1]))
    return path


def unpacked(test, archive):
    folder = test.folder()
    with tarfile.open(archive) as contents:
        [top] = {name.split("/")[0] for name in contents.getnames()}
    output_of("tar", "-xf", archive, "-C", folder)
    return folder / top


def expect_mining(test, prefix):
    for coin in ("GRIN", "XTM"):
        miner = test.mine("--pool", test.start_pool("--coin", coin)[1], "--user", "me",
                          program=[prefix / "bin/corella"])
        miner.earns()
        test.summary_of(miner)


class AllPackages(SystemTest):
    def test_each_has_its_checksum(self):
        verdicts = output_of("sha256sum", "--check", "SHA256SUMS", cwd=PACKAGES).splitlines()
        self.assertEqual(len(verdicts), 4)

    def test_a_program_that_needs_a_newer_glibc_is_refused(self):
        result = subprocess.run([ROOT / "packaging/check-portable", "/bin/ls"],
                                capture_output=True, text=True)
        self.assertEqual(result.returncode, 1)
        self.assertIn("GLIBC_2.34", result.stderr)


class Tarball(SystemTest):
    def test_needs_only_glibc_and_carries_its_manual_and_licences(self):
        prefix = unpacked(self, package("corella-VERSION-linux-x86_64.tar.gz"))
        expect_mining(self, prefix)
        output_of(ROOT / "packaging/check-portable", prefix / "bin/corella")
        licences = " ".join(os.listdir(prefix / "share/doc/corella/licenses"))
        for library in ("boost", "cli11", "fmt", "sodium", "spdlog", "ssl", "stdc++", "json"):
            self.assertIn(library, licences)
        self.assertEqual(run("mine", "--config", prefix / "share/doc/corella/config.json", "--demo",
                             "--dry-run").returncode, 0)

        manual = output_of(self.program("groff"), "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=200n",
                           prefix / "share/man/man1/corella.1")
        self.assertNotIn("troff:", manual)
        for flag in set(re.findall(r"--[a-z-]+", run("mine", "--help-all").stdout)):
            self.assertIn(flag.replace("--help-all", "--help"), manual)


class Debian(SystemTest):
    def test_mines_and_has_a_sound_unit_and_a_private_config_file(self):
        analyze = self.program("systemd-analyze")
        deb, root = package("corella_VERSION_amd64.deb"), self.folder() / "root"
        output_of("dpkg-deb", "--raw-extract", deb, root)
        expect_mining(self, root / "usr")
        self.assertIn("libc6", output_of("dpkg-deb", "--field", deb, "Depends"))
        self.assertEqual((root / "DEBIAN/conffiles").read_text(), "/etc/corella/config.json\n")
        self.assertEqual((root / "etc/corella/config.json").stat().st_mode & 0o777, 0o600)

        unit = root / "usr/lib/systemd/system/corella.service"
        unit.write_text(unit.read_text().replace("=/usr/bin/", f"={root}/usr/bin/"))
        self.assertEqual(output_of(analyze, "verify", "--man=no", unit), "")
        output_of(analyze, "security", "--offline=yes", "--threshold=25", unit)

    def test_the_unit_makes_each_of_nvidias_device_files(self):
        folder = self.folder()
        (folder / "nvidia-modprobe").write_text(f'#!/bin/sh\necho "$@" >>{folder}/calls\n')
        (folder / "nvidia-modprobe").chmod(0o755)
        for minor in (0, 12):
            (folder / str(minor)).mkdir()
            (folder / f"{minor}/information").write_text(f"IRQ: 33\nDevice Minor: \t {minor}\n")
        unit = (ROOT / "packaging/debian/corella.service").read_text()
        for command in re.findall(r"ExecStartPre=-\+(.*)", unit):
            output_of("sh", "-c", command.replace("/proc/driver/nvidia/gpus", str(folder)),
                      env={"PATH": f"{folder}:/usr/bin:/bin"})
        self.assertEqual((folder / "calls").read_text(), "-c 255\n-u -c 0\n-c 0\n-c 12\n")


class HiveOs(SystemTest):
    def setUp(self):
        self.program("jq")
        self.program("curl")
        self.home = unpacked(self, package("corella-VERSION.tar.gz"))
        self.assertEqual(self.home.name, "corella")
        self.port = free_port()
        manifest = self.home / "h-manifest.conf"
        text = manifest.read_text().replace("/hive/miners/custom/corella", str(self.home))
        manifest.write_text(text.replace("/var/log", f"{self.home}/log")
                            + f"CUSTOM_API_PORT={self.port}\n")

    def launch(self, **flight_sheet):
        output_of("bash", "-c", 'source "$0"', self.home / "h-config.sh",
                  env={**os.environ, **flight_sheet})
        miner = Process(program=[self.home / "h-run.sh"])
        self.addCleanup(miner.finish)
        self.addCleanup(miner.popen.kill)
        return miner

    def stats(self):
        khs, stats = output_of("bash", "-c", 'source "$0"; echo "$khs"; echo "$stats"',
                               self.home / "h-stats.sh").splitlines()
        return khs, json.loads(stats)

    def test_a_flight_sheet_mines_and_reports(self):
        self.assertEqual(self.stats(), ("0", None))
        dead, pool = f"127.0.0.1:{free_port()}", GrinNode()
        self.addCleanup(pool.close)
        login = 'me@x.org/"rig" $(touch pwned)'
        self.launch(CUSTOM_URL=f"{dead}\r\n stratum+tcp://{pool.address}", CUSTOM_TEMPLATE=login,
                    CUSTOM_PASS="", CUSTOM_ALGO="cuckatoo32",
                    CUSTOM_USER_CONFIG="--devices 'cpu, cpu'\r\n--edge-bits 15 --pass ''")
        status_when(self.port, lambda status: status["shares"]["accepted"] > 0
                    and all(worker["graphs_per_second"] for worker in status["workers"]))
        khs, stats = self.stats()
        self.assertAlmostEqual(float(khs), sum(stats["hs"]) / 1000, places=8)
        self.assertEqual((len(stats["hs"]), stats["hs_units"], stats["temp"]), (2, "hs", [0, 0]))
        self.assertGreater(stats["ar"][0], 0)
        self.assertEqual(stats["algo"], "cuckatoo15")
        self.assertIn(stats["ver"], run("--version").stdout)
        self.assertIn(json.dumps(login), json.dumps(pool.requests))
        self.assertIn("accepted", (self.home / "log/miner/custom/corella/corella.log").read_text())

    def test_stats_name_taris_algorithm_and_give_sensors_and_the_bus_in_decimal(self):
        _, flags = self.scripted_card(celsius=61.6, fan_percent=40)
        self.launch(CUSTOM_URL=serve(self, TariPool).address, CUSTOM_TEMPLATE="me",
                    CUSTOM_ALGO="cuckaroo29",
                    CUSTOM_USER_CONFIG=f"--devices cpu {flags[0]} {flags[1]}")
        status_when(self.port, lambda status: status["workers"][0]["celsius"])
        stats = self.stats()[1]
        self.assertEqual([stats[key] for key in ("algo", "temp", "fan", "bus_numbers")],
                         ["cuckaroo29", [62], [40], [26]])
