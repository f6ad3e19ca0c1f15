"""Tell what was deleted from what is only out of reach, on a disk that is not mounted."""

import os
from pathlib import PurePath


def device_of(path: str) -> str:
    """The device of the nearest folder that is there, from the path upwards; "" if none is."""
    for folder in (path, *map(str, PurePath(path).parents)):
        if os.path.isdir(folder):
            return str(os.stat(folder).st_dev)
    return ""


def mount_points_above(path: str) -> list[str]:
    """The path and its parents, where a disk is mounted on them."""
    return [
        str(each) for each in (PurePath(path), *PurePath(path).parents) if os.path.ismount(each)
    ]


def placeholder_of(path: str) -> str:
    """What iCloud leaves in place of a file that it has taken off the disk."""
    folder, name = os.path.split(path)
    return os.path.join(folder, f".{name}.icloud")
