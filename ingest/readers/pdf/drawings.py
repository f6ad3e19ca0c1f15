"""What a page draws besides its text: rules, filled boxes and pictures."""

import ctypes
from collections.abc import Iterable, Iterator
from itertools import compress, pairwise
from typing import Any

import numpy as np
import pypdfium2.raw as raw
from pypdfium2 import PdfMatrix

from ingest.readers.page_layout.geometry import Rule
from ingest.readers.pdf import bulk
from ingest.readers.pdf.bulk import Address, Codes, Floats, Handle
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

    def __init__(self, page: Any, turns: int) -> None:
        self._turns = turns
        self.rendering = Rendering(page, turns)
        self._forms: list[tuple[slice, PdfMatrix | None]] = []
        self._addresses: list[Address] = []
        self.objects: list[Handle] = []
        """Of all kinds, since most are text and sorting them out costs more than it saves."""
        self._modes: list[Codes] = []
        self.fills: list[Handle] = []
        """The filled paths that are too thick to be rules."""
        self.fill_boxes = self.pictures = self.across = self.down = _NOTHING
        self.path_segments = 0
        count = raw.FPDFPage_CountObjects(page)
        self._add(bulk.page_objects(bulk.address_of(page), range(count)), None)
        self.modes = np.concatenate(self._modes)
        """How each of `objects` is painted, or NOT_TEXT."""

    def rules(self) -> tuple[list[Rule], list[Rule]]:
        """Across, and down."""
        return _as_rules(self.across), _as_rules(self.down[:, [1, 0, 3, 2]])

    def boxes(self) -> Floats:
        """Those of `objects`."""
        return np.concatenate([self._boxes(self.objects[at], outer) for at, outer in self._forms])

    def addresses(self, chosen: Iterable[object]) -> Iterator[Address]:
        """Of those of `objects` for which `chosen` is true."""
        return compress(self._addresses, chosen)

    def _add(self, addresses: list[Address], outer: PdfMatrix | None) -> None:
        first = len(self.objects)
        self._addresses += addresses
        self.objects += (objects := bulk.handles(addresses))
        self._forms.append((slice(first, len(self.objects)), outer))
        self._modes.append(modes := bulk.render_modes(objects))
        if not len(others := (modes == NOT_TEXT).nonzero()[0] + first):
            return
        kinds = bulk.object_types(self._pick(others))
        is_path = kinds == raw.FPDF_PAGEOBJ_PATH
        if len(paths := others[is_path]):
            self._add_paths(paths, outer)
        if len(paths) == len(others):
            return
        is_picture = (kinds == raw.FPDF_PAGEOBJ_IMAGE) | (kinds == raw.FPDF_PAGEOBJ_SHADING)
        if pictures := self._pick(others[is_picture]):
            self.pictures = np.concatenate([self.pictures, self._boxes(pictures, outer)])
        for number in others[kinds == raw.FPDF_PAGEOBJ_FORM].tolist():
            count = raw.FPDFFormObj_CountObjects(bulk.as_object(form := self._addresses[number]))
            self._add(bulk.form_objects(form, range(count)), _matrix(form, outer))

    def _pick(self, numbers: Any) -> list[Handle]:
        return list(map(self.objects.__getitem__, numbers.tolist()))

    def _add_paths(self, paths: Any, outer: PdfMatrix | None) -> None:
        boxes = self._boxes(self._pick(paths), outer)
        thick = self._add_rules(boxes)
        if not (shapes := self._pick(numbers := paths[thick])):
            return
        filled, stroked = bulk.draw_modes(shapes)
        self.fills += compress(shapes, filled)
        self.fill_boxes = np.concatenate([self.fill_boxes, boxes[thick][filled]])
        edges: list[tuple[float, float, float, float]] = []
        counts = bulk.segment_counts(shapes).tolist()
        for number, count, is_stroked in zip(numbers.tolist(), counts, stroked, strict=True):
            self.path_segments += count
            if (is_stroked or count > BOX_SEGMENTS) and self.path_segments < MAX_RULED_SEGMENTS:
                shape = self._addresses[number]
                edges += _straight_edges(shape, count, _matrix(shape, outer))
        if edges:
            self._add_rules(upright(np.array(edges), self._turns))

    def _add_rules(self, boxes: Floats) -> Any:
        """Keep those that are thin one way, and say which are thick both ways."""
        wide, tall = (boxes[:, 2:] - boxes[:, :2] > THICKEST_RULE).T
        self.across = np.concatenate([self.across, boxes[wide > tall]])
        self.down = np.concatenate([self.down, boxes[tall > wide]])
        return wide & tall

    def _boxes(self, objects: list[Handle], outer: PdfMatrix | None) -> Floats:
        bounds = bulk.object_bounds(objects)
        if outer:
            a, b, c, d, e, f = outer.get()
            corners = bounds.reshape(-1, 2, 2) @ np.array([[a, b], [c, d]]) + (e, f)
            bounds = np.hstack([corners.min(1), corners.max(1)])[:, [0, 3, 2, 1]]
        return upright(bounds, self._turns)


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
