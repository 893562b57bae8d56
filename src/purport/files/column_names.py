"""What people and programs call columns, and seldom write as a document or a class."""

import re

from purport.files.table import fold

_NAMES = frozenset(
    """abstract agent answer article author body caption categories category channel city class
    comment complaint content country customer date department description detail doc document
    email feedback from headline id input intent issue keyword label language message msg name
    narrative note opinion owner paragraph passage phrase post priority problem product prompt
    queries query question queue rating reason region remark replies reply respondent response
    review score sentence sentiment snippet source stars status subject suggestion summaries
    summary tag team text ticket timestamp title topic transcript tweet txt type url user
    utterance verbatim who why
    anmerkung antwort bemerkung beschreibung betreff frage inhalt kategorie kommentar nachricht
    titel avis catégorie commentaire contenu libellé objet réponse résumé sujet texte titre
    asunto categoria categoría comentario comentário contenido descripción descrição mensagem
    mensaje pregunta resposta respuesta texto título commento descrizione messaggio risposta
    testo titolo antwoord bericht omschrijving opmerking tekst komentarz opis treść комментарий
    название описание ответ отзыв сообщение текст
    内容 文本 标题 评论 本文 テキスト コメント 내용""".split()
)
# These may stand beside a name, as in "Customer comment". With another word it could be a document.
_QUALIFIERS = frozenset(
    """additional call case clean cleaned client consumer ended free full general item job long
    main news open original other our paper raw short support survey the your""".split()
)
_WORD = re.compile(r"[^\W\d_]+")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
# Such as Q7, col_2 and V1.
_IDENTIFIER = re.compile(r"(?:q|v|x|col|column|field|var)[ _]?\d\w*")


def is_column_name(text: str) -> bool:
    if len(text) > 60 or text.endswith((".", "!", "?")):
        return False
    words = set(_WORD.findall(fold(_CAMEL.sub(" ", text))))
    names = {word for word in words if word in _NAMES or word.removesuffix("s") in _NAMES}
    # A program's name for a column has no spaces, and may have any other word in it.
    coded = " " not in text and ("_" in text or _CAMEL.search(text)) and "@" not in text
    return bool(names and (coded or words - names <= _QUALIFIERS)) or bool(
        _IDENTIFIER.fullmatch(text.lower())
    )
