import math
import re
from functools import cached_property

from django.core.exceptions import ValidationError
from django.db import models

from catalog.look import colors, typefaces
from catalog.pictures import PictureField

COLOR_FIELDS = ("background", "text", "accent")


def _color(name: str, default: str, help_text: str = "") -> models.CharField:
    return models.CharField(name, max_length=7, default=default, help_text=help_text)


class Look(models.Model):
    """The one row of the shop's pictures, colours and type."""

    logo = PictureField(
        null=True,
        blank=True,
        help_text="A PNG, JPEG or SVG. Its margins and a white ground are taken off. It stands in "
        "for your name on pages, mail, invoices and packing slips.",
    )
    icon = PictureField(
        null=True,
        blank=True,
        help_text="For browser tabs and home screens. Without one, a logo that is about square is "
        "used, or else your initial.",
    )
    sharing_picture = PictureField(
        null=True,
        blank=True,
        help_text="Shown where a link is shared, cut to 1200 × 630. Without one, your logo is.",
    )
    background = _color("background", colors.DEFAULT.canvas)
    text = _color("text", colors.DEFAULT.ink, "It needs a contrast of 4.5 to 1 on the background.")
    accent = _color("buttons", colors.DEFAULT.accent, "Also the banner of a campaign.")
    pairing = models.CharField(
        "type", max_length=20, choices=typefaces.choices, default=typefaces.DEFAULT
    )
    #: What `artwork` made of the pictures: for each use, a file's name, width and height.
    files = models.JSONField(default=dict, blank=True, editable=False)

    class Meta:
        verbose_name = verbose_name_plural = "logo, colours and type"

    def __str__(self) -> str:
        return "Your look"

    def clean(self) -> None:
        errors = {}
        for name in COLOR_FIELDS:
            digits = getattr(self, name).strip().removeprefix("#").lower()
            digits = "".join(digit * 2 for digit in digits) if len(digits) == 3 else digits
            if re.fullmatch("[0-9a-f]{6}", digits):
                setattr(self, name, f"#{digits}")
            else:
                errors[name] = "Write a colour as six digits, such as #1a2b3c."
        if errors:
            raise ValidationError(errors)
        if (ratio := colors.contrast(self.text, self.background)) < colors.TEXT_CONTRAST:
            message = (
                f"{self.text} on {self.background} has a contrast of "
                f"{math.floor(ratio * 100) / 100:.2f} to 1, and text needs 4.5 to be read by all "
                f"(WCAG AA). {colors.legible(self.text, self.background)} would pass."
            )
            raise ValidationError({"text": message})

    @cached_property
    def palette(self) -> colors.Palette:
        return colors.palette(self.background, self.text, self.accent)

    @property
    def faces(self) -> typefaces.Pairing:
        return typefaces.PAIRINGS[self.pairing]


class Mail(Look):
    """Gives the preview of mail its place in the admin, and its permission."""

    class Meta:
        proxy = True
        default_permissions = ["view"]
        verbose_name = verbose_name_plural = "mail to shoppers"
