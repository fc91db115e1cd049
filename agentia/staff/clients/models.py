from django.conf import settings
from django.db import models
from django.utils import timezone

MAY_VIEW, MAY_ADD_NOTE, MAY_DELETE_NOTE = (
    f"clients.{name}" for name in ("view_client", "add_note", "delete_note")
)
MAX_NOTE_LENGTH = 800  # so that one fits a tool's result in the browser


class Note(models.Model):
    """What staff wrote about an account's holder, or about a guest with that e-mail address."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    email = models.EmailField(blank=True, db_index=True)
    text = models.TextField(max_length=MAX_NOTE_LENGTH)
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    by_agent = models.BooleanField(default=False, help_text="The author's agent worded it.")
    written_at = models.DateTimeField(default=timezone.now)
    key = models.CharField(max_length=64, unique=True, help_text="Names the form that was sent.")

    class Meta:
        ordering = ["-id"]
        default_permissions = ("add", "delete")
        permissions = [("view_client", "Can view clients and their notes")]

    def __str__(self) -> str:
        return f"Note of {self.written_at:%Y-%m-%d}"
