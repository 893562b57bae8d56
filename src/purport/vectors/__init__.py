"""Methods: from concepts and the encoder to vectors and similarities."""
