"""What lies on top of a page: strike-out marks, and whether there are fields or comments."""

from typing import Any

import numpy as np
import pypdfium2.raw as raw

from ingest.readers.pdf.text_layer import upright

_WITHOUT_WORDS = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP)


class Annotations:
    def __init__(self, page: Any, turns: int) -> None:
        self.have_words = False
        struck: list[list[float]] = []
        for number in range(raw.FPDFPage_GetAnnotCount(page)):
            annotation = raw.FPDFPage_GetAnnot(page, number)
            subtype = raw.FPDFAnnot_GetSubtype(annotation)
            self.have_words |= subtype not in _WITHOUT_WORDS
            if subtype == raw.FPDF_ANNOT_STRIKEOUT:
                struck += _marked_boxes(annotation)
            raw.FPDFPage_CloseAnnot(annotation)
        self.struck = list(upright(np.array(struck), turns)) if struck else []


def _marked_boxes(annotation: Any) -> list[list[float]]:
    boxes = []
    for number in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        raw.FPDFAnnot_GetAttachmentPoints(annotation, number, quad := raw.FS_QUADPOINTSF())
        xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        boxes.append([min(xs), max(ys), max(xs), min(ys)])
    if not boxes and raw.FPDFAnnot_GetRect(annotation, box := raw.FS_RECTF()):
        boxes.append([box.left, box.top, box.right, box.bottom])
    return boxes
