"""Score methods and algorithms against known classes."""

from purport.evaluation.comparison import Comparison, compare
from purport.evaluation.results import Result, Summary
from purport.evaluation.scores import SCORES, scores

__all__ = ["SCORES", "Comparison", "Result", "Summary", "compare", "scores"]
