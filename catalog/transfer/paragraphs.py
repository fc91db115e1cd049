"""Pairs the paragraphs of another shop's HTML with those of its translation."""

import re

from catalog.services import policy_text

#: A blank line, or the end of a heading's line.
BREAK = re.compile(r"\n\s*\n|^(#.*)\n", re.MULTILINE)


def _paragraphs(html: str) -> list[str]:
    return [part.strip() for part in BREAK.split(policy_text.from_html(html)) if part]


def pairs(source: str, translation: str) -> list[tuple[str, str]]:
    """Return the whole text with its translation, and each paragraph if both have as many."""
    ours, theirs = _paragraphs(source), _paragraphs(translation)
    found = [("\n\n".join(ours), "\n\n".join(theirs))]
    if len(ours) == len(theirs) > 1:
        found += zip(ours, theirs, strict=True)
        # A heading may have been typed above its paragraph with no blank line between them.
        found += [
            (f"{ours[n]}\n{ours[n + 1]}", f"{theirs[n]}\n{theirs[n + 1]}")
            for n in range(len(ours) - 1)
            if ours[n].startswith("#")
        ]
    return found
