"""The words of standard rating scales, in English and French. Each is listed from its lowest step to its highest."""

import re
from dataclasses import dataclass
from functools import lru_cache

from acpgui.base.text import folded


@dataclass(frozen=True)
class Scale:
    steps: tuple[str, ...]  # a pattern for each, without case or accents
    symmetric: bool = False  # a step on one side implies its mirror, even if nobody chose it
    fewest_items: int = 2  # a lone column of such words is more often a grouping than a question
    fewest_steps: int = 3


_MIDDLE = r"neutral|neutre|undecided|indecis|indifferent|not sure|unsure|uncertain|neither(?: .*n?or .*)?|ni .* ni .*"
_VERY = r"(?:strongly|very|very much|tres|fortement)"
_WHOLLY = r"(?:completely|totally|extremely|entirely|tout a fait|totalement|completement|entierement|extremement)"
_RATHER = r"(?:somewhat|rather|fairly|mostly|moderately|quite|partly|partially|tend to|plutot|assez|moderement)"
_SLIGHTLY = r"(?:slightly|a little|un peu|legerement)"


def _two_sided(against: str, in_favour: str, stem: str) -> Scale:
    """`stem` is the word that French, and sometimes English, denies with "pas du tout" or "peu"."""

    def side(word: str) -> list[str]:
        degrees = (_WHOLLY, _VERY, "", _RATHER, _SLIGHTLY)
        return [rf"{degree} (?:{word})|(?:{word}) {degree}" if degree else word for degree in degrees]

    low = side(against)
    low[0] += rf"|(?:pas du tout|not at all) (?:{stem})|pas (?:{stem}) du tout"
    low[3] += rf"|(?:peu|pas tres|pas vraiment|not very|not so) (?:{stem})"
    middle = rf"{_MIDDLE}|moyennement (?:{stem})"
    return Scale((*low, middle, *side(in_favour)[::-1]), symmetric=True, fewest_items=1)


def _graded(quality: str) -> Scale:
    degrees = (
        "not at all|not|pas du tout|pas",
        "not very|not so|not too|peu|pas tres",
        "slightly|a little|un peu",
        "somewhat|moderately|moyennement|moderement",
        "fairly|quite|rather|assez|plutot",
        "",
        "very|tres",
        "extremely|completely|extremement|tout a fait",
    )
    return Scale(tuple(rf"(?:{degree}) (?:{quality})" if degree else quality for degree in degrees), fewest_items=1)


SCALES = (
    _two_sided("disagree|(?:en )?desaccord|pas d'accord", "agree|d'accord|en accord", "d'accord"),
    _two_sided("(?:dis|un)satisfied|insatisfait|pas satisfait", "satisfied|satisfait", "satisfait|satisfied"),
    _two_sided("unsatisfactory|insatisfaisant|pas satisfaisant", "satisfactory|satisfaisant", "satisfaisant"),
    _two_sided("unlikely|improbable", "likely|probable", "probable|likely"),
    _two_sided("inaccurate|inexact|untrue|false|faux", "accurate|exact|true|vrai", "vrai|true"),
    _two_sided("difficult|hard|difficile", "easy|facile", "facile"),
    _two_sided("dislike|desagreable|unpleasant", "like|agreable|pleasant", "agreable"),
    _two_sided("unimportant", "important", "important"),
    _two_sided("opposed?|defavorable|unfavou?rable", "support|favou?rable", "favorable"),
    _graded(
        "important|likely|useful|utile|helpful|confident|confiant|interested|interesse|concerned|worried|inquiet"
        "|familiar|satisfied|satisfait|effective|efficace|relevant|pertinent"
    ),
    Scale(
        (
            "never|jamais",
            "almost never|hardly ever|very rarely|presque jamais|tres rarement",
            "rarely|seldom|rarement",
            "occasionally|occasionnellement|de temps en temps",
            "sometimes|some of the time|parfois|quelquefois",
            "about half the time|fairly often|assez souvent",
            "often|frequently|souvent|frequemment",
            "very often|very frequently|usually|most of the time|tres souvent|la plupart du temps",
            "almost always|presque toujours",
            "always|all (?:of )?the time|toujours|tout le temps",
        )
    ),
    Scale(("not at all", "several days", "more than half the days", "nearly every day")),
    Scale(("jamais", "plusieurs jours", "plus de la moitie (?:du temps|des jours)", "presque tous les jours")),
    Scale(
        (
            "not at all|none at all|pas du tout",
            "very little|tres peu",
            "a little(?: bit)?|slightly|(?:un )?peu",
            "somewhat|moderately|a moderate amount|moyennement|moderement",
            "quite a bit|assez",
            "a lot|very|beaucoup",
            "very much|extremely|a great deal|enormement|extremement|tout a fait",
        )
    ),
    Scale(
        (
            "very (?:poor|bad)|terrible|tres (?:mauvais|insuffisant)",
            "poor|bad|mauvais|insuffisant",
            "below average|mediocre",
            "fair|average|acceptable|passable|moyen",
            "above average|assez (?:bon|bien)",
            "good|bon|bonne|bien",
            "very good|tres (?:bon|bonne|bien)",
            "excellent",
        )
    ),
    # Low, medium and high alone are more often the levels of an experiment.
    Scale(
        (
            "very low|tres faible",
            "low|faible",
            "medium|moderate|moyen|moyenne",
            "high|eleve|fort",
            "very high|tres (?:eleve|fort)",
        ),
        symmetric=True,
        fewest_steps=4,
    ),
)
# Most texts hold none of these, which spares compiling the patterns whenever a table has a category.
_STEMS = frozenset(re.findall("[a-z]{3,}", " ".join(step for scale in SCALES for step in scale.steps)))


@lru_cache(maxsize=4096)
def steps_of(text: str) -> dict[Scale, int]:
    """The step that these words are, on each scale that has them."""
    words = re.sub(r"\(e\)|[.·]e\b|[.,!]", "", folded(text).replace("’", "'")).strip()
    if len(words) > 60 or not any(stem in words for stem in _STEMS):
        return {}
    forms = (words, words.removesuffix("e"))  # the feminine
    places = ((scale, rank) for scale in SCALES for rank in range(len(scale.steps)))
    return {scale: rank for scale, rank in places if any(re.fullmatch(scale.steps[rank], form) for form in forms)}
