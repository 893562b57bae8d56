"""Put texts into given classes, from the classes' names, descriptions and examples."""

from purport.classification.codebook import Codebook
from purport.classification.prediction import Prediction, classify, predict

__all__ = ["Codebook", "Prediction", "classify", "predict"]
