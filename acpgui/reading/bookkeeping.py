"""The columns that a survey tool adds for its own records. They are no answers, and some are private."""

import re
from collections.abc import Sequence

from acpgui.base.text import folded
from acpgui.data.column import Column
from acpgui.data.vocabulary import Kind

# Names are compared without case, accents, spaces or punctuation. Only survey tools use these.
_OWN = re.compile(
    r"(?:response|respondent|collector)id|iddela?reponse|iddurepondant|ipaddr(?:ess)?|adresseip|durationinseconds|dureeensecondes"
    r"|location(?:latitude|longitude|accuracy)|recipient(?:first|last)name|recipientemail|externalreference|externaldatareference"
    r"|distributionchannel|(?:user|start)language|languededepart|recordeddate|response(?:type|set)|lastpage|dernierepage|submitdate"
    r"|datesubmitted|datedesoumission|datelastaction|datedeladerniereaction|interviewtime|tetedeserie|submissiontime|submittedby"
    r"|validationstatus|uuid|networkid|customdata\d*|qrecaptchascore|qrelevantid.*|qtotalduration|grouptime.*"
    r"|questiontime.*|dureepourl[ae](?:groupe|question).*|.*(?:firstclick|lastclick|pagesubmit|clickcount)"
)
# These are bookkeeping only beside one of those.
_SHARED = re.compile(
    r"progress(?:ion)?|duration|duree|finished|termine|stat(?:us|ut)|seed|token|(?:gps)?(?:lat|long|alt)itude|language|langue"
    r"|totaltime|tempstotal|(?:start|end)(?:date|time)?|datestamp|index|id|version|(?:first|last)name|prenom|nomdefamille"
)
_ADDRESS = re.compile(
    r"[^@\s]+@[^@\s]+\.\w+|(?:[0-9]{1,3}\.){3}[0-9*]{1,3}|(?:[0-9a-f]{0,4}:){3,7}[0-9a-f]{1,4}", re.IGNORECASE
)
_NUMBERED = re.compile(r"V[0-9]+")
_MOST_COLUMNS = 5000


def bookkeeping_columns(columns: Sequence[Column]) -> list[int]:
    if len(columns) > _MOST_COLUMNS:
        return []
    # Where the names are V1, V2 and so on, the labels say what the columns are.
    texts = (column.label if _NUMBERED.fullmatch(column.name) and column.label else column.name for column in columns)
    keys = [re.sub(r"[\W_]", "", folded(text)) for text in texts]
    own = {at for at, key in enumerate(keys) if _OWN.fullmatch(key)}
    if keys[0] in ("timestamp", "horodateur") and any(
        each.label or each.value_labels or "?" in each.name for each in columns
    ):
        own.add(0)  # a form's, rather than a logger's
    # An identifier alone does not tell a survey tool's export from a table typed by hand.
    if all(keys[at].endswith("id") for at in own):
        return []
    return sorted(own | {at for at, key in enumerate(keys) if _SHARED.fullmatch(key) or columns[at].name[0] == "_"})


def holds_addresses(column: Column) -> bool:
    """E-mail or IP addresses, which must never be drawn beside a point."""
    sample = column.levels[:50] if column.kind is not Kind.NUMERIC else ()
    return sum(bool(_ADDRESS.fullmatch(text)) for text in sample if len(text) < 100) > len(sample) / 3
