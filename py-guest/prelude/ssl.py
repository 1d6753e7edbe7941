"""As much of `ssl` as HTTP clients need in order to start.

The host makes every connection and checks every certificate, so a context's settings have no effect.
"""

import enum

from _guest.adapters import NO_SOCKETS, refusing

OPENSSL_VERSION = "OpenSSL is not in the sandbox; nocturn makes each connection"
OPENSSL_VERSION_INFO = (3, 0, 0, 0, 0)
OPENSSL_VERSION_NUMBER = 0x30000000
HAS_ALPN = HAS_NEVER_CHECK_COMMON_NAME = HAS_SNI = HAS_TLSv1_2 = HAS_TLSv1_3 = True

PROTOCOL_SSLv23 = PROTOCOL_TLS = 2
PROTOCOL_TLSv1_2 = 5
PROTOCOL_TLS_CLIENT = 16
OP_ALL = OP_NO_COMPRESSION = OP_NO_SSLv2 = OP_NO_SSLv3 = OP_NO_TICKET = OP_NO_TLSv1 = OP_NO_TLSv1_1 = 0
VERIFY_DEFAULT = VERIFY_X509_PARTIAL_CHAIN = VERIFY_X509_STRICT = 0

VerifyMode = enum.IntEnum("VerifyMode", ["CERT_NONE", "CERT_OPTIONAL", "CERT_REQUIRED"], start=0)
CERT_NONE, CERT_OPTIONAL, CERT_REQUIRED = VerifyMode
Purpose = enum.Enum("Purpose", ["SERVER_AUTH", "CLIENT_AUTH"])
TLSVersion = enum.IntEnum(
    "TLSVersion", ["MINIMUM_SUPPORTED", "TLSv1", "TLSv1_1", "TLSv1_2", "TLSv1_3", "MAXIMUM_SUPPORTED"]
)


class SSLError(OSError): ...


class SSLCertVerificationError(SSLError, ValueError): ...


class SSLEOFError(SSLError): ...


class SSLSyscallError(SSLError): ...


class SSLWantReadError(SSLError): ...


class SSLWantWriteError(SSLError): ...


CertificateError = SSLCertVerificationError


class SSLSocket:
    __init__ = refusing("ssl.SSLSocket", NO_SOCKETS)


class SSLContext:
    check_hostname = True
    options = verify_flags = 0
    post_handshake_auth = None
    verify_mode = CERT_REQUIRED

    wrap_bio = wrap_socket = refusing("ssl", NO_SOCKETS)
    load_cert_chain = refusing("A client certificate", "the host makes each connection, and sends none")

    def __init__(self, protocol: int = PROTOCOL_TLS_CLIENT) -> None:
        self.protocol = protocol

    def _leave_to_the_host(self, *args: object, **named: object) -> None:
        """Takes a setting of the host's. `[net] ca` in nocturn.toml adds a certificate to those that it trusts."""

    load_default_certs = load_verify_locations = set_alpn_protocols = set_ciphers = _leave_to_the_host


def create_default_context(*args: object, **named: object) -> SSLContext:
    return SSLContext()


_create_default_https_context = _create_stdlib_context = _create_unverified_context = create_default_context
