"""Ask PDFium one question about many characters or objects.

PDFium answers for one at a time. Mapping a bare C function over ready-made arguments takes a
fraction of the time of pypdfium2's checked calls, which would cost more than parsing the page.
"""

import ctypes
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2.raw as raw
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]
Address = int
"""Of a page object or a font. It holds only while the page is open."""

_BATCH = 1024
_FIELDS = 4


def _bare(function: Any, result: Any = ctypes.c_int) -> Any:
    bare: Any = ctypes.cast(function, ctypes.PYFUNCTYPE(result))
    bare.argtypes = None
    return bare


def _for_each(
    function: Any, result: Any = ctypes.c_int
) -> Callable[[Iterable[Address]], list[int]]:
    bare = _bare(function, result)
    bare.argtypes = [ctypes.c_void_p]
    return lambda objects: list(map(bare, objects))


def _by_index(function: Any, result: Any) -> Callable[[Any, Iterable[int]], list[Any]]:
    bare = _bare(function, result)
    return lambda owner, indexes: list(map(bare, repeat(_pointer(owner)), indexes))


page_objects = _by_index(raw.FPDFPage_GetObject, ctypes.c_void_p)
form_objects = _by_index(raw.FPDFFormObj_GetObject, ctypes.c_void_p)
objects_of_characters = _by_index(raw.FPDFText_GetTextObject, ctypes.c_void_p)
character_codes = _by_index(raw.FPDFText_GetUnicode, ctypes.c_uint)
character_angles = _by_index(raw.FPDFText_GetCharAngle, ctypes.c_float)
object_types = _for_each(raw.FPDFPageObj_GetType)
render_modes = _for_each(raw.FPDFTextObj_GetTextRenderMode)
segment_counts = _for_each(raw.FPDFPath_CountSegments)
fonts = _for_each(raw.FPDFTextObj_GetFont, ctypes.c_void_p)

_loose_box = _bare(raw.FPDFText_GetLooseCharBox)
_bounds = _bare(raw.FPDFPageObj_GetBounds)
_fill_colour = _bare(raw.FPDFPageObj_GetFillColor)
_draw_mode = _bare(raw.FPDFPath_GetDrawMode)
_pointer = ctypes.c_void_p.from_param

# PDFium is for one thread at a time, so one buffer serves every call.
_buffer = (ctypes.c_float * (_FIELDS * _BATCH))()
_answers = np.ctypeslib.as_array(_buffer).reshape(_BATCH, _FIELDS)
_slots = [
    [ctypes.byref(_buffer, 4 * (_FIELDS * row + field)) for row in range(_BATCH)]
    for field in range(_FIELDS)
]


def address_of(pointer: Any) -> Address:
    return ctypes.addressof(pointer.contents)


def as_object(address: Address) -> Any:
    """A page object as pypdfium2's own functions take it."""
    return ctypes.cast(address, raw.FPDF_PAGEOBJECT)


def character_boxes(layer: Address, indexes: Sequence[int]) -> Floats:
    """Left, top, right and bottom of the room that each character has in its line."""
    return _rows(indexes, lambda batch: map(_loose_box, repeat(_pointer(layer)), batch, _slots[0]))


def object_bounds(objects: list[Address]) -> Floats:
    """Left, top, right and bottom."""
    left, top, right, bottom = _slots
    return _rows(
        objects, lambda batch: map(_bounds, map(_pointer, batch), left, bottom, right, top)
    )


def fill_colours(objects: list[Address]) -> Floats:
    """Red, green, blue and opacity, up to 255. All are 0 for a pattern."""
    return _rows(objects, lambda batch: map(_fill_colour, map(_pointer, batch), *_slots), np.uint32)


def draw_modes(paths: list[Address]) -> tuple[list[bool], list[bool]]:
    """Which are filled, and which are stroked."""
    modes = _rows(
        paths, lambda batch: map(_draw_mode, map(_pointer, batch), *_slots[:2]), np.uint32
    )
    filled, stroked = (modes[:, :2] > 0).T.tolist()
    return filled, stroked


def _rows(items: Sequence[int], calls: Any, dtype: Any = np.float32) -> Floats:
    rows = np.empty((len(items), _FIELDS))
    for start in range(0, len(items), _BATCH):
        batch = items[start : start + _BATCH]
        answers = _answers[: len(batch)]
        answers.fill(0)  # A call that fails writes nothing.
        deque(calls(batch), maxlen=0)
        rows[start : start + _BATCH] = answers.view(dtype)
    return rows
