"""What a comparison found, and the paired t-test against the baseline."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from purport.evaluation.chart import svg
from purport.evaluation.scores import SCORES
from purport.files import Table, check_output, replacing
from purport.files.tabular import Tabular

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


@dataclass(frozen=True)
class Comparison(Tabular):
    """What `purport.compare` found.

    Attributes
    ----------
    documents : int
        The rows with both a text and a class.
    left_out : int
        The other rows.
    classes : int
        The number of classes.
    sample : int
        The distinct texts in each subsample.
    repeats : int
        The number of subsamples.
    analysis_seconds : float
        The time of the analysis that all runs share.
    results : tuple of Result
        One for each method, algorithm and threshold, with those of `tfidf` first.
    """

    documents: int
    left_out: int
    classes: int
    sample: int
    repeats: int
    analysis_seconds: float
    results: tuple[Result, ...]

    @property
    def has_thresholds(self) -> bool:
        """Whether a threshold was given for any result."""
        return any(result.threshold is not None for result in self.results)

    def rows(self) -> list[dict[str, str | float | None]]:
        """A flat row for each result, ready for a CSV file or `pandas.DataFrame`.

        Returns
        -------
        list of dict
            `method`, `algorithm`, and each figure's mean under its name and its standard deviation
            under `NAME_spread`. The five scores also have `NAME_gain` and `NAME_p`. Where any was
            given, `threshold` follows `algorithm`.
        """
        rows = []
        for result in self.results:
            row: dict[str, str | float | None] = {
                "method": result.method,
                "algorithm": result.algorithm,
            }
            if self.has_thresholds:
                row["threshold"] = result.threshold
            for name in [*SCORES, "clusters", "seconds"]:
                summary = getattr(result, name)
                row |= {name: summary.mean, f"{name}_spread": summary.spread}
                if name in SCORES:
                    row |= {f"{name}_gain": summary.gain, f"{name}_p": summary.p}
            rows.append(row)
        return rows

    def to_table(self) -> Table:
        """Give `rows` as a `files.Table`."""
        return Table.from_rows(self.rows())

    def chart(self, path: str | os.PathLike[str]) -> None:
        """Draw every score's mean and spread as a dot plot.

        Parameters
        ----------
        path : str or path
            The SVG file to write or replace.
        """
        check_output(os.fspath(path), extensions=["svg"])
        with replacing(os.fspath(path)) as draft:
            draft.write_text(svg(self), encoding="utf-8")
