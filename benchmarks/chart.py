"""Draw ibid's figures against the peer's as an SVG bar chart."""

WIDTH, LABELS, BARS, ROW, TOP = 720, 250, 390, 46, 44
SYSTEMS = [("ibid", "#1f6feb"), ("tuned peer", "#9aa4af")]


def draw(rows: dict[str, tuple[float, float]]) -> str:
    """Each row has its own scale, on which the larger figure fills the width."""
    height = TOP + ROW * len(rows)
    shapes = [f'<rect width="{WIDTH}" height="{height}" fill="white"/>']
    for number, (name, colour) in enumerate(SYSTEMS):
        left = LABELS + 70 * number
        shapes.append(f'<rect x="{left}" y="12" width="12" height="12" fill="{colour}"/>')
        shapes.append(f'<text x="{left + 17}" y="23">{name}</text>')
    shapes.append(f'<text x="{LABELS + BARS}" y="23" text-anchor="end">shorter is better</text>')
    for row, (label, figures) in enumerate(rows.items()):
        top = TOP + ROW * row
        shapes.append(f'<text x="{LABELS - 12}" y="{top + 20}" text-anchor="end">{label}</text>')
        for number, (figure, (_, colour)) in enumerate(zip(figures, SYSTEMS, strict=True)):
            y, length = top + 16 * number, round(BARS * figure / max(figures), 1)
            text = f"{figure:,.0f}" if figure >= 100 else f"{figure:.3g}"
            shapes.append(
                f'<rect x="{LABELS}" y="{y}" width="{length}" height="14" fill="{colour}"/>'
                f'<text x="{LABELS + length + 6}" y="{y + 12}">{text}</text>'
            )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" '
        'font-family="sans-serif" font-size="13">\n' + "\n".join(shapes) + "\n</svg>\n"
    )
