"""What a comparison found, and the paired t-test against the baseline."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from purport.evaluation.chart import svg
from purport.evaluation.scores import SCORES

BASELINE = "tfidf"


@dataclass(frozen=True)
class Summary:
    """One figure over the subsamples."""

    values: tuple[float, ...]
    mean: float
    spread: float | None
    """The sample standard deviation. None with one subsample."""
    gain: float | None = None
    """The mean less that of `tfidf` with the same algorithm."""
    p: float | None = None
    """Of a two-sided paired t-test on that gain. None if the gain never varies."""

    @classmethod
    def of(cls, values: Sequence[float], baseline: Sequence[float] | None = None) -> "Summary":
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
    """One method with one algorithm."""

    method: str
    algorithm: str
    f_measure: Summary
    entropy: Summary
    purity: Summary
    ami: Summary
    ari: Summary
    clusters: Summary
    seconds: Summary
    """The method's and the algorithm's, without the analysis that all of them share."""


@dataclass(frozen=True)
class Comparison:
    documents: int
    """Those with both a text and a class."""
    left_out: int
    classes: int
    sample: int
    """The distinct texts in each subsample."""
    repeats: int
    analysis_seconds: float
    results: tuple[Result, ...]

    def rows(self) -> list[dict[str, str | float | None]]:
        """A flat row for each result, ready for a CSV file or `pandas.DataFrame`."""
        rows = []
        for result in self.results:
            row: dict[str, str | float | None] = {
                "method": result.method,
                "algorithm": result.algorithm,
            }
            for name in [*SCORES, "clusters", "seconds"]:
                summary = getattr(result, name)
                row |= {name: summary.mean, f"{name}_spread": summary.spread}
                if name in SCORES:
                    row |= {f"{name}_gain": summary.gain, f"{name}_p": summary.p}
            rows.append(row)
        return rows

    def chart(self, path: str | os.PathLike[str]) -> None:
        """Draw every score's mean and spread to an SVG file."""
        from purport import files

        files.check_output(os.fspath(path), extensions=["svg"])
        with files.replacing(os.fspath(path)) as draft:
            draft.write_text(svg(self), encoding="utf-8")
