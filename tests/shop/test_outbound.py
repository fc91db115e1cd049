"""Every connection here goes to this file's own server: names are resolved by a stub."""

import datetime
import ssl
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from shop import outbound


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.seen.append((self.path, body))
        if self.path.startswith("/drip"):
            return self.drip()
        self.send_response({"/moved": 307, "/broken": 500}.get(self.path, 200))
        self.send_header("Location", "/")
        self.end_headers()
        self.wfile.write(b"0123456789")

    do_POST = do_GET

    def drip(self):
        self.wfile.write(b"HTTP/1.0 200 OK\r\n" + (b"\r\n" if self.path == "/drip-body" else b""))
        with suppress(OSError):
            for _ in range(1000):
                self.wfile.write(b"x")
                time.sleep(0.02)

    def log_message(self, *args):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(outbound, "resolve", lambda host: ["127.0.0.1"])
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen, server.host = [], f"till.example:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def certificate(folder, name):
    key, subject = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=t")
    years = [datetime.datetime(year, 1, 1, tzinfo=datetime.UTC) for year in (2000, 2200)]
    builder = x509.CertificateBuilder(subject, subject, key.public_key(), 1, *years)
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName(name)]), False)
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    (path := folder / "server.pem").write_bytes(
        builder.sign(key, hashes.SHA256()).public_bytes(pem)
        + key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    )
    return path


def test_which_addresses_count_as_public():
    inner = ["10.0.0.1", "100.64.0.1", "224.0.0.1", "::1", "fe80::1", "fec0::1", "::ffff:10.0.0.1"]
    assert not any(map(outbound.is_public, [*inner, "64:ff9b::a00:1", "2002:a00:1::"]))
    assert all(map(outbound.is_public, ["11.0.0.1", "2600::1"]))


def test_a_private_host_is_called_only_when_it_is_allowed(server):
    for allowed in ([], ["other.example"], ["till.example:1"]):
        with pytest.raises(outbound.Forbidden, match="not public"):
            outbound.post(f"https://{server.host}/", b"news", allowed=allowed)
        with pytest.raises(outbound.Forbidden, match="does not start with https"):
            outbound.check(f"http://{server.host}/", allowed=allowed)
    assert server.seen == []
    for allowed in (["till.example"], [server.host]):
        assert outbound.post(f"http://{server.host}/", b"news", allowed=allowed).status == 200
    assert server.seen == [("/", b"news")] * 2


@pytest.mark.parametrize("url", ["", "https://", "https://[", "file:///a", "https://a.example:x/"])
def test_what_is_no_address_is_refused(server, url):
    with pytest.raises(outbound.Forbidden):
        outbound.get(url)


def test_redirects_and_long_answers(server):
    url, allowed = f"http://{server.host}", [server.host]
    with pytest.raises(outbound.OutboundError, match="answered 307"):
        outbound.get(f"{url}/moved", allowed=allowed)
    assert outbound.post(f"{url}/moved", b"", allowed=allowed).status == 307
    assert [path for path, _ in server.seen] == ["/moved", "/moved"]
    assert outbound.get(url, max_bytes=10, allowed=allowed).headers["location"] == "/"
    with pytest.raises(outbound.TooLarge):
        outbound.get(url, max_bytes=9, allowed=allowed)
    reply = outbound.post(f"{url}/broken", b"", max_bytes=4, allowed=allowed)
    assert (reply.status, reply.body) == (500, b"0123")


@pytest.mark.parametrize("path", ["/drip-headers", "/drip-body"])
def test_a_server_that_drips_is_cut_off(server, path):
    with pytest.raises(outbound.OutboundError, match="in time"):
        outbound.get(f"http://{server.host}{path}", seconds=0.2, allowed=[server.host])


def test_a_certificate_must_be_trusted_and_name_the_host(server, monkeypatch, tmp_path):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path := certificate(tmp_path, "till.example"))
    accept = server.socket.accept
    server.get_request = lambda: (context.wrap_socket(accept()[0], server_side=True), ("", 0))
    monkeypatch.setattr(outbound, "is_public", lambda address: address == "127.0.0.1")
    with pytest.raises(outbound.OutboundError, match="cannot be reached"):
        outbound.get(f"https://{server.host}/")
    monkeypatch.setenv("SSL_CERT_FILE", str(path))
    with pytest.raises(outbound.OutboundError, match="cannot be reached"):
        outbound.get(f"https://other.example:{server.server_port}/")
    assert outbound.get(f"https://{server.host}/").body == b"0123456789"
    assert len(server.seen) == 1
