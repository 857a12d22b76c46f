"""Correspondence analysis: a PCA of the rows' profiles, weighted by their totals, with the χ² distance."""

from dataclasses import replace

from acpgui.analysis.method import Family, Method, Variant
from acpgui.analysis.options import AXES, CLUSTERS, MISSING, SEED, THOROUGH, WEIGHTS_AS
from acpgui.base.messages import Message
from acpgui.methods.ca.fitting import fit
from acpgui.methods.ca.profiles import prepare_profiles
from acpgui.methods.ca.supplementary import SUPPLEMENTARY_AS

CA = Method(
    key="ca",
    variants=(
        Variant(Message("Correspondence analysis"), Message("CA: for a table of counts, such as words by texts.")),
    ),
    options=(
        AXES,
        replace(
            MISSING,
            explanation=Message("A blank cell is a count of zero, unless its row is dropped."),
            default="zero",
            choices={key: MISSING.choices[key] for key in ("zero", "drop")},
        ),
        WEIGHTS_AS,
        CLUSTERS,
        SUPPLEMENTARY_AS,
        SEED,
        THOROUGH,
    ),
    fit=fit,
    family=Family.CATEGORIES,
    prepare=prepare_profiles,
    copies=3,
)
