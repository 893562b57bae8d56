"""The methods of the four papers, and their TF-IDF baseline."""
