"""`python -m wordnet_compiler` compiles WordNet into the checkout, as an editable install does."""

from wordnet_compiler import IN_CHECKOUT, compile_to

compile_to(IN_CHECKOUT)
