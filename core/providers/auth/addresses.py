"""Where a seat's calls go."""

import ipaddress
import re
from urllib.parse import urlsplit

from naysay.config.models import SeatSpec
from naysay.errors import UsageError
from naysay.providers.auth import environment
from naysay.providers.catalog.presets import PRESETS, Preset

_ADDRESS = re.compile(r"https?://(?:[\w.-]+|\[[0-9a-f:.]+\])(?::\d{1,5})?(?:/[\w.~%:+=,@/-]*)?", re.I | re.A)
_ENDPOINT = re.compile(r"/(?:chat/completions|messages|api/chat)$")


def address_of(seat: SeatSpec) -> str:
    preset = PRESETS[seat.provider]
    if seat.base_url:
        return tidy(seat.base_url, preset, f"base_url of '{seat.model}'")
    if address := usual_address(preset):
        return address
    raise UsageError(
        f"'{seat.model}' needs an address. Set the seat's base_url, such as "
        f'"{"https://NAME.openai.azure.com" if preset.hosted else "http://127.0.0.1:8000/v1"}", '
        f"or the variable {preset.variable}."
    )


def own_address(preset: Preset) -> str | None:
    """The provider's address, as built in or as the user's own environment has it."""
    if named := environment.exported(preset.variable):
        return tidy(named, preset, preset.variable)
    return preset.address


def usual_address(preset: Preset) -> str | None:
    """Azure has no common address, so there a `.env` file may give it. Its key then needs consent."""
    address = own_address(preset)
    if address is None and preset.hosted and (named := environment.lookup(preset.variable)):
        return tidy(named, preset, f"{preset.variable} in .env")
    return address


def tidy(address: str, preset: Preset, place: str) -> str:
    """The base that a dialect adds its paths to. No message repeats the address, which may hold a key."""
    address = address.strip()
    if re.search(r"^(?:[^/]*//)?[^/]*@|[?#]", address):
        raise UsageError(
            f"{place} has a user name, a password or a query in it, and addresses are recorded. "
            "Give the bare address, and name the key's variable with api_key_env."
        )
    if "://" not in address:
        address = _with_scheme(address, preset)
    if not _is_valid(address):
        raise UsageError(f'{place} is not a web address. Write it like "http://127.0.0.1:8000/v1".')
    parts = urlsplit(address)
    host = re.sub(r"^0\.0\.0\.0(?=:|$)", "127.0.0.1", parts.netloc.lower())
    return f"{parts.scheme}://{host}{_base_path(_ENDPOINT.sub('', parts.path.rstrip('/')), preset)}"


def _is_valid(address: str) -> bool:
    try:
        return bool(_ADDRESS.fullmatch(address)) and urlsplit(address).port != 0
    except ValueError:
        return False


def _with_scheme(address: str, preset: Preset) -> str:
    if preset.dialect == "ollama":
        host, slash, path = address.partition("/")
        host = f"127.0.0.1{host}" if host.startswith(":") else host
        port = "" if re.search(r":\d+$", host) else ":11434"
        return f"http://{host}{port}{slash}{path}"
    # Elsewhere a guess could send a key in the clear.
    guess = f"http://{address}"
    return guess if _is_valid(guess) and on_this_machine(guess) else address


def _base_path(path: str, preset: Preset) -> str:
    """Each provider's own SDK takes its address with or without the version, so both must work here."""
    if preset.name == "azure":
        return re.sub(r"/openai(/.*)?$", "", path) + "/openai"
    if preset.dialect == "ollama":
        return re.sub(r"/(v1|api)$", "", path)
    if preset.dialect == "anthropic":
        return path.removesuffix("/v1") + "/v1"
    return path or ("/v1" if preset.name in ("lmstudio", "llamacpp", "vllm") else "")


def on_this_machine(address: str) -> bool:
    host = urlsplit(address).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def host_of(address: str) -> str:
    return urlsplit(address).netloc


def origin_of(address: str) -> str:
    return f"{urlsplit(address).scheme}://{host_of(address)}"
