"""Where the server may listen, and the names that it answers to."""

import ipaddress
from urllib.parse import urlsplit

from satpred.errors import SatpredError
from satpred.i18n import _
from satpred.settings import Server

SHORTEST_PASSWORD = 12


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(unmapped(host)).is_loopback
    except ValueError:
        return host == "localhost"


def unmapped(host: str) -> str:
    """An IPv4 address as itself, where a dual-stack socket reports it in IPv6 form."""
    return host.removeprefix("::ffff:")


def host_name(netloc: str) -> str:
    """The lower-case name in a Host header, without its port; empty if there is none."""
    try:
        return urlsplit(f"//{netloc}").hostname or ""
    except ValueError:
        return ""


def local_name(address: str) -> str:
    """What reaches a server on this address from the same computer."""
    return {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)


def local_url(address: str, port: int) -> str:
    name = local_name(address)
    return f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}"


def check_exposure(address: str, server: Server) -> None:
    """Refuse to be reached from other computers, directly or by a proxy, without a password."""
    for host in server.hosts:
        if "*" in host or "/" in host or not host_name(host):
            raise SatpredError(
                _(
                    "“{host}” in the settings is not a host name; "
                    "write one such as satpred.example.org.",
                    host=host,
                )
            )
    if server.password and len(server.password) < SHORTEST_PASSWORD:
        raise SatpredError(
            _(
                "The password is too short to guard a server; use at least {count} characters.",
                count=SHORTEST_PASSWORD,
            )
        )
    open_at = [host for host in (address, *map(host_name, server.hosts)) if not is_loopback(host)]
    if open_at and not server.password:
        raise SatpredError(
            _(
                "Serving at {host} would open every study to the network; "
                "set a password in SATPRED_PASSWORD first.",
                host=open_at[0] or "0.0.0.0",
            )
        )
