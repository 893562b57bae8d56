"""A text as its writer said it, without the markup and the mail that it came wrapped in."""

import re
from collections.abc import Iterator

import numpy as np

from purport._runtime.arrays import Ints
from purport.text import mail, tags
from purport.text.edits import Replacement, edited, edited_spans

_LINK = (
    r"(?:(?i:https?://|www\.|mailto:|pic\.twitter\.com/)|[a-z]{1,8}+\.(?:ly|co|gl|gd|in|me|it|com)/(?=\w))"
    r"(?:[.,;:!?')\]]{0,4}+[!#-&(*+\-/-9=@-\[^-~])++"
)
_HANDLE = r"@\w{2,30}+(?:[.-]\w{1,30}+){0,3}+(?![\w(@])"
_ADDRESSES = re.compile(
    rf"(?<![\w@/.])(?:[<(]{_LINK}[>)]|{_LINK})|\({_LINK}\)|<{_LINK}>|\[(?:image|cid):[^\[\]]{{0,200}}+\]"
    rf"|(?<![^\s(])(?P<mentions>(?:(?:RT|cc:?|via) |\.)?(?:{_HANDLE}[,:]?(?: (?=@))?)++)"
)
# Every address has one of these, and they are far quicker to look for.
_ADDRESS_CUE = re.compile(
    r"[@/.:](?:(?<=@)|(?<=:/)|(?<=\.\w\w/)|(?<=\.com/)|(?<=[wW]{3}\.)"
    r"|(?<=\[image:)|(?<=\[cid:)|(?<=(?i:mailto):))"
)
_LINE_END = re.compile(r"(?::[^\[\]]{0,200}+\])?(?:\[(?:image|cid):[^\[\]]{0,200}+\]|.[^\n\[]*+)*+")
_MENTION = re.compile(r"@(\w++)")
_ACCOUNT = re.compile(r"[\d_]|.@|(?i:help|support|care|team|bank|service|official)")
_OPEN_ENDED = re.compile(r"(?i:\b(?:the|an?|with|using|use|of|and|or|for|in|vs|is|does|to)) \Z")
_CODE_NOUN = re.compile(
    r" (?i:annotation|attribute|decorator|directive|vs\b|quer(?:y|ies)|tag|rule)"
)


def unwrap(text: str) -> str:
    """The text without tags, greetings, signatures, footers and quoted threads.

    A text that has none, or nothing else, comes back as it is.
    """
    steps = list(_steps(text))
    return steps[-1][1] if steps else text


def source_spans(text: str) -> Ints:
    """For each character of `unwrap(text)`, its start and end in `text`."""
    spans: Ints = np.arange(len(text))[:, None] + np.arange(2)
    for edits, _ in _steps(text):
        spans = edited_spans(spans, edits)
    return spans


def blank_addresses(text: str) -> str:
    """With spaces in place of links and @mentions, unless it has no other word.

    They tell no subject, but can be searched for, so `unwrap` keeps them.
    """
    found = (each for each in _addresses(text) if not _is_term(each))
    if not (edits := [Replacement(*each.span(), " " * len(each[0])) for each in found]):
        return text
    blanked = edited(text, edits)
    return blanked if any(map(str.isalpha, blanked)) else text


def _addresses(text: str) -> Iterator[re.Match[str]]:
    """The pattern is slow, so it reads only the lines that have a cue."""
    end = 0
    while cue := _ADDRESS_CUE.search(text, end):
        start = max(end, text.rfind("\n", 0, cue.start()))
        # A picture's description may run over several lines.
        end = _LINE_END.match(text, cue.start()).end()  # type: ignore[union-attr]
        yield from _ADDRESSES.finditer(text, start, end)


def mentions(text: str) -> list[str]:
    """In lower case, the names that `blank_addresses` takes from after an @."""
    if "@" not in text:
        return []
    blanked = blank_addresses(text)
    return [each[1].lower() for each in _MENTION.finditer(text) if blanked[each.start()] == " "]


def _is_term(found: re.Match[str]) -> bool:
    """Whether a mention is a word of its sentence, as in "using @Autowired"."""
    if not found["mentions"] or _ACCOUNT.search(found[0]):
        return False
    text, (start, end) = found.string, found.span()
    if _CODE_NOUN.match(text, end) or _OPEN_ENDED.search(text, max(start - 7, 0), start):
        return True
    return text[start - 2 : start - 1].isalpha() and text[end + 1 : end + 2].islower() and start > 1


def _steps(text: str) -> Iterator[tuple[list[Replacement], str]]:
    """Each step's edits, and the text after it."""
    # HTML may itself be escaped. But what is escaped within HTML is text: "&lt;div&gt;".
    markup = (tags.tags, tags.references) if tags.is_html(text) else (tags.references, tags.tags)
    for step in (*markup, _margins, mail.wrapping):
        if (edits := step(text)) and (result := edited(text, edits)).strip():
            text = result
            yield edits, text


def _margins(text: str) -> list[Replacement]:
    ends = (
        Replacement(0, len(text) - len(text.lstrip())),
        Replacement(len(text.rstrip()), len(text)),
    )
    return [edit for edit in ends if edit.start < edit.end]
