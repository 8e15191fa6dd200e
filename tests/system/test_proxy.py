"""Pools behind a SOCKS5 proxy."""

import contextlib
import select
import socket
import socketserver
import threading

from harness import SystemTest, free_port
from scripted_pool import make_certificate, serve

ADMITTED = b"\5\0"
OPENED = b"\5\0\0\3\5relay\0\1"


class Tunnel(socketserver.StreamRequestHandler):
    """Leads to loopback whatever the host, and notes what was asked for."""

    def handle(self):
        with contextlib.suppress(OSError, IndexError):
            self.rfile.read(self.rfile.read(2)[1])
            self.wfile.write(self.server.greeting)
            is_name = self.rfile.read(4)[3] == 3
            host = self.rfile.read(self.rfile.read(1)[0] if is_name else 4)
            port = int.from_bytes(self.rfile.read(2), "big")
            self.server.hosts.append(host)
            self.wfile.write(self.server.verdict)
            if self.server.verdict == OPENED:
                self.relay(port)

    def relay(self, port):
        with socket.create_connection(("127.0.0.1", port)) as pool:
            far_end = {pool: self.request, self.request: pool}
            while data := (near_end := select.select(far_end, [], [])[0][0]).recv(65536):
                far_end[near_end].sendall(data)


class Proxy(SystemTest):
    def proxy(self, greeting=ADMITTED, verdict=OPENED):
        server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Tunnel)
        server.daemon_threads = True
        server.greeting, server.verdict, server.hosts = greeting, verdict, []
        server.address = f"127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        return server

    def test_it_looks_up_the_names(self):
        proxy, pool = self.proxy(), serve(self)
        for host in ("pool.onion", "127.0.0.1"):
            self.mine("--pool", f"{host}:{pool.port}", "--socks5", proxy.address, "--user=").earns()
        self.assertEqual(proxy.hosts, [b"pool.onion", bytes([127, 0, 0, 1])])

    def test_tls_through_it_checks_the_pools_name(self):
        certificate, context = make_certificate(self.folder())
        proxy, pool = self.proxy(), serve(self, tls=context)

        def mine(host, *flags):
            return self.mine("--pool", f"stratum+ssl://{host}:{pool.port}", "--user=", "--socks5",
                             proxy.address, *flags, environment={"SSL_CERT_FILE": str(certificate)})
        mine("pool.onion").wait_for_log("mismatch")
        self.assertEqual(pool.requests, [])
        mine("localhost").earns()
        unchecked = mine("pool.onion", "--tls-verify", "off")
        unchecked.earns()
        unchecked.wait_for_log("its certificate is not checked")

    def test_no_fault_of_it_leads_to_a_direct_connection(self):
        pool = serve(self)
        for proxy, advice in (
                (f"127.0.0.1:{free_port()}", "cannot connect"),
                (self.proxy(greeting=b"HTTP/1.1 400").address, "does not speak SOCKS5"),
                (self.proxy(greeting=b"\5\xff").address, "wants a login"),
                (self.proxy(greeting=b"\5").address, "did not reach the pool in time"),
                (self.proxy(verdict=b"\5\4\0\1\0\0\0\0\0\0").address, "unknown or unreachable"),
                (self.proxy(verdict=b"\5\0\0\x09\0").address, "not SOCKS5")):
            miner = self.mine("--pool", pool.address, "--socks5", proxy, timeout=0.5)
            miner.wait_for_log(advice)
            self.assertIn(f"proxy {proxy}: ", miner.log)
            miner.stop()
        self.assertEqual(pool.connections, 0)
