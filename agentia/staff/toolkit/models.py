from django.conf import settings
from django.db import models


class AgentState(models.Model):
    """What holds for now of one agent: that of a signed-in browser, or of a token."""

    visitor = models.CharField(max_length=64, primary_key=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    cautious_until = models.DateTimeField(
        null=True, help_text="It has read what a shopper wrote, so all its writes wait."
    )
    clients_until = models.DateTimeField(null=True, help_text="It may see clients’ details.")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.visitor
