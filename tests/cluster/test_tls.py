"""Credentials and trust reach every request, through a TLS proxy in front of the real cluster."""

import hashlib
import ssl
from base64 import b64encode
from contextlib import ExitStack

import pytest
import trustme
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization

from tests.logs import guesses
from tests.proxy import Proxy
from tests.runtime.test_backfill import DAY

SECRET = "c2VjcmV0a2V5"


def without_key_usage(authority):
    """As Elasticsearch up to 8.16 generates its own."""
    key = serialization.load_pem_private_key(authority.private_key_pem.bytes(), None)
    old = x509.load_pem_x509_certificate(authority.cert_pem.bytes())
    validity = old.not_valid_before_utc, old.not_valid_after_utc
    kept = [each for each in old.extensions if not isinstance(each.value, x509.KeyUsage)]
    builder = x509.CertificateBuilder(old.issuer, old.subject, old.public_key(), 1, *validity, kept)
    return builder.sign(key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)


@pytest.fixture
def secured(rig, upstream, monkeypatch, tmp_path):
    authority = trustme.CA()
    (tmp_path / "generated-ca.pem").write_bytes(without_key_usage(authority))
    (tmp_path / "other-ca.pem").write_bytes(without_key_usage(trustme.CA()))
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    authority.issue_cert("logwarden").private_key_and_cert_chain_pem.write_to_path("client.pem")
    (tmp_path / "secret").write_text(SECRET + "\n")
    rig.ingest(guesses(5))

    def start(needs_client_certificate=False, host="127.0.0.1", **settings):
        certificate = authority.issue_cert(host)
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        certificate.configure_cert(tls)
        if needs_client_certificate:
            authority.configure_trust(tls)
            tls.verify_mode = ssl.CERT_REQUIRED
        proxy = stack.enter_context(Proxy(upstream, tls).running())
        der = ssl.PEM_cert_to_DER_cert(certificate.cert_chain_pems[0].bytes().decode())
        known = {
            "fingerprint": hashlib.sha256(der).hexdigest(),
            # A Cloud ID names the host <cluster>.<domain>, and this one is 127.0.0.1.
            "cloud_id": "test:" + b64encode(f"0.0.1:{proxy.server_port}$127$k".encode()).decode(),
        }
        for name, value in ({"url": proxy.url} | settings).items():
            monkeypatch.setenv(f"LOGWARDEN_ELASTICSEARCH__{name.upper()}", value.format(**known))
        return proxy

    with ExitStack() as stack:
        yield start


BASIC = "Basic " + b64encode(f"lw:{SECRET}".encode()).decode()


@pytest.mark.parametrize(
    ("settings", "authorization"),
    [
        ({"ca_file": "ca.pem", "api_key": SECRET}, f"ApiKey {SECRET}"),
        ({"ca_file": "generated-ca.pem"}, None),
        ({"fingerprint": "{fingerprint}", "username": "lw", "password_file": "secret"}, BASIC),
        (
            {"ca_file": "ca.pem", "cloud_id": "{cloud_id}", "api_key_file": "secret"},
            f"ApiKey {SECRET}",
        ),
        (
            {"ca_file": "ca.pem", "client_cert": "client.pem", "needs_client_certificate": True},
            None,
        ),
    ],
    ids=["key", "CA without key usage", "fingerprint", "cloud id", "client certificate"],
)
def test_each_way_to_connect(rig, secured, cli, settings, authorization):
    proxy = secured(**settings)

    cli(*DAY)

    assert rig.evidence_count() == 5
    assert {request.headers.get("authorization") for request in proxy.requests} == {authorization}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "Set elasticsearch.ca_file"),
        ({"fingerprint": "00" * 32}, "ingerprint"),
        ({"ca_file": "other-ca.pem"}, "certificate verify failed"),
        ({"ca_file": "generated-ca.pem", "host": "192.0.2.1"}, "mismatch"),
    ],
    ids=["unknown authority", "wrong fingerprint", "other authority", "other host"],
)
def test_an_untrusted_server_is_sent_nothing(secured, cli, settings, message):
    proxy = secured(api_key=SECRET, **settings)

    assert message in cli("setup", status=1).output
    assert proxy.requests == []


def test_a_refusal_shows_no_secret(secured, cli):
    secured(ca_file="ca.pem", api_key=SECRET).fault = lambda request: (401, {"error": "no"})

    output = cli("doctor", status=1).output

    assert "Check elasticsearch.api_key" in output
    assert SECRET not in output
