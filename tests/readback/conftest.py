import functools

import pytest

pytest.register_assert_rewrite(
    *(f"readback.{name}" for name in ("charts", "clouds", "comparing", "factors", "maps", "tables"))
)


@pytest.fixture(scope="package")
def run_of(qapp, tmp_path_factory):
    """Gives the run of a case. Each is analysed once, whatever the number of tests that read it."""
    from readback.doors import Run

    return functools.cache(lambda case: Run(case, tmp_path_factory.mktemp("readback")))
