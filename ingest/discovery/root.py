"""The paths that a collection follows: how they are named, and whether they are still there."""

import os
import time
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal

from ingest.system.disks import device_of, placeholder_of
from ingest.system.paths import is_under, resolved

FORGOTTEN_AFTER_SECONDS = 30 * 86_400
"""For a one-off path that lies unused, and for an ingested one that stays gone."""


@dataclass(frozen=True, slots=True)
class SyncRequest:
    paths: Sequence[str] = ()
    """Absolute, with their links unresolved. With none, it is every ingested path."""
    purpose: Literal["keep", "follow", "visit", "revisit"] = "keep"
    """`keep` is `ingest PATH`, and `follow` a later sync of it. `visit` is `--from PATH`, and
    `revisit` is a conversation that remembers it. Only the first of each pair names the path, so
    only that overrides what keeps it out."""
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()

    @property
    def is_one_off(self) -> bool:
        return self.purpose in ("visit", "revisit")


class Presence(Enum):
    HERE = auto()
    GONE = auto()
    """Deleted or renamed."""
    OUT_OF_REACH = auto()
    """On a disk that is unplugged, in the cloud, or behind a permission."""


@dataclass(frozen=True, slots=True)
class Root:
    """Each stored file belongs to the innermost root that holds it."""

    path: str
    one_off: bool = False
    """It was given to `--from`, and is searched only when it is named again."""
    overrides: bool = False
    """The user named it although a rule of theirs already kept it out."""
    spellings: tuple[str, ...] = ()
    """The absolute paths by which it was named, which may run through links."""
    device: str = ""
    mount_points: tuple[str, ...] = ()
    """Those above it and within it, when it was last scanned."""
    seen: float = 0
    """When it was last scanned, in seconds since the epoch."""

    def targets(self) -> dict[str, str]:
        """Where each spelling leads now. One that leads nowhere is taken to lead here."""
        return {
            each: resolved(each) if os.path.exists(each) else self.path
            for each in self.spellings or [self.path]
        }

    @property
    def presence(self) -> Presence:
        if self.spellings in ((), (self.path,)) and os.path.isfile(self.path):
            return Presence.HERE  # `ingest *.pdf` makes thousands of these.
        if self.path not in self.targets().values():
            return Presence.GONE
        if self._is_empty() and self._is_unmounted(self.path):  # A bare mount point.
            return Presence.OUT_OF_REACH
        return self.presence_of(self.path)

    def presence_of(self, path: str) -> Presence:
        try:
            os.stat(path)
        except (FileNotFoundError, NotADirectoryError):
            is_away = self._is_unmounted(path) or os.path.lexists(placeholder_of(path))
            return Presence.OUT_OF_REACH if is_away else Presence.GONE
        except OSError:
            return Presence.OUT_OF_REACH
        return Presence.HERE

    def has_lapsed(self) -> bool:
        is_old = time.time() > self.seen + FORGOTTEN_AFTER_SECONDS
        is_gone = self.presence is Presence.GONE
        return (is_old or is_gone) if self.one_off else (is_old and is_gone)

    def unmounted(self) -> list[str]:
        return [each for each in self.mount_points if not os.path.ismount(each)]

    def _is_unmounted(self, path: str) -> bool:
        if any(is_under(path, each) for each in self.unmounted()):
            return True
        # Another disk may stand in the same place. Numbers of devices can change at a restart, so
        # they are asked only when all of the root is missing.
        is_elsewhere = bool(self.device) and device_of(self.path) != self.device
        return is_elsewhere and (not os.path.lexists(self.path) or self._is_empty())

    def _is_empty(self) -> bool:
        try:
            with os.scandir(self.path) as entries:
                return not any(entries)
        except OSError:
            return False
