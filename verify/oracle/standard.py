"""The fits that `verify fit` runs when it is given no note."""

from dataclasses import replace

import numpy as np

from verify.oracle.data import bundled, synthetic
from verify.oracle.derived import fit_model
from verify.oracle.problem import LINEAR, LOGIT
from verify.oracle.results import Fit


def standard_fits() -> list[Fit]:
    linear, binary, sparse = synthetic(LINEAR), synthetic(LOGIT), synthetic(LINEAR, columns=5)
    longley, spector, stackloss, engel = map(bundled, ("longley", "spector", "stackloss", "engel"))
    local_fits = [
        replace(fit_model("wls", data, query=query, bandwidth=bandwidth), dataset=f"{data.name} at {share:.0%}")
        for data, bandwidth in ((linear, 3), (engel, 300))
        for share in (0.1, 0.5, 0.9)
        for query in [np.quantile(data.features, share, axis=0)]
    ]
    return [
        *[fit_model("ols", data) for data in (linear, longley, stackloss)],
        fit_model("stochastic", linear),
        *[fit_model(name, data) for name in ("logit", "logit-ascent") for data in (binary, spector)],
        *local_fits,
        *[fit_model("ridge", data, penalty=10) for data in (linear, stackloss)],
        *[fit_model("lasso", data, penalty=100) for data in (sparse, stackloss)],
    ]
