"""What a comparison found for each method, and the paired t-test against the baseline."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

BASELINE = "tfidf"


@dataclass(frozen=True)
class Summary:
    """One figure of a `Result`, over the subsamples.

    Attributes
    ----------
    values : tuple of float
        The figure on each subsample.
    mean : float
        Their mean.
    spread : float or None
        Their sample standard deviation. None with one subsample.
    gain : float or None
        The mean less that of `tfidf` with the same algorithm and threshold. None for `tfidf`
        itself, and for `clusters` and `seconds`.
    p : float or None
        The p-value of a two-sided paired t-test on that gain. None if the gain never varies.
    """

    values: tuple[float, ...]
    mean: float
    spread: float | None
    gain: float | None = None
    p: float | None = None

    @classmethod
    def of(cls, values: Sequence[float], baseline: Sequence[float] | None = None) -> "Summary":
        """Summarise a figure.

        Parameters
        ----------
        values : sequence of float
            The figure on each subsample.
        baseline : sequence of float, optional
            The baseline's figure on the same subsamples, for the gain and the t-test.

        Returns
        -------
        Summary
        """
        spread = float(np.std(values, ddof=1)) if len(values) > 1 else None
        gain = p = None
        if baseline is not None:
            gains = np.subtract(values, baseline)
            gain = float(gains.mean())
            if np.ptp(gains) > 1e-9:
                from scipy.special import stdtr  # scipy.stats would take most of a second.

                t = gain / gains.std(ddof=1) * np.sqrt(len(gains))
                p = float(2 * stdtr(len(gains) - 1, -abs(t)))
        return cls(tuple(values), float(np.mean(values)), spread, gain, p)


@dataclass(frozen=True)
class Result:
    """The scores of one method with one algorithm.

    Attributes
    ----------
    method, algorithm : str
        Their names.
    f_measure, entropy, purity, ami, ari : Summary
        The scores that `purport.evaluation.scores` defines.
    clusters : Summary
        The number of clusters.
    seconds : Summary
        The time of the method and the algorithm, without the analysis that all runs share.
    threshold : float or None
        The one that was given, if the algorithm takes it.
    """

    method: str
    algorithm: str
    f_measure: Summary
    entropy: Summary
    purity: Summary
    ami: Summary
    ari: Summary
    clusters: Summary
    seconds: Summary
    threshold: float | None = None
