"""Point out names that differ only in letter case, spacing or Unicode form. They are most likely one name."""

from collections.abc import Iterable
from unicodedata import normalize

from flipkit.model.errors import Place, quote, warn
from flipkit.model.layout import Layout
from flipkit.model.values import INVISIBLE


def point_out_lookalikes(layout: Layout, place: Place) -> None:
    """Warn of the first such pair among the lights, and of the first among the switches."""
    if layout.kind == "switches":
        _point_out(layout.light_names, "lights", place)
        _point_out(layout.switch_names, "switches", place)
    elif layout.kind == "graph":
        _point_out(layout.light_names, "nodes", place)


def _point_out(names: Iterable[str], what: str, place: Place) -> None:
    first_with_look: dict[str, str] = {}
    for name in names:
        plain = name.lower() if name.isascii() else normalize("NFKC", normalize("NFKD", name).casefold())
        if (twin := first_with_look.setdefault("".join(plain.translate(INVISIBLE).split()), name)) != name:
            how = ", in different Unicode forms" if normalize("NFC", twin) == normalize("NFC", name) else ""
            found = f"{quote(twin)} and {quote(name)} are two {what}{how}"
            warn(f"{found}; if they are one, write them alike", place)
            return
