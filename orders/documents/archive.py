"""Many documents' PDFs as one zip file."""

import tempfile
from collections.abc import Iterator
from zipfile import ZipFile

from django.db.models import QuerySet

from orders.documents import issuing
from orders.models import Document

CHUNK = 2**16


def zipped(documents: QuerySet[Document]) -> Iterator[bytes]:
    """Yield a zip file of those that are issued, with a folder for each kind."""
    issued = documents.exclude(number="").select_related(None).select_related("file")
    with tempfile.TemporaryFile() as file:
        with ZipFile(file, "w") as archive:
            for document in issued.order_by("issued_at", "pk").iterator(100):
                archive.writestr(f"{document.kind}s/{document.filename}", issuing.pdf_of(document))
        file.seek(0)
        yield from iter(lambda: file.read(CHUNK), b"")
