import ssl
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from importlib import import_module
from ipaddress import ip_address

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from naysay.config.models import SeatSpec
from naysay.errors import UsageError
from naysay.providers.http.connections import proxy_for
from support.calls import ask, ready
from support.servers import ModelServer


@pytest.fixture
def certificate(tmp_path):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=test")
    signed = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, path = serialization.Encoding.PEM, tmp_path / "server.pem"
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(signed.public_bytes(pem) + secret)
    return path


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", None])
async def test_a_private_certificate_is_trusted_only_when_named(gateway, certificate, monkeypatch, variable):
    if variable:
        monkeypatch.setenv(variable, str(certificate))
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate)
    async with ModelServer(tls=tls) as server:
        reply = await ask(gateway, server.seat())
    if variable:
        assert reply.ending == "stop"
    else:
        assert (server.requests, reply.fault.retryable) == ([], False)
        assert "SSL_CERT_FILE" in reply.fault.message


async def test_a_certificate_file_that_is_missing_is_named(gateway, server, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", "nowhere.pem")
    with pytest.raises(UsageError, match=r"SSL_CERT_FILE names nowhere\.pem"):
        await ready(gateway, server.seat(base_url=server.url.replace("http", "https")))


async def test_other_machines_are_reached_through_the_proxy_and_this_one_is_not(gateway, server, monkeypatch):
    async with ModelServer(lambda call: "By proxy") as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.replace("http://", "me:word@"))
        far = await ask(gateway, SeatSpec(model="compat/m", base_url="http://models.example.test/v1"))
        near = await ask(gateway, server.seat())
    assert (far.text, near.text) == ("By proxy", "Hello there.")
    assert proxy.calls[0].headers["proxy-authorization"] == "Basic bWU6d29yZA=="


@pytest.mark.parametrize(
    ("exempt", "address", "proxied"),
    [
        (".example.test,::1/128", "https://models.example.test/v1", False),
        ("other.test", "https://models.example.test/v1", True),
        ("", "http://localhost:8000/v1", False),
        ("", "http://[::1]:8000/v1", False),
        ("<-loopback>", "http://127.0.0.1:8000/v1", True),
    ],
)
def test_no_proxy_is_obeyed(monkeypatch, exempt, address, proxied):
    monkeypatch.setenv("ALL_PROXY", "http://proxy.test:3128")
    monkeypatch.setenv("NO_PROXY", exempt)
    assert proxy_for(address) == ("http://proxy.test:3128" if proxied else None)


async def test_a_proxy_that_is_no_address_is_refused_without_its_password(gateway, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", "gopher://me:hunter2@127.0.0.1")
    with pytest.raises(UsageError, match="HTTP_PROXY") as refusal:
        await ready(gateway, SeatSpec(model="compat/m", base_url="http://models.example.test/v1"))
    assert "hunter2" not in str(refusal.value)


async def test_a_malformed_host_name_is_a_fault(gateway, server, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", server.url)
    reply = await ask(gateway, SeatSpec(model="compat/m", base_url="http://xn--a.test/v1"))
    assert (reply.ending, reply.fault.kind) == ("error", "network")


async def test_the_systems_own_certificate_store_is_asked(gateway, certificate, monkeypatch):
    """truststore's hook for this system stands in for a keychain that holds the server's authority."""

    @contextmanager
    def keychain(context):
        context.load_verify_locations(certificate)
        yield

    monkeypatch.setattr(import_module("truststore._api"), "_configure_context", keychain)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate)
    async with ModelServer(tls=tls) as server:
        assert (await ask(gateway, server.seat())).ending == "stop"
