"""PDF documents, read by PDFium."""

import re

import pypdfium2 as pdfium

from purport.errors import InputError
from purport.files import content, limits
from purport.files.parts import Options, Part, document

# PDFium joins the lines round a hyphen at a line's end, and puts one of these marks for it.
_BROKEN = re.compile(r"\b(\w+)[\ufffe\x02](?=(\w*))|[\ufffe\x02]")
_COMPOUND = re.compile(r"\b(\w+)-(?=(\w+))")


def read_pdf(data: bytes, options: Options) -> Part:
    try:
        pdf = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise content.locked() from None
        raise
    pages, length = [], 0
    with pdf:
        for page in pdf:
            text = page.get_textpage().get_text_range()
            page.close()
            pages.append(text.replace("\r\n", "\n").strip())
            length += len(text)
            limits.check_document(length)
    if not any(pages):
        raise InputError("It has no text, and may be a scan. Run it through OCR first.")
    part = document(_dehyphenated("\n\n".join(filter(None, pages))))
    if not all(pages):
        part.notes.append("Some pages have no text. If they are scans, run OCR on the file first.")
    return part


def _dehyphenated(text: str) -> str:
    """The text with each line-end hyphen kept, unless it only breaks a word."""
    compounds = set(_COMPOUND.findall(text.lower()))

    def mended(broken: re.Match[str]) -> str:
        before, after = broken.groups("")
        meeting = before[-1:] + after[:1]
        one_word = meeting.isalpha() and (meeting.islower() or (before + after).isupper())
        joined = one_word and (before.lower(), after.lower()) not in compounds
        return before if joined else f"{before}-"

    return _BROKEN.sub(mended, text)
