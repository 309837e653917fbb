"""How `serve` treats its clients."""
import socket

from harness import g1_log
from serving import ServeCase

MOST_CLIENTS = 64


class Http(ServeCase):
    def connect(self, request=b""):
        client = self.enterContext(socket.socket())
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        client.settimeout(20)
        client.connect(("127.0.0.1", int(self.address.split(":")[1])))
        client.sendall(request)
        return client

    def test_it_has_only_its_own_pages_and_changes_nothing(self):
        log = self.write("logs/gc.log", g1_log([1]))
        self.serve()
        self.assertEqual(self.get("/metrics?a=b")[0], 200)
        for path in ("/gc.log", str(log), "/metrics/"):
            self.assertEqual(self.get(path), (404, "there is no such page\n"))
        for method in ("POST", "PUT", "DELETE"):
            self.assertEqual(self.get("/metrics", method=method)[0], 405)

    def test_head_has_no_body(self):
        self.serve()
        with self.connect(b"HEAD /metrics HTTP/1.0\r\n\r\n").makefile("rb") as answer:
            self.assertRegex(answer.read(), rb"(?s)\AHTTP/1.0 200.*\r\n\r\n\Z")

    def test_the_size_of_a_request_is_bounded(self):
        self.serve()
        self.assertEqual(self.get("/healthz", headers={"Cookie": "a" * 16_000})[0], 200)
        self.assertEqual(self.get("/healthz", headers={"Cookie": "a" * 16_500})[0], 400)
        self.assertEqual(self.get("/healthz", data=b"a")[0], 413)

    def test_one_client_too_many_ends_the_oldest(self):
        self.serve()
        idle = [self.connect() for _ in range(MOST_CLIENTS)]
        self.assertEqual(self.get("/healthz")[0], 200)
        self.assertEqual(idle[0].recv(1), b"")
        idle[1].sendall(b"GET /healthz HTTP/1.0\r\n\r\n")
        self.assertEqual(idle[1].recv(12), b"HTTP/1.0 200")

    def test_clients_that_do_not_read_stall_neither_reading_nor_scrapes(self):
        self.serve()
        for i in range(400):
            self.write(f"logs/app{i}/gc.log", g1_log([1]))
        self.expect_that(lambda: sum(self.by_log("pause_seconds_count").values()), 400)
        for path in (b"/metrics", b"/report.json", b"/"):
            self.connect(b"GET %s HTTP/1.1\r\n\r\n" % path).close()
            self.connect(b"GET %s HTTP/1.1\r\n\r\n" % path).recv(1)
        self.connect(b"GET /met")
        self.write("logs/late/gc.log", g1_log([1]))
        self.expect_that(lambda: sum(self.by_log("pause_seconds_count").values()), 401)
        self.connect(b"GET /report.json HTTP/1.1\r\n\r\n")
