"""Ways to judge a regression's estimates. Each makes an `Estimator` of it."""

from collections.abc import Callable
from functools import partial

from catreport.fit.covariances.classical import Classical
from catreport.fit.covariances.clusters import clusters_of
from catreport.fit.covariances.cr2 import CR2
from catreport.fit.covariances.sandwich import CR1, HC
from catreport.fit.covariances.strategy import Covariance
from catreport.fit.covariances.welch import Welch
from catreport.fit.regression import Regression

COVARIANCES: dict[str, Callable[[Regression], Covariance]] = {
    "classical": Classical,
    "welch": Welch,
    **{f"HC{version}": partial(HC, version=version) for version in range(4)},
    "CR1": lambda fit: CR1(fit, clusters_of(fit)),
    "CR2": lambda fit: CR2(fit, clusters_of(fit)),
}
