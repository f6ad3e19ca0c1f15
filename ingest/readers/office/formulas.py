"""Office's mathematical formulas, written on one line as they would be typed: (a+b)/2, x², √(x)."""

from xml.etree.ElementTree import Element

from ingest.readers.layout.typography import lowered, raised
from ingest.readers.office.containers import attribute, local_name


def formula(element: Element) -> str:
    name = local_name(element.tag)
    if name == "t":
        return element.text or ""
    if name.endswith("Pr") or name in ("del", "moveFrom"):
        return ""
    parts = [text for child in element if (text := formula(child))]
    match name:
        case "num":
            return f"{_grouped(parts)}/"
        case "den":
            return _grouped(parts)
        case "sup" | "deg":
            return _script(parts, raised("".join(parts)), "^")
        case "sub" | "lim":
            return _script(parts, lowered("".join(parts)), "_")
        case "f":  # Next to a figure, 1/2 would read as part of it.
            return f"({''.join(parts)})"
        case "rad":
            return f"{''.join(parts[:-1])}√({''.join(parts[-1:])})"
        case "d":
            inner = _sign(element, "sepChr", "|").join(parts)
            return _sign(element, "begChr", "(") + inner + _sign(element, "endChr", ")")
        case "nary":
            return f"{_sign(element, 'chr', '∫')}{''.join(parts[:-1])} {''.join(parts[-1:])}"
        case "acc":
            return "".join(parts) + _sign(element, "chr", "\u0302")
    return {"func": " ", "mr": ", ", "m": "; ", "eqArr": "; "}.get(name, "").join(parts)


def _grouped(parts: list[str]) -> str:
    text = "".join(parts)
    return text if len(text) == 1 or text.isdecimal() else f"({text})"


def _script(parts: list[str], shifted: str, sign: str) -> str:
    """In Unicode's small figures if it has them all, or else behind the sign."""
    is_small = all(a != b for a, b in zip("".join(parts), shifted.lstrip(), strict=False))
    return shifted if is_small else sign + _grouped(parts)


def _sign(element: Element, name: str, default: str) -> str:
    found = element.find(f"{{*}}{local_name(element.tag)}Pr/{{*}}{name}")
    return default if found is None else attribute(found, "val")
