"""The HTTP connections that all seats share, with the user's proxies and certificates."""

import os
import ssl
import urllib.request
from urllib.parse import urlsplit

import certifi
import httpx
import truststore

from naysay.errors import UsageError
from naysay.providers.auth.addresses import host_of, on_this_machine

_BUNDLES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")
# Chromium's spelling for "proxy even this machine", as an entry of NO_PROXY.
_PROXY_LOOPBACK = "<-loopback>"


class Connections:
    def __init__(self) -> None:
        # One client a route: by proxy, and by whether it needs certificates, which are slow to load.
        self._routes: dict[tuple[str | None, bool], httpx.AsyncClient] = {}
        self._addresses: dict[str, httpx.AsyncClient] = {}

    def to(self, address: str) -> httpx.AsyncClient:
        if address not in self._addresses:
            route = (proxy_for(address), address.startswith("https:"))
            if route not in self._routes:
                self._routes[route] = _client(*route)
            self._addresses[address] = self._routes[route]
        return self._addresses[address]

    async def aclose(self) -> None:
        clients, self._routes, self._addresses = self._routes.values(), {}, {}
        for client in clients:
            await client.aclose()


def proxy_for(address: str) -> str | None:
    proxies = urllib.request.getproxies()
    if on_this_machine(address):
        if _PROXY_LOOPBACK not in proxies.get("no", ""):
            return None
    elif urllib.request.proxy_bypass(host_of(address)):
        return None
    proxy = proxies.get(urlsplit(address).scheme) or proxies.get("all")
    return proxy if not proxy or "://" in proxy else f"http://{proxy}"


def _client(proxy: str | None, secure: bool) -> httpx.AsyncClient:
    try:
        return httpx.AsyncClient(
            proxy=proxy,
            verify=_certificates() if secure else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
            trust_env=False,
            follow_redirects=False,
            # Pings defeat a read timeout, so each call keeps its own deadline.
            timeout=httpx.Timeout(None, connect=15),
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=64),
            headers={"user-agent": "naysay"},
        )
    except ImportError:
        raise UsageError(
            "A SOCKS proxy needs the socksio package. Install it, or use an HTTP proxy."
        ) from None
    except (ValueError, httpx.InvalidURL):
        raise UsageError(
            "The proxy in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY is not an address like http://proxy:3128."
        ) from None


def _certificates() -> ssl.SSLContext:
    """The usual authorities, the system's, and any that the user names."""
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(cafile=certifi.where())
    for variable in _BUNDLES:
        if bundle := os.environ.get(variable):
            try:
                context.load_verify_locations(cafile=bundle)
            except OSError:
                raise UsageError(
                    f"{variable} names {bundle}, which is not a readable file of PEM certificates."
                ) from None
    return context
