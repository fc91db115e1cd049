import logging

from django import template
from django.core.files.storage import default_storage

from catalog.look import artwork, colors
from catalog.look.current import Appearance, appearance
from catalog.models import Photo
from shop import mail

logger = logging.getLogger(__name__)
register = template.Library()
register.filter("absolute", mail.absolute)


@register.simple_tag(takes_context=True)
def shop_look(context: template.Context) -> Appearance:
    return context.get("previewed_look") or appearance()


@register.simple_tag
def mail_picture(product_id: int | None, color: str) -> str:
    """Return the address of a piece's picture as a JPEG, or nothing if it has none."""
    # Not from the shelf, whose index the worker would first have to build.
    photos = Photo.objects.filter(product=product_id).exclude(file="") if product_id else []
    photo = min(
        photos,
        key=lambda p: (bool(color) and p.color != color, bool(color and p.color)),
        default=None,
    )
    if photo is None:
        return ""
    ground = colors.of_pictures(appearance().palette).panel
    try:
        return mail.absolute(default_storage.url(artwork.for_mail(str(photo.file), ground)))
    except Exception:  # whatever the storage or the file does, the mail must go
        logger.exception("A picture was left out of an e-mail")
        return ""
