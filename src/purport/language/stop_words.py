"""English words that carry no concept: function words, auxiliaries, modals, the lightest verbs."""

_DETERMINERS = """
a an the this that these those each every either neither some any no all both few many much more
most less least other others another such same own several enough
"""
_PRONOUNS = """
i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself
she her hers herself it its itself they them their theirs themselves one ones oneself who whom whose
which what whoever whatever whichever someone somebody something anyone anybody anything everyone
everybody everything nobody nothing none
"""
_PREPOSITIONS = """
about above across after against along amid among amongst around as at before behind below beneath
beside besides between beyond by despite down during except for from in inside into like near of off
on onto out outside over per since than through throughout till to toward towards under unlike until
up upon versus via vs with within without
"""
_CONJUNCTIONS = """
and or nor but so yet if unless because although though while whilst whereas whether when whenever
where wherever why how however therefore thus hence then else otherwise moreover furthermore
nevertheless whereby thereby
"""
_ADVERBS = """
not never ever always often sometimes again already also just only even still too very quite rather
really almost here there now once soon perhaps maybe anyway anywhere somewhere everywhere somehow
instead indeed etc e.g. i.e. yes please
"""
_VERBS = """
be am is are was were been being have has had having do does did done doing can cannot could may
might must shall should will would ought make makes made making get gets got gotten getting
"""
# What is left of contractions once they are split, and contractions typed with no apostrophe.
_CLITICS = """
's 'm 're 've 'll 'd n't s t ca wo sha ai im ive dont doesnt didnt cant wont isnt arent wasnt werent
hasnt havent hadnt couldnt wouldnt shouldnt thats whats theres youre theyre
"""

STOP_WORDS = frozenset(
    " ".join(
        [_DETERMINERS, _PRONOUNS, _PREPOSITIONS, _CONJUNCTIONS, _ADVERBS, _VERBS, _CLITICS]
    ).split()
)
