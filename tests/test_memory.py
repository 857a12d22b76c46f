import tracemalloc

import numpy as np
import pandas as pd
import pytest

import acpgui
from acpgui.base import memory


@pytest.fixture
def crowded(monkeypatch):
    monkeypatch.setattr(memory, "free_bytes", lambda: 200_000_000)


def normal(rows, columns):
    return pd.DataFrame(np.random.default_rng(0).normal(size=(rows, columns))).add_prefix("v")


@pytest.mark.parametrize(
    ("shape", "method", "options", "advice"),
    [
        ((10_000, 5), "kpca", {}, "landmarks"),
        ((3_000, 3_000), "pca", {}, "smaller table"),
        ((300_000, 40), "autoencoder", {}, "smaller table"),
    ],
)
def test_a_job_too_large_is_refused_before_it_takes_the_memory(crowded, shape, method, options, advice):
    table = normal(*shape)
    tracemalloc.start()
    with pytest.raises(acpgui.InputError, match=f"only 0.2 GB is free.*{advice}"):
        acpgui.analyse(table, method, **options)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200_000_000


def test_a_job_that_fits_is_not_refused(crowded):
    assert acpgui.analyse(normal(100_000, 20)).tables["eigenvalues"].iloc[:, 0].sum() == pytest.approx(20)
