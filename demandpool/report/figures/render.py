"""From a spec to a file, with no browser and no network. Each call holds Python's global lock until it ends."""

import re
from typing import Literal

from demandpool.errors import LimitError
from demandpool.report.figures.style import Chart

Picture = Literal["svg", "png", "pdf"]
MEDIA_TYPES = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}
POINTS_PER_PIXEL, MOST_PIXELS = 72 / 96, 100_000_000
SIZE = r' (width|height)="([\d.]+)"'


def render(spec: Chart, picture: Picture, dpi: int = 300) -> bytes:
    import vl_convert  # slow to load

    svg = vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])
    if picture == "svg":
        return svg.encode()
    width, height = (float(size) * dpi / 96 for _, size in re.findall(SIZE, svg[:1000])[:2])
    if picture == "png" and width * height > MOST_PIXELS:
        raise LimitError(f"A PNG may have {MOST_PIXELS:,} pixels. Ask for a lower dpi, or a PDF.", field="dpi")
    # The converter takes a pixel for a point. The view box scales the drawing to the smaller size.
    svg = re.sub(SIZE, lambda size: f' {size[1]}="{float(size[2]) * POINTS_PER_PIXEL}"', svg, count=2)
    return vl_convert.svg_to_png(svg, ppi=dpi) if picture == "png" else vl_convert.svg_to_pdf(svg)


def vega_scripts() -> bytes:
    """Vega, Vega-Lite and Vega-Embed as one script for a browser, in the versions that render the files."""
    import vl_convert

    return vl_convert.javascript_bundle().encode()  # type: ignore[call-arg]  # its stub wrongly requires a snippet
