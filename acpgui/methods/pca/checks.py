"""What PCA refuses, and what it warns of."""

import re
from collections.abc import Sequence

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.base.errors import InputError
from acpgui.base.messages import Message
from acpgui.base.options import Settings
from acpgui.data.notices import Notice, Reanalyse, Remedy
from acpgui.methods.pca.options import COVARIANCE
from acpgui.stats.arrays import Floats

_WAVELENGTH = re.compile("[1-9][0-9]{2,4}(?:[.,][0-9]+)?")


def spectrum_notices(table: ActiveTable, settings: Settings) -> list[Notice]:
    if settings["covariance"] or not _is_spectrum(table.names):
        return []
    message = Message("This looks like a spectrum. Standardising gives its flat parts as much weight as its peaks.")
    return [Notice(message, Remedy(COVARIANCE.title, Reanalyse("pca", {"covariance": True})))]


def _is_spectrum(names: Sequence[str]) -> bool:
    """Many variables named by numbers in order, which are neither ranks nor years."""
    places = np.array([float(name.replace(",", ".")) for name in names[:200] if _WAVELENGTH.fullmatch(name)])
    if len(places) < max(20, 0.9 * min(len(names), 200)) or 1800 <= places.min() <= places.max() <= 2100:
        return False
    return len(set(np.sign(np.diff(places)))) == 1


def require_rotatable(table: ActiveTable, settings: Settings) -> None:
    if settings["covariance"] or table.column_weights is not None:
        raise InputError(Message("A rotation needs standardised variables of equal weight. Choose the normed PCA."))


def require_normed(settings: Settings) -> None:
    """For a correlation matrix."""
    if settings["covariance"]:
        raise InputError(Message("A correlation matrix has lost the variables' units. Choose the normed PCA."))


def matrix_notices(eigenvalues: Floats) -> list[Notice]:
    if eigenvalues[-1] >= -1e-8:
        return []
    message = Message("These correlations contradict one another: the matrix has negative eigenvalues, left out here.")
    return [Notice(message, warning=True)]
