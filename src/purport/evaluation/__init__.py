"""Score methods and algorithms against known classes."""

from purport.evaluation.comparison import compare
from purport.evaluation.results import Comparison, Result, Summary
from purport.evaluation.scores import SCORES, scores

__all__ = ["SCORES", "Comparison", "Result", "Summary", "compare", "scores"]
