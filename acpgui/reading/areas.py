"""Rows such as World or EU27 among countries. They are weighted means, so only their names give them away."""

import re

import numpy as np

from acpgui.base.text import folded
from acpgui.reading.body import Census
from acpgui.stats.arrays import Mask

# No list of places has these among its members.
_WHOLE = re.compile(
    r"world(?: total| average)?|monde|wld|owid_wrl|(?:eu|ue|ea|ze)[-_ ]?[12][0-9](?:_[0-9]{4})?|(?:oecd|ocde)(?:\W.*)?"
    r"|(?:european union|union europeenne|euro ?(?:area|zone)|zone euro)(?:\W.*)?|g20|efta"
    r"|france (?:metropolitaine|entiere|hors .*|de province|metro.*)|metropole"
)
# These may be the very individuals, so they count only beside many others.
_GROUP = re.compile(
    r"eu|ue|ea|(?:high|(?:upper|lower|low &)[- ]middle|middle|low)[- ]income(?: countries)?|pays a revenu .*"
    r"|(?:(?:north|south|east|west|central)(?:ern)? |sub-saharan |latin )?(?:africa|america|asia|europe|oceania)s?"
    r"(?: (?:&|and|eastern|western) .*| \(.*\))?|afrique(?: subsaharienne)?|amerique (?:du nord|du sud|latine).*"
    r"|asie|oceanie|middle east.*|arab world|central europe .*|.*small states"
    r"|.*\(excluding high income\)"
    r"|.*\bi(?:da|brd)\b.*|.*-demographic dividend"
    r"|least developed countries.*|heavily indebted .*|fragile and conflict .*"
)
_PLACE = re.compile(
    r"france|germany|allemagne|spain|espagne|ital[yi]e?|austria|autriche|belgi(?:um|que)|brazil|bresil|chin[ae]|indi?[ae]"
    r"|japan|japon|canada|denmark|danemark|kenya|nigeria|mexi(?:co|que)|united .*|sweden|suede|poland|pologne|egypte?"
    r"|fra?|deu?|esp?|ita?|usa?|bel?|at|aut|bretagne|normandie|occitanie|ile-de-france|paris|ain|aisne|nord|gironde"
)
_MOST_NAMES = 20_000


def aggregate_rows(census: Census, keep: Mask) -> tuple[dict[int, str], dict[int, str]]:
    """Those that stand among places, and those that may be something else, as "World" is among kinds of news."""
    sure, unsure = dict[int, str](), dict[int, str]()
    for cells in (cells for cells in census.textual[:8] if 5 <= len(cells.texts) <= _MOST_NAMES):
        # Eurostat joins a row's codes with commas, and the place comes last.
        places = [folded(text if " " in text else text.rpartition(",")[2]) for text in cells.texts]
        wholes = [at for at, place in enumerate(places) if _WHOLE.fullmatch(place)]
        among_places = sum(bool(_PLACE.fullmatch(place)) for place in places) >= 2
        groups = [at for at, place in enumerate(places) if among_places and _GROUP.fullmatch(place)]
        groups = [at for at in groups if places[at] != "south africa"]
        is_a_word = any(cells.texts[at].islower() for at in wholes) or cells.uses()[wholes].max(initial=0) > 1
        if is_a_word and not among_places:
            continue
        if len(wholes) + len(groups) <= len(places) / 2:
            rows = np.flatnonzero(np.isin(cells.codes, wholes + groups) & keep).tolist()  # type: ignore[arg-type]
            found = sure if among_places else unsure
            found |= {row: cells.text(row) for row in rows if row not in found}
    return sure, {row: name for row, name in unsure.items() if row not in sure}
