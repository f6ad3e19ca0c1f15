"""What a page draws besides its text: rules, filled boxes and pictures."""

import ctypes
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import compress, pairwise
from typing import Any

import numpy as np
import pypdfium2.raw as raw
from pypdfium2 import PdfMatrix

from ingest.readers.page_layout.geometry import Rule
from ingest.readers.pdf import bulk
from ingest.readers.pdf.bulk import Address, Colours, Fetch, Floats, Paint
from ingest.readers.pdf.rendering import Rendering
from ingest.readers.pdf.text_layer import upright

THICKEST_RULE = 3.2
"""In points. PDFium's bounds take a stroke for twice as wide as it is."""
MAX_RULED_SEGMENTS = 4000
"""On one page. More than this is a map or a chart."""
BOX_SEGMENTS = 5
NOT_TEXT = raw.FPDF_TEXTRENDERMODE_UNKNOWN

_NOTHING = np.zeros((0, 4))


class Drawings:
    """Boxes are rows of left, top, right and bottom, with the text upright."""

    def __init__(self, page: Any, turns: int, with_fonts: bool) -> None:
        self._turns, self._with_fonts = turns, with_fonts
        self._long_side = max(raw.FPDF_GetPageWidthF(page), raw.FPDF_GetPageHeightF(page))
        self.rendering = Rendering(page, turns)
        self._groups: list[tuple[Fetch, Paint, PdfMatrix | None]] = []
        self.fonts: set[Address | None] = set()
        self.fills: list[Sequence[int]] = []
        """The colours of the filled paths that are too thick to be rules."""
        self.fill_boxes = self.pictures = self.across = self.down = _NOTHING
        self.path_segments = 0
        count = raw.FPDFPage_CountObjects(page)
        self._add(partial(bulk.page_objects, bulk.address_of(page)), count, None)
        self.modes = np.concatenate([paint.modes for _, paint, _ in self._groups])
        """How each object is painted, or NOT_TEXT."""
        self.colours = np.concatenate([paint.colours for _, paint, _ in self._groups])

    def rules(self) -> tuple[list[Rule], list[Rule]]:
        """Across, and down."""
        return _as_rules(self.across), _as_rules(self.down[:, [1, 0, 3, 2]])

    def objects(self) -> tuple[list[Address], Floats]:
        """All of them, in the order of `modes`, and their boxes."""
        objects, boxes = [], []
        for fetch, paint, outer in self._groups:
            objects += (group := fetch(range(len(paint.modes))))
            boxes.append(self._boxes(group, outer))
        return objects, np.concatenate(boxes)

    def _add(self, fetch: Fetch, count: int, outer: PdfMatrix | None) -> None:
        paint = bulk.paint_of(fetch, max(0, count), self._with_fonts)
        self._groups.append((fetch, paint, outer))
        self.fonts |= paint.fonts
        numbers = (paint.modes == NOT_TEXT).nonzero()[0]
        kinds = bulk.object_types(others := fetch(numbers.tolist()))

        def of_kind(*wanted: int) -> list[Address]:
            return list(compress(others, map(wanted.__contains__, kinds)))

        if paths := of_kind(raw.FPDF_PAGEOBJ_PATH):
            colours = paint.colours[numbers[np.equal(kinds, raw.FPDF_PAGEOBJ_PATH)]]
            self._add_paths(paths, colours, outer)
        if len(paths) == len(others):
            return
        if pictures := of_kind(raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_SHADING):
            self.pictures = np.concatenate([self.pictures, self._boxes(pictures, outer)])
        for form in of_kind(raw.FPDF_PAGEOBJ_FORM):
            count = raw.FPDFFormObj_CountObjects(bulk.as_object(form))
            self._add(partial(bulk.form_objects, form), count, _matrix(form, outer))

    def _add_paths(self, paths: list[Address], colours: Colours, outer: PdfMatrix | None) -> None:
        boxes = self._boxes(paths, outer)
        wide, tall = _extents(boxes)
        thick = is_no_rule = wide & tall
        if (tall > wide).any():
            # PDFium stretches the bounds of a stroke whose coordinates pass 100,000, as they do
            # far down a printed web page. Its points are right.
            for number in (boxes[:, 3] - boxes[:, 1] > self._long_side).nonzero()[0].tolist():
                thick[number] |= bulk.draw_modes([paths[number]])[1][0]
            is_no_rule = thick | _is_shading(paths, boxes, colours)
        self._add_rules(boxes[~is_no_rule])
        if not (shapes := list(compress(paths, thick.tolist()))):
            return
        filled, stroked = bulk.draw_modes(shapes)
        self.fills += compress(colours[thick, :3].tolist(), filled)
        self.fill_boxes = np.concatenate([self.fill_boxes, boxes[thick][filled]])
        edges: list[tuple[float, float, float, float]] = []
        for shape, count, is_stroked in zip(
            shapes, bulk.segment_counts(shapes), stroked, strict=True
        ):
            self.path_segments += count
            if (is_stroked or count > BOX_SEGMENTS) and self.path_segments < MAX_RULED_SEGMENTS:
                edges += _straight_edges(shape, count, _matrix(shape, outer))
        if edges:
            self._add_rules(upright(np.array(edges), self._turns))

    def _add_rules(self, boxes: Floats) -> None:
        """Keep those that are thin one way."""
        wide, tall = _extents(boxes)
        self.across = np.concatenate([self.across, boxes[wide > tall]])
        self.down = np.concatenate([self.down, boxes[tall > wide]])

    def _boxes(self, objects: list[Address], outer: PdfMatrix | None) -> Floats:
        bounds = bulk.object_bounds(objects)
        if outer:
            a, b, c, d, e, f = outer.get()
            corners = bounds.reshape(-1, 2, 2) @ np.array([[a, b], [c, d]]) + (e, f)
            bounds = np.hstack([corners.min(1), corners.max(1)])[:, [0, 3, 2, 1]]
        return upright(bounds, self._turns)


def _extents(boxes: Floats) -> Any:
    """Which are wider than a rule is thick, and which are taller."""
    return (boxes[:, 2:] - boxes[:, :2] > THICKEST_RULE).T


def _is_shading(paths: list[Address], boxes: Floats, colours: Colours) -> Any:
    """A shaded row is filled a cell at a time, and a narrow cell of it is no rule."""
    wide, tall = _extents(boxes)
    filled, stroked = bulk.draw_modes(list(compress(paths, tall.tolist())))
    fills = tall.nonzero()[0][np.greater(filled, stroked)]
    bands = list(map(tuple, np.hstack([boxes[fills, 1::2].round(1), colours[fills]]).tolist()))
    shaded = set(compress(bands, wide[fills].tolist()))
    is_shading = np.zeros(len(paths), bool)
    is_shading[fills] = list(map(shaded.__contains__, bands))
    return is_shading


def _as_rules(boxes: Floats) -> list[Rule]:
    if not len(boxes):
        return []
    starts, tops, ends, bottoms = boxes.T
    return list(zip(((tops + bottoms) / 2).tolist(), starts.tolist(), ends.tolist(), strict=True))


def _matrix(drawn: Address, outer: PdfMatrix | None) -> PdfMatrix:
    raw.FPDFPageObj_GetMatrix(bulk.as_object(drawn), found := raw.FS_MATRIX())
    matrix = PdfMatrix.from_raw(found)
    return matrix.multiply(outer) if outer else matrix


def _straight_edges(
    shape: Address, count: int, matrix: PdfMatrix
) -> Iterator[tuple[float, float, float, float]]:
    """The bounds of each side. A box's outline, or a whole grid, can be one path."""
    path = bulk.as_object(shape)
    x, y = ctypes.c_float(), ctypes.c_float()
    points = []
    for number in range(count):
        segment = raw.FPDFPath_GetPathSegment(path, number)
        kind = raw.FPDFPathSegment_GetType(segment)
        if kind == raw.FPDF_SEGMENT_BEZIERTO:
            return
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        points.append((kind, *matrix.on_point(x.value, y.value)))
    for (_, x0, y0), (kind, x1, y1) in pairwise(points):
        if kind == raw.FPDF_SEGMENT_LINETO:
            yield min(x0, x1), max(y0, y1), max(x0, x1), min(y0, y1)
