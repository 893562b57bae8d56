"""Score methods and algorithms against known classes."""

from purport.evaluation.comparison import Comparison
from purport.evaluation.results import Result, Summary
from purport.evaluation.runs import compare
from purport.evaluation.scores import SCORES, scores

__all__ = ["SCORES", "Comparison", "Result", "Summary", "compare", "scores"]
