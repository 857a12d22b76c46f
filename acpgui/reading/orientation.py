"""Notices a table that has its samples in columns, as laboratories' instruments write it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from acpgui.base.messages import Message
from acpgui.base.text import folded
from acpgui.data.dataset import Dataset
from acpgui.data.notices import Notice, Remedy
from acpgui.data.source import Reading
from acpgui.data.vocabulary import Kind, Role

_GROUPS = re.compile(r"labels?|groupe?s?|class(?:es?)?|conditions?|treatments?|traitements?|phenotypes?|genotypes?")
_FEATURES = re.compile(
    r"#?(?:genes?|metabolites?|compounds?|composes?|analytes?|features?|parametres?|parameters?|variables?|otus?|asvs?"
    r"|proteins?|proteines?|probes?|elements?|wavelengths?|wavenumbers?|longueur d'onde)"
    r"(?:[ _.]?(?:ids?|names?|\(.*\)))?"
)
_SAMPLE = re.compile(
    r"(?:sample|echantillon|ech|patient|subject|sujet|mouse|souris|ctrl|control|qc|gsm|srr)[ _.-]?\d.*"
)


def samples_in_columns(header: Sequence[Sequence[str]], dataset: Dataset, asked: Reading) -> list[Notice]:
    width = dataset.suggested_roles.count(Role.ACTIVE)
    if asked.transpose or not header or width < 4:
        return []
    lines = [[folded(text) for text in line[:200]] for line in header]
    if (
        dataset.columns[0].kind is Kind.NUMERIC
        and (dataset.columns[0].values % 1 > 0).any()
        and "wave" not in lines[0][0]
    ):
        return []  # such as "Protein (%)", which is a measurement
    if not (
        any(_FEATURES.fullmatch(line[0]) or _names_groups(line) for line in lines)
        or any(sum(bool(_SAMPLE.fullmatch(text)) for text in line) > len(line) / 2 for line in lines)
    ):
        return []
    message = Message("The columns look like samples, and the rows like variables. They were read the other way round.")
    return [Notice(message, Remedy(Message("Swap rows and columns"), replace(asked, transpose=True)), warning=True)]


def _names_groups(line: Sequence[str]) -> bool:
    uses = Counter(filter(None, line[1:]))
    return bool(_GROUPS.fullmatch(line[0])) and 1 < len(uses) <= uses.total() / 2
