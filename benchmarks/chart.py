"""Draw ratios as bars that start from 1, on a logarithmic scale."""

from math import ceil, floor, log2

_ROW, _ONE, _DOUBLING = 26, 170, 125
_BAR = 'height="18" fill="#3572b0"'
_COLOURS = "#3572b0", "#b4b4b4"
_TEXT = 'font-family="sans-serif" font-size="14" fill="#222"'


def ratio_chart(title, ratios):
    """As SVG. `ratios` is by label."""
    bottom = 40 + _ROW * len(ratios)
    shapes = [f'<text x="10" y="22" font-weight="bold">{title}</text>']
    for index, (label, ratio) in enumerate(ratios.items()):
        top, end = 38 + _ROW * index, _ONE + _DOUBLING * log2(ratio)
        shapes += [
            f'<text x="10" y="{top + 14}">{label}</text>',
            f'<rect x="{min(end, _ONE):.0f}" y="{top}" width="{abs(end - _ONE):.0f}" {_BAR}/>',
            f'<text x="{max(end, _ONE) + 6:.0f}" y="{top + 14}">{ratio:.1f}x</text>',
        ]
    shapes += [
        f'<line x1="{_ONE}" x2="{_ONE}" y1="32" y2="{bottom}" stroke="#222"/>',
        f'<text x="{_ONE}" y="{bottom + 16}" text-anchor="middle">LLVM 22</text>',
    ]
    return _svg(shapes, bottom + 26)


def paired_chart(title, pairs, names, baseline):
    """As SVG. `pairs` has two ratios by label; the second may be None. `names` says what they are."""
    powers = [log2(ratio) for pair in pairs.values() for ratio in pair if ratio]
    least, most = floor(min(-1, *powers)), ceil(max(1, *powers))
    doubling = 400 / (most - least)
    one, bottom = 190 - least * doubling, 58 + _ROW * len(pairs)
    shapes = [f'<text x="10" y="22" font-weight="bold">{title}</text>']
    for left, name, colour in zip((10, 160), names, _COLOURS, strict=True):
        shapes += [
            f'<rect x="{left}" y="35" width="20" height="10" fill="{colour}"/>',
            f'<text x="{left + 26}" y="45">{name}</text>',
        ]
    for index, (label, pair) in enumerate(pairs.items()):
        top = 58 + _ROW * index
        shapes.append(f'<text x="10" y="{top + 15}">{label}</text>')
        for y, ratio, colour in zip((top, top + 11), pair, _COLOURS, strict=True):
            if ratio is None:
                continue
            end = one + doubling * log2(ratio)
            x, anchor = (end + 4, "start") if ratio >= 1 else (end - 4, "end")
            shapes += [
                f'<rect x="{min(end, one):.0f}" y="{y}" width="{abs(end - one):.0f}" height="10" '
                f'fill="{colour}"/>',
                f'<text x="{x:.0f}" y="{y + 9}" font-size="11" text-anchor="{anchor}">{ratio:.2f}x</text>',
            ]
    shapes += [
        f'<line x1="{one:.0f}" x2="{one:.0f}" y1="54" y2="{bottom}" stroke="#222"/>',
        f'<text x="{min(one, 530):.0f}" y="{bottom + 16}" text-anchor="middle">{baseline}</text>',
    ]
    return _svg(shapes, bottom + 26)


def _svg(shapes, height):
    size = f'width="640" height="{height}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} {_TEXT}>\n'
        f'<rect {size} fill="#fff"/>\n' + "\n".join(shapes) + "\n</svg>\n"
    )
