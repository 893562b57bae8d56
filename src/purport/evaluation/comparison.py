"""What `compare` gives: every result, as a table or a chart."""

import os
from dataclasses import dataclass

from purport.evaluation.chart import svg
from purport.evaluation.results import Result
from purport.evaluation.scores import SCORES
from purport.files import Table, check_output, replacing
from purport.files.tabular import Tabular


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
        title = (
            f"Mean and standard deviation over {self.repeats} × {self.sample:,} texts, "
            f"from {self.documents:,} documents in {self.classes:,} classes"
        )
        with replacing(os.fspath(path)) as draft:
            draft.write_text(svg(title, self.results), encoding="utf-8")
