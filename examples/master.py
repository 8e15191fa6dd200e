#!/usr/bin/env python3
"""The least that a master must do: start one worker, give it a job, and print its solutions.

    examples/master.py build/corella --device cpu --edge-bits 16
"""

import argparse
import json
import os
import secrets
import socket
import subprocess
import sys
from typing import Any, TextIO

PROTOCOL_VERSION = 1


def send(link: TextIO, **message: Any) -> None:
    link.write(json.dumps(message) + "\n")
    link.flush()


def serve(link: TextIO, token: str, edge_bits: int, pre_pow: str, wanted: int) -> None:
    hello = json.loads(link.readline())
    if hello["version"] != PROTOCOL_VERSION or not secrets.compare_digest(hello["token"], token):
        sys.exit("that is not the worker we started")
    send(link, type="welcome", version=PROTOCOL_VERSION, edge_bits=edge_bits, proof_size=42)

    for line in link:
        message = json.loads(line)
        if message["type"] == "ready":
            send(link, type="job", id=1, pre_pow=pre_pow, new_tip=True,
                 first_nonce=secrets.randbits(64), nonce_count=2**32)
        elif message["type"] == "error":
            sys.exit(f"the worker failed: {message['kind']}: {message['message']!r}")
        elif message["type"] == "solution":
            # A real master verifies the proof before it goes anywhere.
            print(json.dumps({"nonce": message["nonce"], "proof": message["proof"]}), flush=True)
            wanted -= 1
            if wanted <= 0:
                return
    sys.exit("the worker went away")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corella", help="the path of the program")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--edge-bits", type=int, default=32)
    parser.add_argument("--pre-pow", default="00")
    parser.add_argument("--solutions", type=int, default=3)
    options = parser.parse_args()

    token = secrets.token_hex(32)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(15)
        address = f"127.0.0.1:{listener.getsockname()[1]}"
        command = [options.corella, "worker", "--device", options.device, "--master", address]
        # The worker exits by itself when the connection closes.
        with subprocess.Popen(command, env={**os.environ, "CORELLA_WORKER_TOKEN": token}):
            connection, _ = listener.accept()
            with connection, connection.makefile("rw") as link:
                serve(link, token, options.edge_bits, options.pre_pow, options.solutions)


if __name__ == "__main__":
    main()
