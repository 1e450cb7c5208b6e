"""Draw ratios as bars that start from 1, on a logarithmic scale."""

from math import log2

_ROW, _ONE, _DOUBLING = 26, 170, 125
_BAR = 'height="18" fill="#3572b0"'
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
    size = f'width="640" height="{bottom + 26}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} {_TEXT}>\n'
        f'<rect {size} fill="#fff"/>\n' + "\n".join(shapes) + "\n</svg>\n"
    )
