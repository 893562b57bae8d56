"""The words that deny, in lower case, as names, clauses and near copies all read them."""

# "Not", alone or joined without its apostrophe to "be" or "have",
PLAIN_NOT = "not n't n’t nt never isnt arent wasnt werent hasnt havent hadnt aint"
# or to "do" or a modal verb.
MODAL_NOT = "cannot cant dont doesnt didnt wont couldnt wouldnt shouldnt"
NOT = f"{PLAIN_NOT} {MODAL_NOT}"
# What denies a noun, or stands for one.
NONE = "no nobody nothing none neither noone"
# "Unable to pay" denies the paying.
FAILURE = "unable fail fails failed failing refuse refuses refused refusing"
# In other languages, the negators that come just before a verb, and those that come just after.
BEFORE_DENIED = frozenset(
    """no não non ne n' n’ nicht niet nie nu tidak không не
    لا لم لن 不 没 没有 未 无法 不能 ไม่""".split()
)
AFTER_DENIED = frozenset("nicht niet inte ikke".split())
_OTHER_LANGUAGES = """nicht kein keine keinen keiner nie ohne pas jamais aucun aucune sans nunca sin
    non mai senza não sem niet geen nooit zonder
    не нет без değil لا لم لن ليس 不 没 沒 未 无 無 非"""

NEGATORS = frozenset(f"{NOT} {NONE} {FAILURE} nor without hardly {_OTHER_LANGUAGES}".split())
