"""Small files of every format, and a caller's view of what they became."""

import base64
import io
import zipfile

import openpyxl

from worklore.readers import Options, Spool

PAYABLES = "acme/finance/ap/payables"
COUNTS = "created revised unchanged retired facts"
_ITEMS = """query($path: String!, $statuses: [KnowledgeStatus!]!) { scope(path: $path) {
  knowledge(first: 1000, filter: {statuses: $statuses}) { nodes {
    id text version source key private thread confidence tags metadata session
    citation { source position turns { text } } } } } }"""


def ingest(world, by, source, content, scope=PAYABLES, **input):
    """The counts that are not zero."""
    if isinstance(content, bytes):
        input["contentBase64"] = base64.b64encode(content).decode()
    else:
        input["content"] = content
    counts = world.api(by).call("ingest", COUNTS, source=source, scope=world.path(scope), **input)
    return {name: count for name, count in counts.items() if count}


def stored(world, by="ana", scope=PAYABLES, status="ACTIVE"):
    """Oldest first."""
    found = world.api(by).query(_ITEMS, path=world.path(scope), statuses=[status])
    return found["scope"]["knowledge"]["nodes"][::-1] if found["scope"] else []


def texts(world, by="ana", scope=PAYABLES, status="ACTIVE"):
    return [item["text"] for item in stored(world, by, scope, status)]


def read(name, content, **options):
    with Spool() as spool:
        file = io.BytesIO(content if isinstance(content, bytes) else content.encode())
        spool.add(name, name, file, Options(**options))
        return [
            piece | ({} if part.owner is None else {"owner": part.owner})
            for part in spool.parts()
            for piece in part.pieces
        ]


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def word(heading, *paragraphs):
    styles = ['<w:pPr><w:pStyle w:val="Heading1"/></w:pPr>', *[""] * len(paragraphs)]
    body = "".join(
        f"<w:p>{style}<w:r><w:t>{text}</w:t></w:r></w:p>"
        for style, text in zip(styles, (heading, *paragraphs), strict=True)
    )
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    document = f'<w:document xmlns:w="{space}"><w:body>{body}</w:body></w:document>'
    return zipped({"word/document.xml": document})


def pdf(*pages):
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ]
    for text in pages:
        drawing = f"BT /F1 12 Tf 72 720 Td ({text}) Tj ET"
        objects += [
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] "
            f"/Resources << /Font << /F1 3 0 R >> >> /Contents {len(objects) + 2} 0 R >>",
            f"<< /Length {len(drawing)} >>\nstream\n{drawing}\nendstream",
        ]
    file, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(file):010} 00000 n \n"
        file += f"{number} 0 obj\n{body}\nendobj\n"
    trailer = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R >>\nstartxref\n{len(file)}\n%%EOF"
    return (file + table + trailer).encode()
