"""The agents that naysay knows: how to start each, and how to take its tools away.

Every setting goes by flag, variable or request, so an agent's own files and login are left as they are.
"""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from naysay.config.models import SeatSpec

# Stands in for an agent's own system prompt, which is about editing code.
SYSTEM_PROMPT = "Follow the instructions in the user's message, and answer in text."


@dataclass(frozen=True)
class Setup:
    """What is added to an agent's command line, its environment and each of its conversations."""

    arguments: tuple[str, ...] = ()
    env: dict[str, str] = field(default_factory=dict)
    meta: dict[str, Any] = field(default_factory=dict)
    # The mode in which it asks before it acts.
    mode: str | None = None


@dataclass(frozen=True)
class Recipe:
    title: str
    command: tuple[str, ...]
    # The vendor's own program, which the user logs in with.
    program: str
    install: str
    login: str
    # Takes a folder for its settings files, and whether the seat may have tools.
    setup: Callable[[Path, bool], Setup]
    lab: str | None = None
    context: int | None = None
    # The user's standing instructions, which it reads whatever naysay sets.
    instructions: str | None = None


def _written(path: Path, text: str) -> str:
    path.write_text(text, "utf-8")
    return str(path)


def _claude(folder: Path, tools: bool) -> Setup:
    options: dict[str, Any] = {"settingSources": [], "persistSession": False, "strictMcpConfig": True}
    # Without the first two, "@/some/path" in a peer's reply would attach that file.
    disabled = ("ATTACHMENTS", "FILE_MENTIONS", "AUTO_MEMORY")
    return Setup(
        env={"CLAUDE_CODE_MAX_RETRIES": "0"} | {f"CLAUDE_CODE_DISABLE_{name}": "1" for name in disabled},
        meta={
            "systemPrompt": SYSTEM_PROMPT,
            "claudeCode": {"options": options | ({} if tools else {"tools": []})},
        },
        mode="default",
    )


def _codex(folder: Path, tools: bool) -> Setup:
    features = ["multi_agent", "plugins", "apps", "memories", "goals"]
    features += [] if tools else ["shell_tool", "unified_exec", "view_image"]
    config = {
        "model_instructions_file": _written(folder / "system.md", SYSTEM_PROMPT),
        "web_search": "disabled",
        "features": dict.fromkeys(features, False),
    }
    return Setup(env=_merged("CODEX_CONFIG", config) | {"INITIAL_AGENT_MODE": "read-only"}, mode="read-only")


def _gemini(folder: Path, tools: bool) -> Setup:
    rule = f'[[rule]]\ntoolName = "*"\ndecision = "{"ask_user" if tools else "deny"}"\npriority = 999\n'
    policy = _written(folder / "policy.toml", rule)
    return Setup(
        ("--policy", policy, "--extensions", "none", "--allowed-mcp-server-names", "none"),
        # The workspace is the seat's empty folder.
        {
            "GEMINI_SYSTEM_MD": _written(folder / "system.md", SYSTEM_PROMPT),
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
        },
        mode="default",
    )


def _opencode(folder: Path, tools: bool) -> Setup:
    permission = {"*": "ask" if tools else "deny"}
    build = {"prompt": SYSTEM_PROMPT, "permission": permission}
    config = {
        "share": "disabled",
        "permission": permission,
        "agent": {"build": build, "title": {"disable": True}},
    }
    switches = ("PURE", "DISABLE_AUTOUPDATE", "DISABLE_LSP_DOWNLOAD", "DISABLE_CLAUDE_CODE")
    env = _merged("OPENCODE_CONFIG_CONTENT", config) | {f"OPENCODE_{name}": "1" for name in switches}
    return Setup(env=env, mode="build")


def _merged(variable: str, config: dict[str, Any]) -> dict[str, str]:
    """Lay `config` over the JSON that the user has in this variable, which may name their provider."""
    try:
        return {variable: json.dumps(json.loads(os.environ.get(variable) or "{}") | config)}
    except (ValueError, TypeError):
        return {variable: json.dumps(config)}


RECIPES = {
    "claude": Recipe(
        "Claude Code",
        ("claude-agent-acp",),
        "claude",
        "npm install -g @agentclientprotocol/claude-agent-acp@latest (it needs Node 22)",
        "run `claude`, then /login",
        _claude,
        "anthropic",
        200_000,
    ),
    "codex": Recipe(
        "Codex",
        ("codex-acp",),
        "codex",
        "npm install -g @agentclientprotocol/codex-acp",
        "run `codex login`",
        _codex,
        "openai",
        200_000,
        "~/.codex/AGENTS.md",
    ),
    "gemini": Recipe(
        "Gemini CLI",
        ("gemini", "--acp"),
        "gemini",
        "npm install -g @google/gemini-cli",
        "run `gemini`, then /auth",
        _gemini,
        "google",
        200_000,
        "~/.gemini/GEMINI.md",
    ),
    "opencode": Recipe(
        "OpenCode",
        ("opencode", "acp"),
        "opencode",
        "npm install -g opencode-ai",
        "run `opencode auth login`",
        _opencode,
        instructions="~/.config/opencode/AGENTS.md",
    ),
}


def recipe_of(seat: SeatSpec) -> Recipe | None:
    return RECIPES.get(seat.agent or "")


def command_of(seat: SeatSpec) -> tuple[str, ...]:
    recipe = recipe_of(seat)
    return seat.command or (recipe.command if recipe else ())


def title_of(seat: SeatSpec) -> str:
    recipe = recipe_of(seat)
    return recipe.title if recipe else f"The agent '{seat.agent}'"
