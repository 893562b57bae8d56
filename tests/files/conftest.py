import zlib

import pytest


@pytest.fixture
def save(tmp_path):
    """Save text (as UTF-8, line ends untouched) or bytes under a name, and give back the path."""

    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture(scope="session")
def pdf():
    """Build a PDF with a page for each list of lines, or for each deflated content stream."""

    def pdf(*pages, locked=False):
        kids = " ".join(f"{4 + 2 * at} 0 R" for at in range(len(pages)))
        objects = [
            b"<</Type/Catalog/Pages 2 0 R>>",
            f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>".encode(),
            b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
        ]
        for page in pages:
            if not isinstance(page, bytes):
                shown = "".join(f"({line}) Tj T* " for line in page)
                page = zlib.compress(f"BT /F 12 Tf 14 TL 72 720 Td {shown}ET".encode("cp1252"))
            objects += [
                b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents %d 0 R"
                b"/Resources<</Font<</F 3 0 R>>>>>>" % (len(objects) + 2),
                b"<</Length %d/Filter/FlateDecode>>stream\n%s\nendstream" % (len(page), page),
            ]
        data, index = b"%PDF-1.4\n", b"0000000000 65535 f \n"
        for number, body in enumerate(objects, 1):
            index += b"%010d 00000 n \n" % len(data)
            data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
        key = b"ab" * 32
        lock = b"/ID[<01><01>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<%s>/U<%s>>>" % (key, key)
        size = len(objects) + 1
        trailer = b"trailer\n<</Size %d/Root 1 0 R%s>>\n" % (size, lock if locked else b"")
        return data + b"xref\n0 %d\n%s%sstartxref\n%d\n%%%%EOF" % (size, index, trailer, len(data))

    return pdf
