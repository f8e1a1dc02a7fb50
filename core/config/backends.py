"""The registry of backends: the ways to reach a seat, and what each can do.

Code outside `naysay.providers` asks `seat.backend` what it needs to know, and never compares a provider's
name. The registry is plain data, so the fold and replay can use it without loading a client.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Backend:
    name: str
    # The class that makes its calls, as "module:Class". The gateway imports it on first use.
    driver: str
    # It has a way to carry tool calls, images, and a schema for the reply. A given model may still refuse.
    tools: bool = False
    images: bool = False
    schemas: bool = False
    # Its price is known to be nothing. Otherwise the seat or its provider must state one.
    free: bool = False
    # It is reached at an address, which the seat may set, and may take a key.
    networked: bool = False
    # Its replies are written beforehand, in the file that the seat's model names.
    scripted: bool = False
    # A person carries each prompt to a model and pastes the reply back.
    manual: bool = False
    # Its models run on this machine's CPU, one call at a time.
    built_in: bool = False
    # It is a coding agent: a program of the user's, with its own login and its own tools.
    agent: bool = False
    # The fewest reply tokens that a call for a record gets, whatever the seat's `max_tokens`.
    min_record_tokens: int = 0


HTTP = Backend(
    "http", "naysay.providers.http.backend:HttpDriver", tools=True, images=True, schemas=True, networked=True
)
BUILT_IN = Backend(
    "local",
    "naysay.providers.local.backend:LocalDriver",
    tools=True,
    schemas=True,
    free=True,
    built_in=True,
    # Its prose is kept short, but a record that is cut off is of no use.
    min_record_tokens=640,
)
AGENT = Backend("agent", "naysay.providers.agents.backend:AgentDriver", agent=True)
# The agents whose every tool `naysay.providers.agents.recipes` removes.
CONFINABLE_AGENTS = ("claude", "gemini", "opencode")
MANUAL = Backend("manual", "naysay.providers.manual:ManualDriver", free=True, manual=True)
SCRIPTED = Backend(
    "script", "naysay.providers.scripted:ScriptDriver", tools=True, schemas=True, free=True, scripted=True
)

# By the provider in a seat's `provider/model`. Every other provider is a preset of the HTTP backend.
BACKENDS = {backend.name: backend for backend in (AGENT, BUILT_IN, MANUAL, SCRIPTED)}


def backend_of(provider: str) -> Backend:
    return BACKENDS.get(provider, HTTP)
