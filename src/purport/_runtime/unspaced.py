"""The scripts that put no spaces between words. Reading a file needs them, and not NumPy."""

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー"
"""The inside of a character class, for the regex module."""
