"""PDF and Word documents, read by PDFium and python-docx."""

import io

from purport.errors import InputError
from purport.files import content, limits
from purport.files.parts import Options, Part, document

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# Word keeps a second copy of each text box for older versions, and of text that was moved.
_COPIES = (
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
    f"{_WORD}moveFrom",
)
_MARKS = {
    f"{_WORD}p": "\n\n",
    f"{_WORD}br": "\n",
    f"{_WORD}cr": "\n",
    f"{_WORD}tab": " ",
    f"{_WORD}noBreakHyphen": "-",
}


def read_pdf(data: bytes, options: Options) -> Part:
    import pypdfium2 as pdfium

    try:
        pdf = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise content.locked() from None
        raise
    pages, length = [], 0
    with pdf:
        for page in pdf:
            # PDFium marks a hyphen that only breaks a word at a line's end.
            text = page.get_textpage().get_text_range().replace("\ufffe", "").replace("\x02", "")
            page.close()
            pages.append(text.replace("\r\n", "\n").strip())
            length += len(text)
            limits.check_document(length)
    if not any(pages):
        raise InputError("It has no text, and may be a scan. Run it through OCR first.")
    part = document("\n\n".join(filter(None, pages)))
    if not all(pages):
        part.notes.append("Some pages have no text. If they are scans, run OCR on the file first.")
    return part


def read_docx(data: bytes, options: Options) -> Part:
    """The body: paragraphs, tables and text boxes, as they read with tracked changes accepted."""
    import docx
    from lxml import etree

    if content.is_locked_office_file(data):
        raise content.locked()
    content.check_zip(data)
    body = docx.Document(io.BytesIO(data)).element.body
    etree.strip_elements(body, *_COPIES, f"{_WORD}pPr")
    pieces = (_MARKS.get(node.tag) or node.text or "" for node in body.iter(f"{_WORD}t", *_MARKS))
    return document("\n\n".join(filter(None, map(str.strip, "".join(pieces).split("\n\n")))))
