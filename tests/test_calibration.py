"""The default advice is right about as often as it claims to be."""

import pytest
from simulations import TRIALS


@pytest.mark.parametrize(
    "trial", [trial for group in TRIALS.values() for trial in group], ids=lambda each: each.question
)
def test_the_rate_holds(trial):
    assert trial.low <= trial.rate(trial.quick, seed=1) <= trial.high
