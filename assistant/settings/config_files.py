"""The user's config file."""

import os
from pathlib import Path
from typing import Any

from platformdirs import user_config_path

from assistant.errors import SettingsError
from ingest import IbidError


def config_path() -> Path:
    chosen = os.environ.get("IBID_CONFIG")
    default = user_config_path("ibid", appauthor=False) / "config.toml"
    return Path(chosen).expanduser().absolute() if chosen else default


def read_config(path: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    """The settings, and the tables of the MCP servers."""
    if not path.exists():
        return {}, {}
    import tomllib

    try:
        config = tomllib.loads(read_text(path))
    except (OSError, ValueError, IbidError) as error:
        raise SettingsError(f"Could not read {path}: {error}.") from error
    servers = config.pop("mcp_servers", {})
    if not isinstance(servers, dict):
        raise SettingsError(f"In {path}, each MCP server needs an [mcp_servers.NAME] table.")
    return config, servers


def read_text(path: Path) -> str:
    from ingest.text.decoding import decode

    return decode(path.read_bytes())
