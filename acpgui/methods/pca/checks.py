"""What PCA refuses, and what it warns of."""

from acpgui.analysis.active_table import ActiveTable
from acpgui.base.errors import InputError
from acpgui.base.messages import Message
from acpgui.base.options import Settings
from acpgui.data.notices import Notice, Reanalyse, Remedy
from acpgui.data.spectra import spectrum_columns
from acpgui.methods.pca.options import COVARIANCE
from acpgui.stats.arrays import Floats


def spectrum_notices(table: ActiveTable, settings: Settings) -> list[Notice]:
    if settings["covariance"] or not (points := spectrum_columns(table.names)):
        return []
    message = Message("This looks like a spectrum. Standardising gives its flat parts as much weight as its peaks.")
    # In its own unit, a measurement beside the spectrum would be the whole of axis 1.
    only = tuple(table.ids[rank] for rank in points) if len(points) < len(table.ids) else None
    return [Notice(message, Remedy(COVARIANCE.title, Reanalyse("pca", {"covariance": True}, active=only)))]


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
