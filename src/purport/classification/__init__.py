"""Put texts into given classes, from the classes' names alone or from labelled examples."""

from purport.classification.prediction import Prediction, classify, predict

__all__ = ["Prediction", "classify", "predict"]
