"""The registry of methods. Each has a folder, with the tables, figures and sentences that are its own."""

from collections.abc import Callable, MutableMapping

from acpgui.analysis.analysis import Analysis
from acpgui.analysis.method import Learned, Method, Watch
from acpgui.analysis.result import Result
from acpgui.analysis.running import run_method
from acpgui.base.errors import InputError, not_found
from acpgui.base.messages import Joined, Message, quoted
from acpgui.base.progress import Tick, no_tick
from acpgui.data.dataset import Dataset
from acpgui.methods.autoencoder import AUTOENCODER
from acpgui.methods.ca import CA
from acpgui.methods.comparison import COMPARISON
from acpgui.methods.efa import EFA
from acpgui.methods.kpca import KPCA
from acpgui.methods.mixed import FAMD, MCA
from acpgui.methods.pca import PCA
from acpgui.methods.ppca import PPCA
from acpgui.methods.stepwise import STEPWISE

_IN_ORDER = (PCA, EFA, PPCA, CA, MCA, FAMD, KPCA, AUTOENCODER, COMPARISON, STEPWISE)
METHODS = {method.key: method for method in _IN_ORDER}


def find_method(key: str) -> Method:
    if key not in METHODS:
        raise not_found(Message("There is no method {name}.", name=quoted(key)), key, METHODS)
    return METHODS[key]


def run(
    dataset: Dataset,
    analysis: Analysis,
    tick: Tick = no_tick,
    *,
    learned: MutableMapping[str, Learned] | None = None,
    show: Callable[[Result], None] | None = None,
    stopped: Callable[[], bool] = lambda: False,
) -> Result:
    """The last three serve methods that train: see `Watch`."""
    if analysis.obstacles:
        raise InputError(Joined(" ", (notice.message for notice in analysis.obstacles)))
    watch = Watch(tick=tick, stopped=stopped, learned={} if learned is None else learned)
    return run_method(find_method(analysis.method), dataset, analysis, watch=watch, show=show)
