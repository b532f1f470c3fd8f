"""Headers and values in a form that can be compared between files."""

import re
import unicodedata
from collections import Counter

# Canvas ends a header with `(101)`, or a digest in anonymised exports; Blackboard with `|12345`.
# One digit in brackets is more often a part number, and `(2)` marks a repeated header.
_TERM_ID = re.compile(r"(?<=\S)\s*(?:\((?:\d{2,}|[0-9a-f]{16,})\)|\|\s*\d+)$", re.IGNORECASE)
_POINTS = re.compile(r"\s*(?:\[total pts:[^\]]*\]|<[^<>]*maxpoints:[^<>]*>)", re.IGNORECASE)
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u202a\u202c\u00ad\x00"))
_LOOSE_SPACE = re.compile(r"(?<!\d) | (?!\d)")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_WORD = re.compile(r"[^\W\d_]+|\d+")
_LATIN_ACCENT = re.compile("(?<=[a-z])[\u0300-\u036f]+")


def tidy(text: str) -> str:
    """The text as it is shown: single spaces, none at the ends, no invisible marks."""
    return " ".join((text if text.isprintable() else text.translate(_INVISIBLE)).split())


def fold(text: str) -> str:
    """Tidy text with case and character width folded."""
    return tidy(unicodedata.normalize("NFKC", text)).casefold()


def title_key(text: str) -> str:
    """Equal for two spellings of one title: case, spacing, width and per-term ids are folded.

    Punctuation stays, as does a space between digits: `Quiz 1.1`, `Quiz 1 1` and `Quiz 11` differ.
    """
    title = _POINTS.sub("", _TERM_ID.sub("", fold(text)))
    return _LOOSE_SPACE.sub("", tidy(title.replace("_", " "))) or title


def header_words(header: str) -> list[str]:
    """Lower-case words without Latin accents: `ApplicantName` gives applicant, name."""
    spaced = _CAMEL.sub(" ", header)
    if spaced.isascii():
        return _WORD.findall(spaced.lower())
    spaced = unicodedata.normalize("NFKD", spaced).casefold()
    return _WORD.findall(unicodedata.normalize("NFC", _LATIN_ACCENT.sub("", spaced)))


def distinct_names(names: list[str]) -> list[str]:
    """Repeats become `CW1 (2)`, passing over any name that the file already uses."""
    taken, seen, result = set(names), Counter[str](), []
    if len(taken) == len(names):
        return names
    for name in names:
        seen[name] += 1
        repeat = seen[name] > 1
        while repeat and f"{name} ({seen[name]})" in taken:
            seen[name] += 1
        result.append(f"{name} ({seen[name]})" if repeat else name)
        taken.add(result[-1])
    return result


def distinct_titles(titles: list[str]) -> list[str]:
    """Titles that would match each other get `#2`, which `title_key` keeps."""
    seen: Counter[str] = Counter()
    result = []
    for title in titles:
        seen[key := title_key(title)] += 1
        result.append(title if seen[key] == 1 else f"{title} #{seen[key]}")
    return result
