"""A vector as the catalog stores it: one signed byte for each dimension.

Only its direction matters, so it needs no scale. A cosine comes back to within about 0.001.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ingest.encoders.local import Vectors

_TINY = 1e-12  # A served embedder may give a vector of zeros.


def packed(vector: Vectors) -> bytes:
    data: bytes = (vector * (127 / max(abs(vector).max(), _TINY))).round().astype("i1").tobytes()
    return data


def unpacked(stored: Sequence[bytes]) -> Vectors:
    """A row of unit length for each."""
    import numpy as np

    vectors = np.frombuffer(b"".join(stored), np.int8).astype(np.float32)
    vectors = vectors.reshape(len(stored), -1 if stored else 0)
    vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors)).clip(_TINY)[:, None]
    return vectors


def repacked(half_precision: bytes) -> bytes:
    """From the two bytes a dimension of catalog formats 1 and 2."""
    import numpy as np

    return packed(np.frombuffer(half_precision, "<f2").astype(np.float32))
