"""A certificate for a ward that has none, and the authority that its tablets are told to trust.

The authority's key signs this one certificate and is never written down, so a tablet that trusts it
trusts nothing else.
"""

import ipaddress
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from bedside.records.disk import make_private_folder, write_private

# Apple's devices refuse a server certificate that lasts more than 825 days.
_LIFETIME = timedelta(days=800)
_RENEW_WITHIN = timedelta(days=14)


@dataclass(frozen=True, slots=True)
class WardCertificate:
    server: Path  # the certificate and its key
    authority: Path

    @property
    def fingerprint(self) -> str:
        certificate = x509.load_pem_x509_certificate(self.authority.read_bytes())
        return certificate.fingerprint(hashes.SHA256()).hex(" ").upper()


def ward_certificate(data: Path, hosts: Sequence[str]) -> WardCertificate:
    """The one made before, unless it is running out or lacks the first host. Tablets must trust a new one."""
    folder = data / "tls"
    files = WardCertificate(folder / "server.pem", folder / "ward.crt")
    if not (files.server.exists() and _still_serves(files.server, hosts[0])):
        make_private_folder(folder)
        files.server.unlink(missing_ok=True)
        _issue(files, [*hosts, "localhost", "127.0.0.1"])
    return files


def _still_serves(path: Path, host: str) -> bool:
    certificate = x509.load_pem_x509_certificate(path.read_bytes())
    names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    return (
        _general_name(host) in names and certificate.not_valid_after_utc > datetime.now(UTC) + _RENEW_WITHIN
    )


def _issue(files: WardCertificate, hosts: Sequence[str]) -> None:
    authority_key, server_key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
    issuer = _name(f"Bedside ward authority {datetime.now(UTC):%Y-%m-%d %H:%M:%S}")

    def begin(subject: x509.Name, key: ec.EllipticCurvePrivateKey) -> x509.CertificateBuilder:
        is_authority = key is authority_key
        start = datetime.now(UTC) - timedelta(days=1)
        usage = x509.KeyUsage(
            digital_signature=not is_authority,
            key_cert_sign=is_authority,
            crl_sign=is_authority,
            content_commitment=False,
            key_encipherment=False,
            data_encipherment=False,
            key_agreement=False,
            encipher_only=False,
            decipher_only=False,
        )
        signer = x509.AuthorityKeyIdentifier.from_issuer_public_key(authority_key.public_key())
        return (
            x509.CertificateBuilder(issuer, subject, key.public_key(), x509.random_serial_number())
            .not_valid_before(start)
            .not_valid_after(start + _LIFETIME)
            .add_extension(x509.BasicConstraints(is_authority, 0 if is_authority else None), critical=True)
            .add_extension(usage, critical=True)
            .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
            .add_extension(signer, critical=False)
        )

    authority = begin(issuer, authority_key).sign(authority_key, hashes.SHA256())
    server = (
        begin(_name("Bedside"), server_key)
        .add_extension(x509.SubjectAlternativeName(map(_general_name, dict.fromkeys(hosts))), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(authority_key, hashes.SHA256())
    )
    key_text = server_key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    write_private(files.authority, authority.public_bytes(Encoding.PEM))
    write_private(files.server, server.public_bytes(Encoding.PEM) + key_text)


def _name(common_name: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, common_name)])


def _general_name(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ipaddress.ip_address(host))
    except ValueError:
        return x509.DNSName(host.encode("idna").decode())
