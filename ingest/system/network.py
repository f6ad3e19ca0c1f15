"""URLs, and which requests go through the user's proxy."""

import ipaddress
from typing import Any
from urllib.parse import urlsplit

from ingest.errors import IbidError


def without_secrets(url: str) -> str:
    """A URL without its password or query."""
    scheme, slashes, rest = url.partition("?")[0].rpartition("://")
    return scheme + slashes + rest.rpartition("@")[2]


def is_loopback(url: str) -> bool:
    """Whether a URL or a bare host names this machine. Servers often print theirs as 0.0.0.0."""
    host = (urlsplit(url if "://" in url else f"//{url}").hostname or "").rstrip(".")
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_loopback or address.is_unspecified


def http_client(kind: Any, url: str, **options: Any) -> Any:
    """An httpx2 client of this class for a URL. Loopback never goes through a proxy."""
    import httpx2

    options["follow_redirects"] = False  # A redirect could carry the key or the text away.
    if is_loopback(url):
        # Without `trust_env` it would also overlook the certificates that the environment names.
        return kind(trust_env=False, verify=httpx2.create_ssl_context(), **options)
    try:
        return kind(**options)
    except (ValueError, httpx2.InvalidURL):
        raise IbidError(
            "The proxy in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY cannot be used. Its URL must begin "
            "with http://, https:// or socks5://."
        ) from None
