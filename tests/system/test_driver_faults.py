"""Whatever a driver does, a command ends in a clear error and a miner restarts its worker."""

import json
import os

from harness import CORELLA, PATIENCE, SystemTest, run, until

SOLVE = ("solve", "--device", "opencl:0", "--edge-bits", 15, "--nonce", 4, "--json")  # has a cycle


class FaultyDriver:
    """The first OpenCL device, behind the layer of faulty_driver.cpp."""

    def __init__(self, test):
        self.test, self.faults = test, test.folder()
        layer = os.path.join(os.path.dirname(CORELLA), "tests", "libfaulty_driver.so")
        self.environment = {**os.environ, "OPENCL_LAYERS": layer, "FAULTS": str(self.faults)}
        self.run("version", "devices")
        if (self.faults / "version").exists():
            test.skipTest("there is no OpenCL device, or its loader takes no layers")
        run(*SOLVE)  # compiles the kernels, whose time would count towards the limits on a hang

    def run(self, fault, *arguments):
        (self.faults / fault).touch()
        return run(*arguments, env=self.environment)

    def expect_restarts(self, reasons, *pool_flags):
        test = self.test
        pool, address = test.start_pool(*pool_flags)
        miner = test.mine("--pool", address, devices="opencl:0", timeout=15,
                          environment=self.environment)
        for restarts, (fault, reason) in enumerate(reasons.items(), start=1):
            miner.earns()
            (self.faults / fault).touch()
            until(lambda: miner.workers()[0]["restarts"] == restarts, f"a restart after {fault}")
            test.assertIn(reason, miner.workers()[0]["last_error"])
        miner.earns()
        test.assertEqual(test.summary_of(miner)["shares"]["invalid"], 0)
        test.assertEqual(pool.all("share", result="rejected"), [])


class DriverFaultsStandalone(SystemTest):
    def test_each_ends_in_an_error_with_its_remedy(self):
        driver = FaultyDriver(self)
        for fault, complaint in (
                ("allocation", "ran out of memory.*needs at least"),
                ("launch", "clEnqueueNDRangeKernel failed with OpenCL error -5. .*bug report"),
                ("execution", "clEnqueueNDRangeKernel failed with OpenCL error -5. .*bug report"),
                ("pinning", "^corella: opencl:0[^\n]*cannot pin .* of host memory"),
                ("group_size", "Ask for fewer"), ("corruption", "miscomputed nonce 4.*overclock"),
                ("blank", "results of a graph did not arrive. Undo"),
                ("version", "lacks OpenCL 1.2. Update"), ("compiler", "has no compiler. Update")):
            result = driver.run(fault, *SOLVE)
            self.assertEqual((result.returncode, result.stdout), (1, ""), fault)
            self.assertRegex(result.stderr, f"(?s){complaint}")

    def test_a_hang_ends_every_command(self):
        driver = FaultyDriver(self)
        run("bench", *SOLVE[1:5], "--seconds", 0.01)  # has two more kernels to compile
        for fault, command, timeout in (
                ("hang", "solve", 10), ("hang", "bench", 10), ("hang_at_start", "fidelity", 3),
                ("hang_at_start", "tune", 3)):
            result = driver.run(fault, command, *SOLVE[1:5], "--timeout", timeout)
            self.assertFalse((driver.faults / fault).exists(), "it gave up before the fault")
            self.assertEqual((result.returncode, result.stdout), (1, ""), command)
            self.assertIn("device opencl:0 has stopped responding", result.stderr)

    def test_a_run_that_makes_progress_may_outlast_the_timeout(self):
        result = run("bench", "--device", "cpu", "--edge-bits", 12, "--seconds", 4, "--timeout", 3)
        self.assertEqual(result.returncode, 0, result.stderr)

    def test_a_driver_that_gives_no_binaries_still_solves(self):
        result = FaultyDriver(self).run(
            "no_binary", *SOLVE, "--line-info", "--keep-kernels", self.folder())
        self.assertEqual(len(json.loads(result.stdout)["solutions"]), 1)


class DriverAnswers(SystemTest):
    def test_amd_is_asked_its_own_questions(self):
        result = FaultyDriver(self).run("radeon", "report", "--device", "opencl:0",
                                        "--edge-bits", 12, "--seconds", 0.1, "--json")
        self.assertLessEqual({"name": "AMD Radeon RX 6900 XT", "architecture": "gfx1030",
                              "multiprocessors": 80, "max_group_threads": 1024,
                              "found_cycles": 1}.items(), json.loads(result.stdout).items())

    def test_an_arc_card_gets_its_sub_groups_and_its_true_size(self):
        result = FaultyDriver(self).run("arc", "report", "--device", "opencl:0",
                                        "--edge-bits", 10, "--seconds", 0.1, "--json")
        report = json.loads(result.stdout)
        self.assertEqual(report["multiprocessors"], 64)
        self.assertIn("-DSUB_GROUP_THREADS", report["compiler"])

    def test_amd_gives_a_pci_address(self):
        listed = json.loads(FaultyDriver(self).run("radeon", "devices", "--json").stdout)["devices"]
        self.assertIn(("opencl:0", "0000:0e:00.0"), [(d["id"], d["pci_address"]) for d in listed])

    def test_launchers_find_the_cards_as_lolminer_lists_them(self):
        listing = FaultyDriver(self).run("radeon", "--list-devices").stdout
        self.assertRegex(listing, r"(?m)^Device \d:\n +Name: +AMD Radeon RX 6900 XT\n")
        self.assertRegex(listing, r"(?s)Memory: +\d+ MByte\n +C32: .*CR29: ")

    def test_a_card_that_direct3d_lists_again_gets_no_number(self):
        driver = FaultyDriver(self)
        (driver.faults / "direct3d").touch()
        listed = json.loads(driver.run("radeon", "devices", "--json").stdout)["devices"]
        self.assertIn(("opencl:0", None), [(d["id"], d["gpu"]) for d in listed])

    def test_a_worker_does_not_take_another_card_for_its_own(self):
        driver = FaultyDriver(self)
        program = self.folder() / "worker"
        program.write_text(f'#!/bin/sh\ncd "$FAULTS" && touch radeon\n'
                           f'[ "$2" = --list-devices ] || touch another_slot\n'
                           f'exec "{CORELLA}" "$@"\n')
        program.chmod(0o755)
        miner = self.mine("--demo", "--worker-program", program, devices="0", timeout=15,
                          environment=driver.environment)
        miner.wait_for_log("the card at 0000:0e:00.0 has gone")

    def test_rusticl_without_a_card_gets_a_hint(self):
        self.assertNotIn("RUSTICL_ENABLE", run("devices").stderr)
        self.assertIn("RUSTICL_ENABLE=radeonsi",
                      FaultyDriver(self).run("rusticl", "devices").stderr)


class DriverReport(SystemTest):
    REPORT = ("report", *SOLVE[1:5], "--seconds", 0.2)

    def test_a_sound_device_passes_and_nothing_names_the_user(self):
        FaultyDriver(self)
        home = self.folder() / "alice"
        environment = {**os.environ, "HOME": str(home), "XDG_CONFIG_HOME": ""}
        run("tune", *SOLVE[1:5], "--seconds", 0.1, env=environment)
        next(home.rglob("*.json")).write_text("a broken tuning file, which earns a warning")
        result = run(*self.REPORT, "--json", env=environment)
        report = json.loads(result.stdout)
        self.assertEqual((result.returncode, report["failures"], report["dropped_edges"]),
                         (0, [], 0))
        self.assertEqual((report["known_cycles"], report["found_cycles"]), (1, 1))
        self.assertGreater(report["graphs_per_second"], 0)
        self.assertIn(report["stages"][0]["name"], ("seed 1", "list 1"))
        self.assertIn("~/.config", report["warnings"][0])
        text = run(*self.REPORT, env=environment)
        self.assertRegex(text.stdout, r"Known cycles +1 of 1(.|\n)*Every step passed")
        self.assertNotIn("alice", result.stdout + result.stderr + text.stdout + text.stderr)

    def test_a_failed_step_leaves_the_rest_and_exits_with_one(self):
        driver = FaultyDriver(self)
        run(*self.REPORT)
        for fault, step, last_known in (
                ("lost_edges", "known cycles", "stages"), ("corruption", "known cycles", "plan"),
                ("allocation", "plan", "driver"), ("hang", "ceilings", "compiler"),
                ("version", "device", "version"), ("hang_at_start", "device", "version")):
            timeout = 8 if "hang" in fault else PATIENCE  # a busy machine is slow, and not hung
            result = driver.run(fault, *self.REPORT, "--json", "--timeout", timeout)
            report = json.loads(result.stdout)
            self.assertEqual((result.returncode, report["found_cycles"]), (1, 0), fault)
            self.assertIn(step, [failure["step"] for failure in report["failures"]], fault)
            self.assertTrue(report[last_known], fault)


class DriverFaultsMining(SystemTest):
    def test_each_costs_a_restart_and_no_wrong_share(self):
        FaultyDriver(self).expect_restarts({
            "launch": "device: ", "execution": "device: ", "allocation": "device: ",
            "corruption": "miscomputed", "blank": "device: ", "lost_edges": "drought: "})


class DriverHangMining(SystemTest):
    def test_it_is_reported_though_the_tip_moves_meanwhile(self):
        FaultyDriver(self).expect_restarts({"hang": "hang: device opencl:0 has stopped"},
                                           "--block-seconds", 5)
