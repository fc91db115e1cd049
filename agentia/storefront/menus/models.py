from typing import NamedTuple

from django.db import models


class Menu(models.TextChoices):
    MAIN = "main", "Main menu"
    FOOTER = "footer", "Footer"


class Entry(NamedTuple):
    """An item of a menu, whether it is stored or made from the catalogue."""

    target: str
    nested: bool = False
    label: str = ""
    address: str = ""


class MenuItem(models.Model):
    """A menu that has no items is made from the catalogue."""

    menu = models.CharField(max_length=6, choices=Menu)
    position = models.PositiveSmallIntegerField()
    #: A kind and a key, such as "collection:12". It is no foreign key, so it hinders no deletion.
    target = models.CharField(max_length=80)
    nested = models.BooleanField(default=False, help_text="Under the last item that is not.")
    label = models.CharField(max_length=60, blank=True, help_text="Empty for the target's name.")
    address = models.CharField(max_length=500, blank=True)

    class Meta:
        ordering = ["menu", "position"]
        verbose_name = verbose_name_plural = "main menu and footer"

    def __str__(self) -> str:
        return self.label or self.target
