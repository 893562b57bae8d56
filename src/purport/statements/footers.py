"""Leave out the sentences that a form or a mail program adds to many texts."""

import numpy as np

from purport._runtime.arrays import running_sums
from purport.concepts.clauses import Clauses

# A footer has this many words or more, and stands word for word in this many distinct texts, which
# are this share of the cluster.
FOOTER_WORDS = 4
FOOTER_TEXTS = 5
FOOTER_SHARE = 0.3
# Texts with fewer other words than this are copies with a reference number or a name.
OWN_WORDS = 3


def without_footers(clauses: Clauses) -> Clauses:
    """The clauses, less those of sentences that many texts repeat beside what each has to say."""
    first = np.flatnonzero(clauses.opens)
    holder, place = clauses.words_in(first, clauses.sentence[first])
    lengths, text = np.bincount(holder, minlength=len(first)), clauses.text[first]
    keys = np.diff(
        running_sums(clauses.word[place].astype(np.uint64) ** 2)[np.append(0, lengths.cumsum())]
    )
    _, sentence, counts = np.unique(keys, return_inverse=True, return_counts=True)
    common = counts[sentence] >= max(FOOTER_TEXTS, FOOTER_SHARE * len(clauses))
    footer = common & (lengths >= FOOTER_WORDS)
    footer &= np.bincount(text, lengths * ~footer, len(clauses))[text] >= OWN_WORDS
    return clauses.where(~footer[np.cumsum(clauses.opens) - 1]) if footer.any() else clauses
