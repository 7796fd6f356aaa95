"""What a phone needs to put a site on its home screen: a manifest and an icon."""

import json
from itertools import product
from pathlib import Path

from PIL import Image, ImageDraw

from flipkit.views.svg import BRIGHT, DARK, INK

MANIFEST, ICON = "flipkit.webmanifest", "flipkit.png"
LINKS = f'  <link rel="manifest" href="{MANIFEST}">\n  <link rel="apple-touch-icon" href="{ICON}">\n'
SIDE, PITCH, GAP = 512, 100, 12  # pixels. The board leaves a margin, since a phone may cut the icon round


def write(site: Path, name: str) -> None:
    icons = [{"src": ICON, "sizes": f"{SIDE}x{SIDE}", "type": "image/png", "purpose": "any maskable"}]
    manifest = {"name": name or "flipkit", "start_url": "./", "display": "standalone", "icons": icons}
    (site / MANIFEST).write_text(json.dumps(manifest, indent=1), "utf-8")
    _icon().save(site / ICON)


def _icon() -> Image.Image:
    """A 3x3 board whose centre has been pressed."""
    icon, half = Image.new("RGB", (SIDE, SIDE), INK), (PITCH - GAP) // 2
    for row, column in product((-1, 0, 1), repeat=2):
        x, y = SIDE // 2 + column * PITCH, SIDE // 2 + row * PITCH
        square = x - half, y - half, x + half, y + half
        ImageDraw.Draw(icon).rounded_rectangle(square, GAP, DARK if row and column else BRIGHT)
    return icon
