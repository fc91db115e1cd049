from pathlib import PurePath
from uuid import uuid4

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import models
from django.urls import reverse

#: How a file of each kind begins.
SIGNATURES = {".png": b"\x89PNG", ".jpg": b"\xff\xd8", ".jpeg": b"\xff\xd8", ".pdf": b"%PDF-"}
MAX_BYTES = 10_000_000


def _suffix(name: str | None) -> str:
    return PurePath(name or "").suffix.lower()


def validate_notice(file: File) -> None:
    signature = SIGNATURES.get(_suffix(file.name))
    if not (signature and next(file.chunks(16), b"").startswith(signature)):
        raise ValidationError("Upload the notice as a PNG, a JPEG or a PDF.")
    if file.size > MAX_BYTES:
        raise ValidationError("That file is larger than 10 MB.")


def notice_path(notice: "GuaranteeNotice", name: str) -> str:
    """Return a new name for every upload, so that browsers may keep the file for good."""
    return f"guarantee/{notice.language}-{uuid4().hex[:12]}{_suffix(name)}"


class GuaranteeNotice(models.Model):
    """The EU's official notice on the legal guarantee, in one language. It is shown unaltered."""

    language = models.CharField(max_length=2, unique=True, choices=settings.LANGUAGES)
    file = models.FileField(
        upload_to=notice_path,
        validators=[validate_notice],
        help_text="The harmonised notice of Regulation (EU) 2025/1960, in colour. A PNG or JPEG "
        "shows in the page, and a PDF is linked.",
    )

    class Meta:
        ordering = ["language"]

    def __str__(self) -> str:
        return self.get_language_display()

    def get_absolute_url(self) -> str:
        return reverse("guarantee_notice", args=[PurePath(self.file.name or "").name])

    @property
    def is_picture(self) -> bool:
        return _suffix(self.file.name) != ".pdf"
