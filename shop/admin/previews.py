"""Pages that the admin shows in a frame."""

from django.conf import settings
from django.http import HttpResponse

from shop import mail


def framed(response: HttpResponse) -> HttpResponse:
    """Let the admin frame a preview. It may carry its styles and pictures, and runs no script."""
    pictures = [*settings.CONTENT_SECURITY_POLICY["img-src"], "data:", mail.absolute("/")]
    response["Content-Security-Policy"] = (
        "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'self'; "
        f"font-src 'self'; style-src 'self' 'unsafe-inline'; img-src {' '.join(pictures)}"
    )
    response["X-Frame-Options"] = "SAMEORIGIN"
    return response
