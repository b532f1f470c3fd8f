"""Long names, shortened so that they can still be told apart."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from dectree.wording import text_width

_PIECE = re.compile(r"(?:\d[\d.]{0,11}|[A-Za-zÀ-ӿ]{1,12}|.)[\s_,:)）-]{0,3}", re.DOTALL)
"""A number, a word, or one character of a script without spaces, with the punctuation after it."""


def short_names(names: Iterable[str], width: int) -> dict[str, str]:
    """Each name in `width` Latin letters: its start, its end, and the words at which it parts from the others.

    The items of one course often differ only in the middle, such as by an assignment's number.
    """
    pieces = {name: _PIECE.findall(name) for name in names}
    following = defaultdict[tuple[str, ...], set[str]](set)
    paths = {name: (*map(str.strip, parts), "") for name, parts in pieces.items()}
    for path in paths.values():
        for place, word in enumerate(path):
            following[path[:place]].add(word)

    def short(name: str) -> str:
        forks = [place for place in range(len(pieces[name])) if len(following[paths[name][:place]]) > 1]
        return _fitted(pieces[name], forks, width)

    return {name: name if text_width(name) <= width else short(name) for name in pieces}


def _fitted(pieces: Sequence[str], forks: Sequence[int], width: int) -> str:
    kept: set[int] = set()

    def keep(place: int) -> bool:
        fits = text_width(_joined(pieces, kept | {place})) <= width
        if fits:
            kept.add(place)
        return fits

    last = len(pieces) - 1
    for place in (0, *forks[::-1], last, max(last - 1, 0)):
        keep(place)
    for run in (range(last + 1), range(last, -1, -1)):
        all(map(keep, run))
    return _joined(pieces, kept)


def _joined(pieces: Sequence[str], kept: Collection[int]) -> str:
    text = "".join(piece if place in kept else "…" for place, piece in enumerate(pieces))
    return re.sub(r"[\s_,:-]*…+", "…", text)
