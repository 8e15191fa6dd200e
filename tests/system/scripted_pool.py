"""Stratum servers on loopback, in each dialect, that misbehave on request."""

import contextlib
import hashlib
import json
import socket
import ssl
import struct
import subprocess
import threading
import time
import zlib


def pre_pow(height, branch=0, variant=0, version=5):
    previous = hashlib.sha256(f"{height} {branch}".encode()).digest()
    return (struct.pack(">HQQ", version, height, variant) + previous).ljust(238, b"\0").hex()


def proof_hash(proof, bits, prefix=b""):
    packed = sum(edge << bits * place for place, edge in enumerate(proof)).to_bytes(
        (bits * len(proof) + 7) // 8, "little")
    return hashlib.blake2b(prefix + packed, digest_size=32).digest()


class GrinNode:
    """Accepts every share on its tip, and records them all for the test to judge."""

    needs_login = False
    version = 5

    def __init__(self, host="127.0.0.1", tls=None):
        self.tls = tls
        self.up = True  # otherwise it hangs up on whoever connects
        self.silent = False
        self.syncing = False
        self.bytewise = False
        self.greeting = b""
        self.refusal = None  # the error to give shares
        self.ignores_shares = False
        self.delay = 0  # seconds before each reply
        self.difficulty = 1
        self.lock = threading.RLock()
        self.clients, self.logged_in, self.requests, self.shares = [], set(), [], []
        self.connections = self.templates = 0
        self.height, self.branch, self.jobs = 0, 0, []
        self.new_tip()
        self.listener = socket.create_server(
            (host, 0), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
        self.port = self.listener.getsockname()[1]
        self.address = f"[{host}]:{self.port}" if ":" in host else f"{host}:{self.port}"
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()
        self.reset()

    def reset(self):
        with self.lock:
            for client in self.clients:
                with contextlib.suppress(OSError):
                    client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
                    client.shutdown(socket.SHUT_RD)

    def new_tip(self, reorganise=False):
        with self.lock:
            self.height += not reorganise
            self.branch += 1
            self.jobs = []
            self.new_template()

    def new_template(self):
        with self.lock:
            self.templates += 1
            self.jobs.append(self.job(pre_pow(self.height, self.branch, self.templates,
                                              self.version)))
            self.repeat_job()

    def job(self, header):
        return {"difficulty": self.difficulty, "height": self.height,
                "job_id": self.job_id(header), "pre_pow": header}

    def repeat_job(self):
        with self.lock:
            for client in self.clients:
                if client in self.logged_in or not self.needs_login:
                    self.push(client)

    def broadcast(self, data):
        with self.lock:
            for client in self.clients:
                self.write(client, data)

    def job_id(self, header):
        return len(self.jobs)

    def push(self, client):
        self.send(client, {"id": "Stratum", "jsonrpc": "2.0", "method": "job",
                           "params": self.jobs[-1]})

    def dialect(self, reply):
        return reply

    def answer(self, client, method, params):
        if method == "login":
            self.logged_in.add(client)
        elif self.needs_login and client not in self.logged_in:
            return None, {"code": -32500, "message": "Login first"}
        elif method == "getjobtemplate" and self.syncing:
            return None, {"code": -32000, "message": "Node is syncing - Please wait"}
        elif method == "getjobtemplate":
            return self.jobs[-1], None
        elif method == "submit":
            job = next((job for job in self.jobs if job["job_id"] == params["job_id"]
                        and job["height"] == params["height"]), None)
            self.shares.append({**params, "pre_pow": job and job["pre_pow"]})
            if not job:
                return None, {"code": -32503, "message": "Solution submitted too late"}
            if self.refusal:
                return None, self.refusal
        return "ok", None

    def send(self, client, message):
        self.write(client, json.dumps(message).encode() + (b"\r\n" if self.bytewise else b"\n"))

    def write(self, client, data):
        if self.silent:
            return
        with contextlib.suppress(OSError):
            if not self.bytewise:
                return client.sendall(data)
            for byte in data:
                client.sendall(bytes([byte]))
                time.sleep(0.0002)

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                client, _ = self.listener.accept()
                self.connections += 1
                threading.Thread(target=self._serve, args=(client,), daemon=True).start()

    def _serve(self, client):
        with contextlib.suppress(OSError, ValueError):
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if self.tls:
                client = self.tls.wrap_socket(client, server_side=True)
            if self.up:
                self._converse(client)
        with self.lock:
            self.clients = [other for other in self.clients if other is not client]
            self.logged_in.discard(client)
        client.close()

    def _converse(self, client):
        with self.lock:
            self.write(client, self.greeting)
            self.clients.append(client)
        with client.makefile("rb") as lines:
            for line in lines:
                request = json.loads(line)
                time.sleep(self.delay)
                with self.lock:
                    self.requests.append(request)
                    self.reply(client, request)

    def reply(self, client, request):
        result, error = self.answer(client, request["method"], request["params"])
        if request["method"] != "submit" or not self.ignores_shares:
            self.send(client, self.dialect({
                "id": request["id"], "jsonrpc": "2.0", "method": request["method"],
                "result": result, "error": error}))


def make_certificate(folder):
    """The file of one that localhost has signed for itself, and a server's context with it."""
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                    "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=localhost", "-addext",
                    "subjectAltName=DNS:localhost", "-keyout", key, "-out", certificate],
                   check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    return certificate, context


def serve(test, kind=GrinNode, **options):
    pool = kind(**options)
    test.addCleanup(pool.close)
    return pool


class MwcNode(GrinNode):
    version = 2

    def job_id(self, header):
        return self.templates


class TwoMiners(GrinNode):
    needs_login = True

    def dialect(self, reply):
        return {key: value for key, value in reply.items() if value is not None}


class Btcpool(TwoMiners):
    def job_id(self, header):
        return zlib.crc32(header.encode()) | 1 << 31


class GrinPool(GrinNode):
    needs_login = True

    def push(self, client):
        super().push(client)
        self.send(client, {"id": "0", "method": "getjobtemplate", "result": self.jobs[-1]})

    def dialect(self, reply):
        return reply if reply["error"] else {**reply, "id": "rig-7"}


class OpenGrinPool(GrinNode):
    """Refuses every login in several lines, the last without its end, and then relays a node."""

    def answer(self, client, method, params):
        if method == "login":
            self.write(client, json.dumps({"id": "5", "method": "login", "error": {
                "code": -32500, "message": "login incorrect"}}, indent=3).encode())
        return super().answer(client, method, params)


class EpicNode(GrinNode):
    """Judges a share's difficulty as Epic Cash's node does, for graphs of test sizes."""

    version = 6
    algorithm = "cuckoo"
    least_difficulty = 2 * (2 << 9) * 15  # half of all C15 cycles reach it

    def job(self, header):
        totals = struct.pack(">Q", 4) + b"".join(struct.pack(">BQ", n, 99) for n in range(4))
        header = header[:2 * 226] + (totals + struct.pack(">I", 13)).hex()
        return {**super().job(header), "algorithm": self.algorithm, "epochs": [],
                "difficulty": [["randomx", 4000], ["cuckoo", self.least_difficulty]],
                "block_difficulty": [["randomx", 1], ["cuckoo", 4 * self.least_difficulty]]}

    @staticmethod
    def difficulty_of(share):
        bits, proof = share["pow"]["Cuckoo"]
        digest = proof_hash(proof, bits, b"\0")
        return ((2 << abs(bits - 24)) * bits << 64) // int.from_bytes(digest[:8], "big")

    def answer(self, client, method, params):
        if method == "getjobtemplate" and params != {"algorithm": "cuckoo"}:
            return None, {"code": -32600, "message": "Invalid Request"}
        if method == "submit" and self.difficulty_of(params) < self.least_difficulty:
            return None, {"code": -32501, "message": "Share rejected due to low difficulty"}
        return super().answer(client, method, params)


class OneJobId(GrinNode):
    """Refreshes its job under one id, and takes shares for the earlier ones."""

    def job_id(self, header):
        return 0


class PollOnlyNode(GrinNode):
    def push(self, client):
        pass


class TariPool(GrinNode):
    """XMRig's kind of stratum, for CR15, with a prefix that is told only at the login."""

    needs_login = True
    prefix_bytes = 2
    algo = "cuckaroo"

    def __init__(self, **options):
        self.prefixes, self.seen = {}, set()
        super().__init__(**options)

    def job(self, header):
        return {"algo": self.algo, "blob": hashlib.sha256(header.encode()).hexdigest(),
                "height": self.height, "job_id": str(self.templates),
                "target": struct.pack("<Q", (2**64 - 1) // self.difficulty).hex()}

    def push(self, client):
        self.send(client, {"jsonrpc": "2.0", "method": "job", "params": self.jobs[-1]})

    def dialect(self, reply):
        return {"id": reply["id"], "result": reply["result"],
                "error": reply["error"] and {"code": -1, "message": reply["error"]}}

    def answer(self, client, method, params):
        if method == "login":
            if params["login"] == "banned":
                return None, "Invalid payment address provided"
            self.logged_in.add(client)
            self.prefixes[client] = (f"{0xf0 + self.connections:02x}" * 8)[:2 * self.prefix_bytes]
            return {"id": "s7", "status": "OK",
                    "job": {**self.jobs[-1], "xn": self.prefixes[client]}}, None
        if params["id"] != "s7" or method not in ("submit", "keepalived"):
            raise ValueError("it hangs up on what it does not know")
        return self.judge(client, params) if method == "submit" else ("KEEPALIVED", None)

    def judge(self, client, share):
        job = next((job for job in self.jobs if job["job_id"] == share["job_id"]), None)
        self.shares.append({**share, "blob": job and job["blob"]})
        digest = proof_hash(share["pow"], 15)
        if not job:
            return None, "Block outdated"
        if share["result"] != digest.hex() or not share["nonce"].startswith(self.prefixes[client]):
            return None, "Invalid Nonce"
        least = (2**64 - 1) // struct.unpack("<Q", bytes.fromhex(job["target"]))[0]
        if (2**256 - 1) // int.from_bytes(digest, "big") < least:
            return None, "Low difficulty share"
        return True, None


class TariBridge(TariPool):
    """Wants numbers for ids, gives its errors as strings, and knows a share by its nonce."""

    algo = "C29"

    def reply(self, client, request):
        if not isinstance(request["id"], int):
            raise ValueError("it hangs up on an id that is no number")
        super().reply(client, request)

    def dialect(self, reply):
        return {"id": reply["id"], "result": reply["result"] or "", "error": reply["error"] or ""}

    def judge(self, client, share):
        if share["nonce"] in self.seen:
            return None, "Duplicate nonce "
        self.seen.add(share["nonce"])
        return super().judge(client, share)
