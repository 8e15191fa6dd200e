"""The Windows package and the unit tests, under Wine."""

import hashlib
import json
import os
import pty
import re
import select
import signal
import ssl
import struct
import subprocess
import tempfile
import termios
import zipfile
from pathlib import Path

from harness import PATIENCE, ROOT, SystemTest, free_port, get, status_when, until
from scripted_pool import make_certificate, serve
from test_linux import output_of, package

# What needs Linux's files or compilers. The kernels are the same on both systems, and slow to
# compile, so OpenCL runs only the tests of its own calls.
LEFT_OUT = "*/opencl_cpu*:*/Nvrtc.*:*AmdCompiler*"
ON_OPENCL = ("On/Compiler.*/opencl_cpu", "*.TinyGraphAgreesInPostedRounds/opencl_cpu")


def setUpModule():
    global PREFIX, HOME
    PREFIX = tempfile.TemporaryDirectory()
    os.environ.update(WINEPREFIX=PREFIX.name, WINEDEBUG="-all", LC_ALL="C.UTF-8", USER="Zoë K",
                      WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe=")
    os.environ.pop("SSL_CERT_FILE", None)  # it would take the place of the system's store
    for command in (["wineserver", "--persistent"], ["wine", "winecfg", "-v", "win10"]):
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    with zipfile.ZipFile(package("corella-VERSION-windows-x86_64.zip")) as archive:
        archive.extractall(Path(PREFIX.name, "drive_c", "Мои файлы & é"))
    [HOME] = Path(PREFIX.name, "drive_c", "Мои файлы & é").iterdir()


def tearDownModule():
    for request in ("--kill", "--wait"):  # of this prefix alone
        subprocess.run(["wineserver", request])
    PREFIX.cleanup()


def corella():
    return ["wine", HOME / "corella.exe"]


def trust(certificate):
    """Adds it to the user's store of roots, which is kept in the registry."""
    encoded = ssl.PEM_cert_to_DER_cert(certificate.read_text())
    blob = struct.pack("<III", 32, 1, len(encoded)) + encoded  # property 32 is the certificate
    key = r"HKCU\Software\Microsoft\SystemCertificates\Root\Certificates"
    output_of("wine", "reg", "add", f"{key}\\{hashlib.sha1(encoded).hexdigest().upper()}",
              "/v", "Blob", "/t", "REG_BINARY", "/d", blob.hex(), "/f")


def without_controls(shown):
    return re.sub(rb"\x1b\[[?0-9]*[A-Za-z]|\s", b"", shown)


def processes():
    listing = subprocess.check_output(["wine", "wmic", "process", "get", "name"])
    return listing.replace(b"\0", b"").count(b"corella.exe")


class UnitTests(SystemTest):
    def test_they_pass(self):
        program = ROOT / "build-windows-package/tests/corella_tests.exe"
        for chosen in ("-" + LEFT_OUT, *ON_OPENCL):
            result = subprocess.run(["wine", program, "--gtest_brief", f"--gtest_filter={chosen}"],
                                    capture_output=True, text=True, errors="replace",
                                    timeout=20 * PATIENCE)
            self.assertEqual(result.returncode, 0, result.stdout[-20_000:] + result.stderr[-2000:])
            self.assertRegex(result.stdout, r"PASSED +\] [1-9]")
            print(*result.stdout.splitlines()[-3:], sep="\n")


class Zip(SystemTest):
    def mine(self, *arguments, **options):
        return super().mine(*arguments, timeout=15, program=corella(), **options)

    def test_the_program_needs_only_libraries_of_windows(self):
        listing = output_of("x86_64-w64-mingw32-objdump", "-p", HOME / "corella.exe")
        needed = {line.split()[-1].lower() for line in listing.splitlines() if "DLL Name" in line}
        self.assertLessEqual(needed, {f"{name}.dll" for name in (
            "advapi32", "bcrypt", "crypt32", "kernel32", "msvcrt", "mswsock", "user32", "ws2_32")})

    def test_it_finds_known_cycles_on_the_cpu_and_on_opencl(self):
        sets = json.loads((ROOT / "tests/data/known_cycles.json").read_text())["sets"]
        known = next(each for each in sets if (each["edge_bits"], each["proof_size"]) == (19, 42))
        graphs = known["cycles"][0]["nonce"] + 1
        for device in ("cpu", "opencl:0"):
            lines = subprocess.check_output(
                [*corella(), "solve", "--json", "--device", device, "--edge-bits", "19",
                 "--shared-memory", "99KiB", "--range", str(graphs)]).splitlines()
            self.assertEqual(
                [{"nonce": graph["nonce"], "proof": proof}
                 for graph in map(json.loads, lines) for proof in graph["solutions"]],
                [cycle for cycle in known["cycles"] if cycle["nonce"] < graphs])
        self.assertTrue(list(Path(PREFIX.name).glob("drive_c/users/*/AppData/Local/corella/*")))

    def test_it_mines_over_tls_with_an_authority_from_the_systems_store(self):
        certificate, context = make_certificate(self.folder())
        address = f"stratum+ssl://localhost:{serve(self, tls=context).port}"
        miner = self.mine("--pool", address)
        miner.wait_for_log("--tls-fingerprint")
        trust(certificate)
        self.mine("--pool", address).earns()
        self.mine("--pool", address.replace("localhost", "127.0.0.1")).wait_for_log("mismatch")

    def test_it_restarts_a_killed_worker_and_leaves_none_behind(self):
        for ending, status in ((signal.SIGINT, 0), (signal.SIGKILL, -signal.SIGKILL)):
            miner = self.mine("--demo", devices="cpu,cpu")
            miner.earns(worker=1)
            output_of("wine", "taskkill", "/f", "/pid", str(miner.workers()[1]["process"]))
            until(lambda: miner.workers()[1]["restarts"] == 1, "the restart")
            miner.earns(worker=1)
            self.assertEqual(processes(), 3)
            miner.popen.send_signal(ending)
            self.assertEqual(miner.finish(), status)
            self.assertEqual(len(miner.all("summary")), int(status == 0))
            until(lambda: processes() == 0, "the workers to end")

    def test_it_serves_the_dashboard_and_takes_any_letters_in_paths(self):
        port, config, log = free_port(), HOME / "ферма 1.json", HOME / "журнал é.txt"
        config.write_text(json.dumps({"api-port": port, "log-file": f"Z:{log}"}), "utf-8-sig")
        self.mine("--demo", "--config", f"Z:{config}")
        status_when(port, lambda status: status["shares"]["accepted"] > 0)
        self.assertIn("<title>Corella", get(port, "/", headers={"Accept": "text/html"})[1])
        until(lambda: "accepted" in log.read_text(), "the log")

    def test_the_batch_files_ask_for_a_pool_and_mine_once_they_have_one(self):
        for name in ("mine_tari.bat", "mine_grin.bat", "mine_mwc.bat"):
            def start(*arguments):
                return subprocess.run(["wine", "cmd", "/c", name, *arguments], cwd=HOME, text=True,
                                      input="\n", capture_output=True, timeout=PATIENCE)
            self.assertIn("HOST:PORT", start().stderr)
            script = (HOME / name).read_bytes()
            self.assertEqual(script.count(b"\n"), script.count(b"\r\n"))
            (HOME / name).write_bytes(script.replace(b"HOST:PORT", b"127.0.0.1:3416")
                                      .replace(b"WALLET.RIG", b"me@example.org/rig"))
            self.assertIn("me@example.org/rig", start("--dry-run").stdout)

    def test_a_batch_file_starts_again_after_a_failure(self):
        script = HOME / "again.bat"
        script.write_bytes((HOME / "mine_grin.bat").read_bytes().replace(b"WALLET.RIG", b"me")
                           .replace(b"HOST:PORT", b"127.0.0.1:3416")
                           .replace(b"timeout /t 30", b"if defined AGAIN exit\r\nset AGAIN=1"))
        said = subprocess.run(["wine", "cmd", "/c", script.name, "--devices", "cuda:9"], cwd=HOME,
                              text=True, input="", capture_output=True, timeout=PATIENCE)
        self.assertEqual(said.stdout.count("starts again"), 2, said.stderr)

    def test_report_bat_leaves_a_report(self):
        subprocess.run(["wine", "cmd", "/c", "report.bat", "--device", "cpu", "--edge-bits", "15",
                        "--seconds", "1"], cwd=HOME, input=b"\n", capture_output=True)
        self.assertRegex((HOME / "report.txt").read_text(), r"Windows 10(?s:.*)graphs/s")

    def double_click(self, *dialogue):
        """Each step is what to wait for, and what to type then. Returns the exit status."""
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        program = subprocess.Popen(corella(), stdin=theirs, stdout=theirs, stderr=theirs,
                                   start_new_session=True)
        self.addCleanup(program.wait)
        self.addCleanup(program.kill)
        self.addCleanup(os.close, theirs)
        shown = b""
        for awaited, answer in dialogue:
            while awaited.encode() not in without_controls(shown):
                self.assertTrue(select.select([ours], [], [], PATIENCE)[0], shown)
                shown += os.read(ours, 4096)
            # Wine takes the keys only once the program reads, and loses an Enter that comes sooner.
            until(lambda: not termios.tcgetattr(theirs)[3] & termios.ICANON, "it to read")
            self.assertIsNone(program.poll())
            os.write(ours, answer.encode() + b"\r")
        return program.wait(PATIENCE)

    def test_a_double_click_sets_up_the_first_time_and_mines_afterwards(self):
        self.assertEqual(self.double_click(
            ("Whichcoin?", "grin"), ("Whichpool?", "127.0.0.1:1"), ("Pasteit", "me"),
            ("youraccount", "y"), ("password", ""), ("Startmining", "n"),
            ("closethiswindow", "")), 0)
        self.assertEqual(self.double_click(("closethiswindow", "")), 1)  # it has no GPU
