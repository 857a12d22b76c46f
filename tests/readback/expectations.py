"""Which check goes with which figure. A figure is known by its title, as it is to its reader."""

import re

from readback import charts, factors, maps


def _loadings(run, figure):
    """Three figures have this title."""
    if figure.legends.bars:
        factors.loadings_heat_map(run, figure)
    elif figure.legends.keys:
        charts.loading_curves(run, figure)
    else:
        charts.loading_bars(run, figure)


CHECKS = {
    r"Individuals \(.+\)": maps.individuals,
    r"Individuals on the first planes": maps.planes,
    r"Correlation circle \(.+\)": maps.correlation_circle,
    r"Loadings \(.+\)": maps.loadings_circle,
    r"Supplementary measurements \(.+\)": maps.measurements_circle,
    r"Biplot \(.+\)": maps.biplot,
    r"Columns \(.+\)": maps.columns,
    r"Rows and columns \(.+\)": maps.rows_and_columns,
    r"Categories \(.+\)": maps.categories,
    r"Links of the variables with the axes": maps.links,
    r"Outliers": maps.outliers,
    r"Aligned maps": maps.aligned_maps,
    r"Observed and fitted values": maps.observed_and_fitted,
    r"Residuals": maps.residuals,
    r"Normal quantile plot": maps.quantiles,
    r"Scree plot \(.+\)": charts.scree,
    r"How many axes to keep": charts.how_many_axes,
    r"(Individuals|Variables|Categories): (contributions|cos²)|Error by (individual|variable)": charts.ranked_bars,
    r"Standardised coefficients": charts.coefficients,
    r"Steps of the selection": charts.steps,
    r"Error on held-out rows": charts.held_out_errors,
    r"Nearest neighbours kept \(%\)": charts.neighbours_kept,
    r"Training of the autoencoder": charts.training,
    r"Residuals of the rows with the largest Q": charts.residual_curves,
    r"Dendrogram": charts.dendrogram,
    r"Correlation matrix": factors.correlations,
    r"Path diagram": factors.path_diagram,
    r"Loadings": _loadings,
    r"Spectra": charts.spectra,
}


def check_figure(run, figure):
    """Fails for a figure that has no check, and for one that draws a kind of mark that its check does not read."""
    checks = [check for pattern, check in CHECKS.items() if re.fullmatch(pattern, figure.title)]
    assert len(checks) == 1, f"Nothing states what {figure.title!r} must show. Write a check, and add it to CHECKS."
    checks[0](run, figure)
    unread = {kind for panel in figure.panels for kind, marks in panel.marks.items() if marks}
    assert not unread, f"{figure.title!r} draws {sorted(unread)}, which its check does not read."
