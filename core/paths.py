"""Where naysay keeps the user's files."""

import os
from pathlib import Path

import platformdirs


def default_database() -> Path:
    if named := os.environ.get("NAYSAY_DB"):
        return Path(named).expanduser()
    return platformdirs.user_data_path("naysay") / "naysay.db"


def config_folder() -> Path:
    return Path(os.environ.get("NAYSAY_CONFIG") or platformdirs.user_config_path("naysay"))


def config_path() -> Path:
    return config_folder() / "config.toml"


def cache_folder() -> Path:
    return Path(os.environ.get("NAYSAY_CACHE") or platformdirs.user_cache_path("naysay"))
