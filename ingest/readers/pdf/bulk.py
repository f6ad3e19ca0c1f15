"""Ask PDFium one question about many characters or objects.

PDFium answers for one at a time, and a browser draws each letter as an object of its own. Mapping a
bare C function over ready-made arguments takes a fraction of the time of pypdfium2's checked calls,
which would cost more than parsing the page.
"""

import ctypes
import struct
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
import pypdfium2.raw as raw
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Codes = NDArray[np.int8]
Colours = NDArray[np.uint8]
Address = int
"""Of a page object or a font. It holds only while the page is open."""
Fetch = Callable[[Iterable[int]], list[Address]]
"""Gives the objects of a page or a form by their numbers."""

_BATCH = 256
"""Few enough for the objects and their arguments to stay in the processor's cache."""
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


def _for_each(function: Any, result: Any = int) -> Callable[[Iterable[Address]], list[Any]]:
    bare = _bare(function, result)
    return lambda objects: list(map(bare, map(_pointer, objects)))


def _by_index(function: Any, result: Any) -> Callable[[Address, Iterable[int]], list[Any]]:
    bare = _bare(function, result)
    return lambda owner, indexes: list(map(bare, repeat(_pointer(owner)), indexes))


page_objects = _by_index(raw.FPDFPage_GetObject, ctypes.c_void_p)
form_objects = _by_index(raw.FPDFFormObj_GetObject, ctypes.c_void_p)
objects_of_characters = _by_index(raw.FPDFText_GetTextObject, ctypes.c_void_p)
character_codes = _by_index(raw.FPDFText_GetUnicode, ctypes.c_uint)
character_angles = _by_index(raw.FPDFText_GetCharAngle, ctypes.c_float)
object_types = _for_each(raw.FPDFPageObj_GetType)
segment_counts = _for_each(raw.FPDFPath_CountSegments)
fonts = _for_each(raw.FPDFTextObj_GetFont, ctypes.c_void_p)

_font = _bare(raw.FPDFTextObj_GetFont, ctypes.c_void_p)
_render_mode = _bare(raw.FPDFTextObj_GetTextRenderMode)
_loose_box = _bare(raw.FPDFText_GetLooseCharBox)
_bounds = _bare(raw.FPDFPageObj_GetBounds)
_fill_colour = _bare(raw.FPDFPageObj_GetFillColor)
_draw_mode = _bare(raw.FPDFPath_GetDrawMode)
_pointer = ctypes.c_void_p.from_param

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


def as_object(address: Address) -> Any:
    """A page object as pypdfium2's own functions take it."""
    return ctypes.cast(address, raw.FPDF_PAGEOBJECT)


class Paint(NamedTuple):
    """How each object of a page or a form is drawn."""

    modes: Codes
    """The render mode, which is "unknown" for all but text."""
    colours: Colours
    """Red, green, blue and opacity of the fill. All are 0 for a pattern."""
    fonts: set[Address | None]


def paint_of(fetch: Fetch, count: int, with_fonts: bool) -> Paint:
    """These are the only questions that are put to every object."""
    modes: list[int] = []
    used: set[Address | None] = set()

    def ask(numbers: range) -> Iterator[int]:
        objects = list(map(_pointer, fetch(numbers)))
        modes.extend(map(_render_mode, objects))
        if with_fonts:
            used.update(map(_font, objects))
        return map(_fill_colour, objects, *_slots)

    colours = _rows(range(count), ask, np.uint8)
    return Paint(np.frombuffer(struct.pack(f"{count}b", *modes), np.int8), colours, used)


def character_boxes(layer: Address, indexes: Sequence[int]) -> Floats:
    """Left, top, right and bottom of the room that each character has in its line."""
    return _rows(indexes, lambda batch: map(_loose_box, repeat(_pointer(layer)), batch, _slots[0]))


def object_bounds(objects: Sequence[Address]) -> Floats:
    """Left, top, right and bottom."""
    left, top, right, bottom = _slots
    return _rows(
        objects, lambda batch: map(_bounds, map(_pointer, batch), left, bottom, right, top)
    )


def draw_modes(paths: Sequence[Address]) -> tuple[list[bool], list[bool]]:
    """Which are filled, and which are stroked."""
    modes = _rows(paths, lambda batch: map(_draw_mode, map(_pointer, batch), *_slots[:2]), bool)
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
