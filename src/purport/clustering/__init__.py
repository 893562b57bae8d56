"""Algorithms: from a method's vectors and similarities to clusters."""
