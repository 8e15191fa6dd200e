"""Proofs as other tools write them, one at a time and in a stream."""

import json
import subprocess

from harness import CORELLA, PATIENCE, SystemTest, run, values
from test_commands import PROOF, TINY


def verify_batch(lines, *flags):
    result = subprocess.run([CORELLA, "verify", "--batch", *map(str, flags)], input=lines,
                            capture_output=True, timeout=PATIENCE)
    return result.returncode, list(map(json.loads, result.stdout.splitlines()))


def cycle_of(*flags):
    return next(graph for graph in values("solve", "--device", "cpu", "--range", 99, *flags)
                if graph["solutions"])


class Verify(SystemTest):
    def test_a_proof_may_be_in_hex_or_packed(self):
        flags = ("--edge-bits", 12, "--proof-size", 8)
        graph = cycle_of(*flags)
        flags, proof = (*flags, "--nonce", graph["nonce"]), graph["solutions"][0]
        in_hex = " ".join(f"{edge:x}" for edge in proof)
        packed = sum(edge << 12 * place for place, edge in enumerate(proof)).to_bytes(12, "little")
        for text in (f"Solution {in_hex}\r\n", in_hex.upper(), packed.hex()):
            self.assertEqual(values("verify", *flags, "--proof", text),
                             values("verify", *flags, "--proof", proof))
        self.assertIn("has 12 bytes, and this has 13",
                      run("verify", *flags, "--proof", packed.hex() + "00").stderr)

    def test_a_proof_of_another_size_is_told_which(self):
        result = run("verify", "--nonce", 3, "--proof", PROOF)
        self.assertEqual(result.returncode, 1)
        self.assertIn("valid with --algo cuckatoo10 --proof-size 8", result.stderr)

    def test_taris_nonces_are_hex(self):
        flags = ("--algo", "CR12", "--proof-size", 8)
        graph = cycle_of(*flags, "--nonce", 0x20)
        line = {"mining_hash": "00" * 32, "nonce": f"{graph['nonce']:016x}",
                "proof": graph["solutions"][0]}
        alone = values("verify", *flags, "--nonce", line["nonce"], "--proof", line["proof"])
        self.assertEqual(verify_batch(json.dumps(line).encode(), *flags), (0, alone))

    def test_a_batch_answers_each_line_and_goes_on_past_bad_ones(self):
        grin = cycle_of(*TINY, "--pre-pow", "ab", "--nonce", 2**64 - 99)
        good = {"header": "00", "nonce": 3, "proof": PROOF}
        cases = [(good, True), ({**good, "nonce": 4}, "endpoints"), ([], "not a JSON object"),
                 ({"pre_pow": "AB", "nonce": grin["nonce"], "proof": grin["solutions"][0]}, True),
                 ({"keys": grin["keys"], "proof": str(grin["solutions"][0])}, True),
                 ({**good, "nonce": 3.5}, "wrong type"), ({**good, "nonce": -3}, "wrong type"),
                 ({**good, "pre_pow": "00"}, "only one"), ({"proof": PROOF}, "needs one of"),
                 ({"header": "00"}, 'no "proof"'), ({**good, "proof": [[1]]}, "wrong type"),
                 ({"pre_pow": "00", "proof": PROOF}, 'no "nonce"'),
                 ({**good, "note": "x" * 200_000}, "longer than 64"), (good, True)]
        text = "\ufeff" + "\r\n\r\n".join(json.dumps(line) for line, _ in cases)
        status, verdicts = verify_batch(text.encode(), *TINY)
        self.assertEqual((status, len(verdicts)), (1, len(cases)))
        for (_, expected), verdict in zip(cases, verdicts):
            self.assertEqual(verdict["valid"], expected is True, verdict)
            if expected is not True:
                self.assertIn(expected, verdict["message"])

    def test_a_batch_answers_before_the_next_line_has_come(self):
        with subprocess.Popen([CORELLA, "verify", "--batch", *map(str, TINY)], text=True,
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE) as verifier:
            line = json.dumps({"header": "", "nonce": 3, "proof": PROOF})
            for rest in ("", "\n", line[:9]):
                print(line, rest, sep="\n", end="", file=verifier.stdin, flush=True)
                self.assertTrue(json.loads(verifier.stdout.readline())["valid"])
            verifier.kill()
