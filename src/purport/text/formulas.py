"""The set phrases of mail in English, German, French and Spanish, as patterns.

Every repeat is bounded or possessive, so the time is linear in the text.
"""

import re
from typing import Any


class _Pattern:
    """A pattern that is compiled at its first use, since all together would slow every start."""

    def __init__(self, source: str) -> None:
        self._source = source

    def __getattr__(self, method: str) -> Any:
        setattr(self, method, getattr(re.compile(self._source, re.MULTILINE), method))
        return getattr(self, method)


def _any(phrases: str) -> str:
    """A group of the phrases between commas, in any case."""
    return f"(?i:{'|'.join(each.strip() for each in phrases.split(', '))})"


_HELLO = _any(
    "hi(?:ya)?, hello, hey(?:a)?, howdy, greetings, good (?:morning|afternoon|evening|day), "
    "hallo, guten (?:tag|morgen|abend), moin, servus, gr[üu]ezi, bonjour, bonsoir, salut, "
    "hola, buen[oa]s (?:d[ií]as|tardes|noches), buen d[ií]a"
)
_DEAR = _any(
    "dear(?:est)?, to whom it may concern, to the(?= [\\w ]{0,30}team[,:]), attn:?, "
    "(?:morning|afternoon|evening)(?=[,!]| all| team), sehr geehrte[rs]?, "
    "(?:liebe[rs]?|ch[eè]re?s?|madame|monsieur|messieurs)(?=[^\\n]{0,60},), "
    "estimad[oa]s?(?:/a)?, querid[oa]s?, muy señor(?:es)? m[ií]os?, a quien corresponda, buenas"
)
_ADDRESSEE = _any(
    "team, there, all, again, everyone, everybody, guys, folks, friends?, colleagues?, support, "
    "sirs?, madam, or, and, customer, services?, care, help, desk, helpdesk, staff, "
    "(?:mr?s|mr|dr)\\., zusammen, und, à tous, l['’]équipe, a todos, equipo, de, soporte, "
    "señor(?:es|a)?, y"
)
_NOT_NAME = r"(?!(?i:i|my|is|it|can|how|why|what|not|world|kitty)\b)"
_NAME = rf"{_NOT_NAME}[A-ZÀ-Þ@][\w'’-]{{0,30}}+"
_TO = rf"(?:[ /]{{1,3}}+(?:{_ADDRESSEE}(?!\w)|{_NAME}))"
_PLEASANTRY = _any(
    r"(?:i |we )?(?:hope|trust) (?:that )?(?:you|this|all|every)[\w'’ -]{0,40}? "
    r"(?:well|good|ok|okay|fine|day|week|weekend)(?: today)?, how are you(?: doing| today)?"
)
GREETING = _Pattern(
    rf"(?:{_HELLO}|{_DEAR})\b(?:,? {_NOT_NAME}[\w'’./-]{{1,30}}+){{0,4}}+ ?[,:][ \t]*+$"
    rf"|(?:{_HELLO}|{_DEAR})\b(?:,?{_TO}{{1,6}}+ ?[,:!.]*+[ \t]*+$"
    rf"|{_TO}{{0,6}}+(?: ?[,:!.;]++(?!\w)| [-–—] |[ \t]*+$))[ \t]*+"
    rf"|(?i:hi|hello|hey|hiya)(?: (?i:there|team|all|guys))? (?=@|(?i:i|my|can|how|why|what)\b)"
    rf"|{_PLEASANTRY}(?:[.!?,]++[ \t]*+|$)"
)
ADDRESSEE = _Pattern(rf"(?:{_NAME} )?(?:{_NAME}|team),")

_REGARDS = _any(
    "(?:with )?(?:(?:my |very )?(?:kind(?:est)?|best|warm(?:est)?|many) )?(?:regards|wishes|rgds), "
    "(?:yours )?(?:sincerely|faithfully|truly|respectfully|cordially)(?: yours)?, all the best, "
    "(?:mit )?(?:freundliche|beste|viele|liebe|herzliche|schöne)[nm]? gr(?:ü|ue|u)(?:ß|ss)"
    "(?:en?)?, mfg, (?:bien |très )?cordialement, bien à vous, "
    "(?:sincères|meilleures) salutations, (?:veuillez|je vous prie d['’]) ?agréer[^.\\n]{0,120}+, "
    "(?:un )?(?:cordial )?saludos?(?: cordiales)?, atentamente, cordialmente"
)
_THANKS = _any(
    "(?:(?:with )?many |with )?(?:thanks?(?:[ -]you)?|thx|thanx)(?: (?:so|very) much| a lot| again"
    "| kindly)?(?: in advance)?(?: for (?:your|any|the|all your) (?:prompt |kind |quick )?"
    "(?:help|time|assistance|support|attention|reply)(?: (?:to|with|in) this(?: matter)?)?)?"
    "(?: in advance)?(?: (?:and|&) (?:kind |best )?regards)?, cheers, best, yours, "
    "warmly, br, kr, tia, ta, take care, (?:talk|speak) soon, much appreciated, "
    "(?:i )?appreciate (?:it|(?:your|any|the) (?:help|assistance|time)), "
    "with (?:gratitude|appreciation), gratefully, bye, "
    "have a (?:nice|good|great|lovely) (?:day|one|week|weekend|evening), "
    "(?:i )?look(?:ing)? forward to (?:hearing (?:back )?from you|your (?:reply|response))"
    "(?: soon)?, (?:vielen |besten )?danke?(?: schön)?(?: im voraus)?, gr(?:ü|u)(?:ß|ss)e?, lg, "
    "vg, merci(?: beaucoup)?(?: (?:d['’]|par )avance)?, bonne journée, cdlt, amicalement, "
    "(?:muchas )?gracias(?: de antemano)?, un abrazo"
)
_CLOSING = rf"(?:{_REGARDS}|{_THANKS})\b"
SIGN_OFF = _Pattern(
    rf"(?:{_CLOSING}(?: ?[,.!;/]++| [-–—]|[ \t]*+$)[ \t]*+){{1,3}}+|{_REGARDS} (?=[A-ZÀ-Þ])"
    rf"|(?i:thanks|cheers) (?={_NAME}(?: {_NAME})?\W{{0,3}}$)"
)
_DEVICE = _any(
    "i(?:phone|pad|os), android, (?:smart|cell ?)?phone, mobile, tablet, samsung, galaxy, pixel, "
    "huawei, blackberry, xperia, outlook, [gy]?mail, proton ?mail, yahoo, windows, device, handy, "
    "smartphone, mobiltelefon, téléphone, portable, m[oó]vil, tel[eé]fono, celular"
)
_SENT = _any(
    "sent (?:from|via|with|using), (?:get|download) (?=outlook), von meinem, gesendet (?:von|mit), "
    "envoyé (?:de|depuis|à partir de), enviado (?:desde|de), (?:obtener|télécharger) (?=outlook)"
)
_MOBILE = (
    rf"{_SENT} ?(?:[\w&-]{{1,20}}+ ){{0,4}}?{_DEVICE}\b"
    r"(?![^\n]{0,60}?\b(?:but|is|was|not|never|are|to|I)\b)[^\n]{0,80}+$"
)
_NOTICE = (
    _any(
        "confidentiality (?:notice|note|statement), (?:legal )?disclaimer:, "
        "(?:please )?(?:consider|think of|think about) the environment before, "
        "(?:caution|warning|external)\\W{1,3}this (?:e-?mail|message) (?:originated|came|is from"
        "|was sent), "
        "if you (?:are not the intended|(?:have )?received? this [\\w-]{4,14} in error), "
        "you (?:are receiving|received) this (?:e-?mail|message) because, "
        "to unsubscribe\\W(?:from this|click|e-?mail|send|visit), "
        "(?:(?:important|notice|confidential): )?(?:this|the (?:information|contents?) "
        "(?:contained )?(?:in|of) this|diese|ce|este) (?:e-?mail|message|communication|nachricht"
        "|courriel|mensaje|correo)\\b[^.?!]{0,160}?\\b(?:confiden[tc]i[ae]l|privileged|intended "
        "(?:only|solely)|vertraulich|scanned for viruses)"
    )
    + r"|\[(?i:external)[\w ]{0,12}\]$"
)
FOOTER = _Pattern(rf"[*_(\[-]{{0,8}}+ ?(?:{_MOBILE}|{_NOTICE})")
# Where an export has lost the line breaks, these start a line.
INLINE_CLOSING = _Pattern(
    r" (?=[A-Z–—~-])(?<! [A-Z]\. )(?<! [A-Z] )(?:(?<=[.!?)] )"
    rf"(?={_CLOSING}|{_MOBILE}|{_NOTICE}|[–—~-]{{1,2}} ?{_NAME}(?: {_NAME})?(?:,|$))"
    r"|(?=(?:(?:Kind|Best|Warm) [Rr]egards|Regards,|Sincerely,|Thanks,|Cheers,|Best,|Thank you,"
    r"|Many thanks,),? [A-ZÀ-Þ]|Sent from my))"
)
POSTSCRIPT = _Pattern(r"(?i:p\.? ?s\b|edit:|update:|btw\b)")
DASHED_NAME = _Pattern(rf"(?:--?|[–—~^]) ?{_NAME}(?: {_NAME}\.?){{0,2}}+(?:,|$)")
FULL_NAME = _Pattern(
    rf"(?:(?:Dr|Mr|Mrs|Ms|Prof)\.? )?{_NAME}\.?(?: (?:van |von |de )?{_NAME}\.?){{0,3}}+(?: ?[,|(]"
    rf"| [-–—] |$)"
)
NAME_AND_POST = _Pattern(
    rf"{_NAME}(?: {_NAME}){{1,2}}+\n{_NAME}[\w ]{{0,30}}(?:,| at) {_NAME}[\w &'-]{{0,40}}+"
)
CONTACT = _Pattern(
    r"\w@\w|www\.|://| \| |\+\d\d? ?[\d(]|\(?\d{3}\)?[ .-]\d{3,4}[ .-]\d{3,4}\b|\b"
    + _any(
        "(?:tel|phone|mob|mobile|fax)[.:], ltd, inc, llc, llp, plc, gmbh, manager, director, "
        "head of, ceo, cto, cfo, founder, officer, engineer, consultant, analyst, assistant, "
        "coordinator, specialist, president, professor, department, university, owner, partner"
    )
    + r"(?!\w)"
)
# Words that a sentence has, and a name, a job title or an address lacks.
CLAUSE = _Pattern(
    r"\b(?:I|"
    + _any(
        "my, me, it, is, are, was, were, have, has, had, not, can, could, will, would, does, did, "
        "this, that, but, please, why, how, what, when, where, still, ich, ist, nicht, "
        "mein\\w{0,2}, je, est, pas, mon, está, mi, tengo, puedo"
    )
    + r")(?<![A-Z]{2})(?<!Will)(?![\w@]|\.\w)|n['’]t\b|[?。！？]$"
)

_WROTE = _any(
    "wrote, writes, said, says, schrieb[^:\\n]{0,120}+, a écrit, escribió, schreef[^:\\n]{0,120}+, "
    "ha scritto, escreveu"
)
ATTRIBUTION = _Pattern(
    rf"(?:\b{_WROTE}|@[\w.-]{{1,80}}+>|\d:\d\d\b[^:]{{0,80}}+)\s?:$|\bwrites\W{{0,3}}$"
)
_FROM = "(?:From|FROM|Von|De)"
_FIELD = (
    "(?:Sent|Date|To|Cc|CC|Subject|Gesendet|Datum|An|Betreff|Envoyé|À|Objet|Enviado(?: el)?"
    "|Fecha|Para|Asunto)"
)
_EARLIER = _any(
    "original (?:message|e-?mail), (?:reply|previous|earlier|quoted) messages?, "
    "ursprüngliche nachricht, original-?nachricht, message (?:d['’]origine|original), "
    "mensaje original, "
    "(?:please )?(?:type your |write your )?(?:reply|respond|write) above this line"
)
_FORWARDED = _any(
    "(?:begin )?forwarded (?:message|by [^\\n-]{1,80}+), "
    "(?:anfang der )?weitergeleiteten? nachricht, (?:début du )?message (?:transféré|réexpédié), "
    "(?:inicio del )?mensaje reenviado"
)
# What opens an earlier message, at the start of a line or within one.
THREAD = _Pattern(
    rf"(?<![^\s])(?:[-_=*#]{{2,80}}+ ?(?:{_EARLIER}|(?P<forward>{_FORWARDED})) ?[-_=*#]*+"
    rf"|(?<![^\n])(?:{_EARLIER} ?:?$|(?P<forwarded>{_FORWARDED}) ?(?::|$))"
    rf"|(?P<dated>(?:On|Am|Le|El|Op|Il|Em) (?=[^\n]{{0,24}}\d)(?:(?! On )[^\n]){{6,160}}?"
    rf"(?:\n[^\n>]{{0,120}}?>?)??\s{_WROTE}\s?:)"
    rf"|(?P<header>\*{{0,2}}{_FROM} ?:(?=(?s:.){{1,240}}?\s\*{{0,2}}{_FIELD} ?:)))"
)
BEFORE_THREAD = _Pattern(
    rf"\s(?:(?=[-_=*#OALEIFVD])(?=[-_=*#]{{2}}|(?:On|Am|Le|El|Op|Il|Em) |\*?{_FROM} ?:)"
    rf"|(?<=\n)(?={_EARLIER}|{_FORWARDED}))"
)
# One of these is in a text that `THREAD` matches, and they are far quicker to look for.
THREAD_CUES = (
    *"From: FROM: Von: De: wrote: writes: said: says: écrit: schrieb schreef escribió".split(),
    *"scritto: escreveu: -- __ == ** ## essage achricht ensaje".split(),
    " :",
    "\xa0:",
)
RAW_HEADER = _Pattern(r"^(?i:message-id|newsgroups|received|x-[\w-]{2,30}+):")
STAMP = _Pattern(r"\d:\d\d|\w@\w|\d{4},|\d[./-]\d\d?[./-]\d\d")
HEADER = _Pattern(
    rf"\*{{0,2}}(?:{_FROM}|{_FIELD}|Reply-To|Bcc|Importance|Attachments) ?:\*{{0,2}} ?"
)
SUBJECT = _Pattern(r"\b(?:Subject|Betreff|Objet|Asunto) ?:\*{0,2} ?")
REPLY_SUBJECT = _Pattern(r"(?i:re|aw) ?:")
FORWARD_SUBJECT = _Pattern(r"(?i:fwd?|wg|tr|rv) ?:")

# A note of these words alone points at the thread below it, and has no subject of its own.
POINTING_WORDS = frozenset(
    "fyi fya fw fwd re see below above attached please pls any update updates news on this that it "
    "the a an for your you info information can could someone anyone help advise look take have at "
    "into handle deal with thanks thank ok okay yes no as per following follow up just bump "
    "bumping again still waiting same here message email mail forwarding forwarded from customer "
    "one my i "
    "m am s is to siehe unten bitte zur voir ci dessous pour ver abajo".split()
)
