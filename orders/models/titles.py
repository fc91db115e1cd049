from django.db import models


class WithOwnTitle(models.Model):
    """A row that names a piece in the buyer's language, which staff may not read."""

    own_title = models.CharField(
        max_length=1100, blank=True, editable=False, help_text="In the shop’s main language."
    )

    class Meta:
        abstract = True

    @property
    def staff_title(self) -> str:
        return self.own_title or self.title  # type: ignore[attr-defined]
