"""Long headings, such as a survey's questions: what tells each from its neighbours."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

_SHORTEST_STEM = 12
# "How much do you trust… [Banks]", "At work I feel - valued", "Do you own: a car"
_STEM_AND_ITEM = (
    re.compile(r"(?P<stem>.+?) ?\[(?P<item>[^\[\]]*[^\W\d_][^\[\]]*)\]"),
    re.compile(r"(?P<stem>.+)(?: [-–—] |[:?…] (?![-–—(]))(?P<item>.*[^\W\d_].*)"),
)


def without_shared_stems(texts: Sequence[str], shortest_stem: int = _SHORTEST_STEM) -> list[str]:
    """Where several start with the same question, only their items. Texts that differed still differ."""
    parts = {at: _split(text) for at, text in enumerate(texts) if len(text) > shortest_stem}
    stems = Counter(each[0] for each in parts.values() if each)
    blocks = {at: each for at, each in parts.items() if each and stems[each[0]] > 1 and len(each[0]) >= shortest_stem}
    stems_of = defaultdict(list)
    for stem, item in blocks.values():
        stems_of[item].append(stem)
    short = list(texts)
    for at, (stem, item) in blocks.items():
        # The same items may be rated twice, as for importance and for satisfaction.
        elsewhere = {word for other in stems_of[item] if other != stem for word in _words(other)}
        own = sorted((word for word in _words(stem) if word not in elsewhere), key=len) if elsewhere else []
        short[at] = f"{item} ({own[-1]})" if own else item
    uses = Counter(short)
    return [each if uses[each] == 1 else text for each, text in zip(short, texts, strict=True)]


def _split(text: str) -> tuple[str, str] | None:
    match = (
        next(filter(None, (spelling.fullmatch(text) for spelling in _STEM_AND_ITEM)), None)
        if len(text) < 2000
        else None
    )
    # LimeSurvey starts each heading with the item's own code.
    return (re.sub(r"^\S+\[\S+\]\.? ", "", match["stem"]), match["item"].strip()) if match else None


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text)
