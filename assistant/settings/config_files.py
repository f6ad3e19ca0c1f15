"""The two files that settings can come from."""

import io
import json
import os
from pathlib import Path
from typing import Any

from platformdirs import user_config_path

from assistant.errors import SettingsError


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
        config = tomllib.loads(_read_text(path))
    except (OSError, ValueError) as error:
        raise SettingsError(f"Could not read {path}: {error}.") from error
    servers = config.pop("mcp_servers", {})
    if not isinstance(servers, dict):
        raise SettingsError(f"In {path}, each MCP server needs an [mcp_servers.NAME] table.")
    return config, servers


def read_dotenv(path: Path) -> dict[str, str | None]:
    """The file may be a stranger's, so it never enters the environment or reads from it."""
    if not path.is_file() or not os.access(path, os.R_OK):
        return {}
    from dotenv.parser import parse_stream

    lines = parse_stream(io.StringIO(_read_text(path, errors="replace")))
    return {line.key: line.value for line in lines if line.key}


def _read_text(path: Path, errors: str = "strict") -> str:
    """UTF-8, or the UTF-16 that PowerShell writes."""
    data = path.read_bytes()
    return data.decode(json.detect_encoding(data), errors)
