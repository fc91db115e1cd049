from django.db import models
from django.urls import reverse
from django.utils import timezone

from agentia.storefront.pages.content import Content

HOME = ""  # the home page's slug


class Page(models.Model):
    """A page in two versions. Each is a `Content` as JSON, and only `editing` writes them."""

    #: Where shoppers find it, or will. A draft may ask for another.
    slug = models.SlugField(max_length=120, unique=True, blank=True)
    #: That of the latest version, for the admin's list.
    title = models.CharField(max_length=120)
    published = models.JSONField(null=True, blank=True)
    #: Empty while nothing differs from the published version.
    draft = models.JSONField(null=True, blank=True)
    former_slugs = models.JSONField(default=list, blank=True)
    #: Counts every change, so that a form can tell that it is out of date.
    revision = models.PositiveIntegerField(default=0)
    edited_at = models.DateTimeField("edited", default=timezone.now)

    class Meta:
        ordering = ["slug"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("home") if self.is_home else reverse("page", args=[self.slug])

    @property
    def is_home(self) -> bool:
        return self.pk is not None and self.slug == HOME

    def versions(self) -> list[Content]:
        """Return the versions that it has, the draft first."""
        return [Content.from_json(stored) for stored in (self.draft, self.published) if stored]
