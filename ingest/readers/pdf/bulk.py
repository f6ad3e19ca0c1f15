"""Ask PDFium one question about many characters or objects.

PDFium answers for one at a time, and a browser draws each letter as an object of its own. Mapping a
bare C function over ready-made arguments takes a fraction of the time of pypdfium2's checked calls,
which would cost more than parsing the page.
"""

import ctypes
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2.raw as raw
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Codes = NDArray[np.int32]
Colours = NDArray[np.uint8]
Address = int
"""Of a page object or a font. It holds only while the page is open."""
Handle = object
"""An address as a C argument, which is worth keeping for several calls."""

_BATCH = 1024
_FIELDS = 4


class _IntegerFunction(ctypes._CFuncPtr):  # type: ignore[name-defined,misc]
    """With no result type at all, ctypes reads an int, a quarter sooner than when told to."""

    _flags_ = ctypes.PYFUNCTYPE(None)._flags_


def _bare(function: Any, result: Any = int) -> Any:
    bare: Any = ctypes.cast(
        function, _IntegerFunction if result is int else ctypes.PYFUNCTYPE(result)
    )
    bare.argtypes = None
    return bare


def _codes(function: Any) -> Callable[[Sequence[Handle]], Codes]:
    bare = _bare(function)
    return lambda objects: np.fromiter(map(bare, objects), np.int32, len(objects))


def _by_index(function: Any, result: Any) -> Callable[[Address, Iterable[int]], list[Any]]:
    bare = _bare(function, result)
    return lambda owner, indexes: list(map(bare, repeat(_handle(owner)), indexes))


page_objects = _by_index(raw.FPDFPage_GetObject, ctypes.c_void_p)
form_objects = _by_index(raw.FPDFFormObj_GetObject, ctypes.c_void_p)
objects_of_characters = _by_index(raw.FPDFText_GetTextObject, ctypes.c_void_p)
character_codes = _by_index(raw.FPDFText_GetUnicode, ctypes.c_uint)
character_angles = _by_index(raw.FPDFText_GetCharAngle, ctypes.c_float)
object_types = _codes(raw.FPDFPageObj_GetType)
render_modes = _codes(raw.FPDFTextObj_GetTextRenderMode)
segment_counts = _codes(raw.FPDFPath_CountSegments)

_font = _bare(raw.FPDFTextObj_GetFont, ctypes.c_void_p)
_loose_box = _bare(raw.FPDFText_GetLooseCharBox)
_bounds = _bare(raw.FPDFPageObj_GetBounds)
_fill_colour = _bare(raw.FPDFPageObj_GetFillColor)
_draw_mode = _bare(raw.FPDFPath_GetDrawMode)
_handle = ctypes.c_void_p.from_param

# PDFium is for one thread at a time, so one buffer serves every call.
_buffer = (ctypes.c_float * (_FIELDS * _BATCH))()
_floats = np.ctypeslib.as_array(_buffer).reshape(_BATCH, _FIELDS)
_integers = _floats.view(np.uint32)
_slots = [
    [ctypes.byref(_buffer, 4 * (_FIELDS * row + field)) for row in range(_BATCH)]
    for field in range(_FIELDS)
]


def address_of(pointer: Any) -> Address:
    return ctypes.addressof(pointer.contents)


def handles(objects: Iterable[Address]) -> list[Handle]:
    return list(map(_handle, objects))


def as_object(address: Address) -> Any:
    """A page object as pypdfium2's own functions take it."""
    return ctypes.cast(address, raw.FPDF_PAGEOBJECT)


def fonts(objects: Iterable[Handle]) -> Iterator[Address | None]:
    return map(_font, objects)


def character_boxes(layer: Address, indexes: Sequence[int]) -> Floats:
    """Left, top, right and bottom of the room that each character has in its line."""
    return _rows(indexes, lambda batch: map(_loose_box, repeat(_handle(layer)), batch, _slots[0]))


def object_bounds(objects: Sequence[Handle]) -> Floats:
    """Left, top, right and bottom."""
    left, top, right, bottom = _slots
    return _rows(objects, lambda batch: map(_bounds, batch, left, bottom, right, top))


def fill_colours(objects: Sequence[Handle]) -> Colours:
    """Red, green, blue and opacity. All are 0 for a pattern."""
    return _rows(objects, lambda batch: map(_fill_colour, batch, *_slots), np.uint8)


def draw_modes(paths: Sequence[Handle]) -> tuple[list[bool], list[bool]]:
    """Which are filled, and which are stroked."""
    modes = _rows(paths, lambda batch: map(_draw_mode, batch, *_slots[:2]), bool)
    filled, stroked = modes[:, :2].T.tolist()
    return filled, stroked


def _rows(items: Sequence[Any], calls: Any, dtype: Any = float) -> NDArray[Any]:
    rows = np.empty((len(items), _FIELDS), dtype)
    for start in range(0, len(items), _BATCH):
        batch = items[start : start + _BATCH]
        answers = (_floats if dtype is float else _integers)[: len(batch)]
        answers.fill(0)  # A call that fails writes nothing.
        deque(calls(batch), maxlen=0)
        rows[start : start + _BATCH] = answers
    return rows
