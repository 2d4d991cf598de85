"""Where the server listens, the names that it answers to, and the rule that TLS guards the network."""

import ipaddress
import socket
from urllib.parse import urlsplit

import psutil

from bedside.errors import BedsideError
from bedside.settings import Settings

_EVERY_ADDRESS = ("0.0.0.0", "::")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def require_tls_beyond_loopback(settings: Settings) -> None:
    if settings.proxy and not settings.public_url:
        raise BedsideError("With a proxy, set public_url to the https:// address that people type.")
    if settings.proxy:
        for network in settings.proxy.split(","):
            try:
                ipaddress.ip_network(network.strip())
            except ValueError as error:
                raise BedsideError(f"The setting proxy is wrong: {error}.") from error
    if settings.tls_key and not settings.tls_certificate:
        raise BedsideError("tls_key is set without tls_certificate.")
    if not (is_loopback(settings.host) or settings.tls_certificate or settings.proxy):
        raise BedsideError(
            f"Listening on {settings.host} needs TLS. Use --tablets, or set tls_certificate or proxy."
        )


def host_names(settings: Settings) -> list[str]:
    """The names and addresses by which others reach this server, the likeliest first."""
    names = [urlsplit(settings.public_url).hostname or ""] if settings.public_url else []
    if settings.host not in _EVERY_ADDRESS:
        return [*names, settings.host.lower()]
    machine = socket.gethostname().lower()
    return [*names, *_network_addresses(), machine, f"{machine.partition('.')[0]}.local"]


def url(settings: Settings, port: int) -> str:
    if settings.public_url:
        return f"{settings.public_url.rstrip('/')}/"
    host = host_names(settings)[0]
    scheme = "https" if settings.tls_certificate else "http"
    return f"{scheme}://{f'[{host}]' if ':' in host else host}:{port}/"


def listen(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server((settings.host, settings.port), family=family)
    except OSError as error:
        raise BedsideError(
            f"Cannot listen on {settings.host}, port {settings.port}: {error.strerror}."
        ) from error
    # Inherited by each connection. Without it, a small frame can wait 40 ms for the one before.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _network_addresses() -> list[str]:
    """The busiest interface comes first: the others are often a container's or a virtual machine's."""
    traffic = psutil.net_io_counters(pernic=True)
    interfaces = sorted(
        psutil.net_if_addrs().items(),
        key=lambda pair: -traffic[pair[0]].bytes_recv if pair[0] in traffic else 0,
    )
    return [
        address.address
        for _, addresses in interfaces
        for address in addresses
        if address.family == socket.AF_INET and not is_loopback(address.address)
    ]
