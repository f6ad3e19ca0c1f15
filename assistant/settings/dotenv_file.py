"""The working folder's `.env`, which may be a stranger's, and whether the user trusts it.

Whoever owns a key can read what is sent with it. So the file never enters the environment, and
its keys and its model wait for the user's answer.
"""

import hashlib
import io
import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from assistant.settings.config_files import read_text
from ingest import IbidError
from ingest.system.paths import data_folder, make_private


@dataclass(frozen=True, slots=True)
class DotEnv:
    path: str = ""
    digest: str = ""
    """Of its path and its content, so that an answer holds for neither a copy nor an edit."""
    values: Mapping[str, str] = field(default_factory=dict, repr=False)

    @classmethod
    def read(cls) -> Self:
        with suppress(OSError, IbidError):  # It may be a folder, or another program's secret.
            if (path := Path(".env").absolute()).is_file():
                from dotenv import dotenv_values

                text = read_text(path)
                found = dotenv_values(stream=io.StringIO(text), interpolate=False)
                digest = hashlib.sha256(os.fsencode(path) + b"\0" + text.encode()).hexdigest()
                values = {name: (value or "").strip() for name, value in found.items()}
                return cls(str(path), digest, {name: v for name, v in values.items() if v})
        return cls()

    @property
    def is_trusted(self) -> bool | None:
        """The user's answer for this file as it now is, or None if they have given none."""
        with suppress(OSError):
            if self.digest:
                return self._record.read_text("ascii") == "yes"
        return None

    def remember(self, is_trusted: bool) -> None:
        make_private(data_folder())
        make_private(self._record.parent)
        self._record.write_text("yes" if is_trusted else "no", "ascii")

    @property
    def _record(self) -> Path:
        return data_folder() / "dotenv" / self.digest
