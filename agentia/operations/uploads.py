"""Django limits a form's fields, but would write files of any size to disk."""

from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.core.files.uploadhandler import MemoryFileUploadHandler

STAFF_BYTES = 200 * 10**6  # deploy/Caddyfile has the same limit


class LimitedUploads(MemoryFileUploadHandler):
    def handle_raw_input(
        self, input_data: Any, META: Any, content_length: int, boundary: str, encoding: Any = None
    ) -> None:
        user = getattr(self.request, "user", None)
        if content_length > (settings.DATA_UPLOAD_MAX_MEMORY_SIZE or 0) and (
            content_length > STAFF_BYTES or not (user and user.is_staff)
        ):
            raise RequestDataTooBig("The upload is too large.")
        super().handle_raw_input(input_data, META, content_length, boundary, encoding)
