"""The invitation: this machine's address on the local network, and a link's QR code."""

import socket
from ipaddress import ip_address

import psutil
import segno


def find_local_address() -> str | None:
    """Return the IPv4 address that friends most likely reach. Home networks precede containers and VPNs."""
    statuses = psutil.net_if_stats()
    addresses = [
        entry.address
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == socket.AF_INET and name in statuses and statuses[name].isup
    ]
    usable = [text for text in addresses if not (ip_address(text).is_loopback or ip_address(text).is_link_local)]
    return max(usable, key=lambda text: (text.startswith("192.168."), text.startswith("10.")), default=None)


def encode_qr_code(text: str) -> list[list[int]]:
    """Return the rows of a QR code, with 1 for a dark module."""
    return [list(row) for row in segno.make_qr(text).matrix]
