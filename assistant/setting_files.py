"""The two files that settings can come from."""

import io
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from platformdirs import user_config_path

from assistant.errors import SettingsError


@dataclass(frozen=True, slots=True)
class McpServer:
    """An `[mcp_servers.NAME]` table: a command to start, or the address of a running server."""

    name: str
    command: str | None = None
    args: tuple[str, ...] = ()
    env: dict[str, str] = field(default_factory=dict, repr=False)
    cwd: str | None = None
    url: str | None = field(default=None, repr=False)
    trusted: bool = False
    """Its tools run without asking."""
    timeout: float = 30.0
    """Seconds for starting, and for each call."""


def config_path() -> Path:
    chosen = os.environ.get("IBID_CONFIG")
    default = user_config_path("ibid", appauthor=False) / "config.toml"
    return Path(chosen).expanduser().absolute() if chosen else default


def read_config(path: Path) -> tuple[dict[str, Any], tuple[McpServer, ...]]:
    if not path.exists():
        return {}, ()
    import tomllib

    try:
        config = tomllib.loads(_read_text(path))
    except (OSError, ValueError) as error:
        raise SettingsError(f"Could not read {path}: {error}.") from error
    servers = config.pop("mcp_servers", {})
    if not isinstance(servers, dict):
        raise SettingsError(f"In {path}, each MCP server needs an [mcp_servers.NAME] table.")
    return config, tuple(_mcp_server(name, table, path) for name, table in servers.items())


def read_dotenv(path: Path) -> dict[str, str | None]:
    """The file may be a stranger's, so it never enters the environment or reads from it."""
    if not path.is_file() or not os.access(path, os.R_OK):
        return {}
    from dotenv.parser import parse_stream

    lines = parse_stream(io.StringIO(_read_text(path)))
    return {line.key: line.value for line in lines if line.key}


def _read_text(path: Path) -> str:
    data = path.read_bytes()
    if data.isascii() and b"\0" not in data:
        return data.decode()
    import chardet

    return data.decode(chardet.detect(data)["encoding"] or "utf-8", errors="replace")


_SERVER_FIELDS: dict[str, tuple[type, ...]] = {
    "command": (str,),
    "args": (list,),
    "env": (dict,),
    "cwd": (str,),
    "url": (str,),
    "trusted": (bool,),
    "timeout": (int, float),
}


def _mcp_server(name: str, table: Any, path: Path) -> McpServer:
    where = f"In {path}, [mcp_servers.{name}]"
    if not isinstance(table, dict) or ("command" in table) == ("url" in table):
        raise SettingsError(f"{where} needs either a command or a url.")
    for key, value in table.items():
        if key not in _SERVER_FIELDS:
            raise SettingsError(f"{where} has {key!r}, which is none of {[*_SERVER_FIELDS]}.")
        if not isinstance(value, _SERVER_FIELDS[key]):
            raise SettingsError(f"{where} has the wrong type of value for {key!r}.")
    args = tuple(map(str, table.pop("args", ())))
    env = {key: str(value) for key, value in table.pop("env", {}).items()}
    return McpServer(name, args=args, env=env, **table)
