import calendar
import datetime as dt

from django.conf import settings
from django.core import signing
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import get_random_string
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from shop import formats

MAX_GUESTS = 4
LINK_SALT = "fitting"

one_line = RegexValidator(
    r"[\x00-\x1f]", gettext_lazy("Write this on one line."), inverse_match=True
)
phone_number = RegexValidator(
    r"^\+?[0-9 ().-]{5,}\Z", gettext_lazy("Use digits, such as +1 212 555 0100.")
)


def _count(default: int, least: int, most: int, help_text: str) -> models.PositiveSmallIntegerField:
    limits = [MinValueValidator(least), MaxValueValidator(most)]
    return models.PositiveSmallIntegerField(default=default, validators=limits, help_text=help_text)


class Book(models.Model):
    """The one row of rules. It is also the lock under which slots are taken."""

    slot_minutes = _count(60, 15, 480, "The length of a fitting.")
    capacity = _count(1, 1, 100, "Fittings that can take place at once.")
    notice_hours = _count(2, 0, 720, "How soon a fitting may start.")
    days_ahead = _count(90, 1, 365, "How far ahead the book is open.")
    most_held = _count(2, 1, 100, "Coming fittings that one visitor or e-mail address may hold.")
    most_per_network = _count(
        10, 0, 1000, "Unconfirmed fittings that hold their slot for one network; 0 for no limit."
    )

    class Meta:
        verbose_name = verbose_name_plural = "appointment book"

    def __str__(self) -> str:
        return "Opening hours and rules"


class Hours(models.Model):
    """A stretch of a weekday, by the shop's clock. Two of them leave a break between."""

    book = models.ForeignKey(Book, models.CASCADE, related_name="hours")
    weekday = models.PositiveSmallIntegerField(choices=list(enumerate(calendar.day_name)))
    opens = models.TimeField()
    closes = models.TimeField()

    class Meta:
        ordering = ["weekday", "opens"]
        verbose_name = verbose_name_plural = "opening hours"
        constraints = [
            models.CheckConstraint(
                condition=models.Q(opens__lt=models.F("closes")),
                name="opens_before_it_closes",
                violation_error_message="Closing time must come after opening time.",
            )
        ]

    def __str__(self) -> str:
        return f"{self.get_weekday_display()} {self.opens:%H:%M}–{self.closes:%H:%M}"


class Closure(models.Model):
    book = models.ForeignKey(Book, models.CASCADE, related_name="closures")
    first_day = models.DateField()
    last_day = models.DateField(null=True, blank=True, help_text="Empty for one day.")
    reason = models.CharField(max_length=80, blank=True, help_text="For staff only.")

    class Meta:
        ordering = ["first_day"]
        verbose_name = "closed day"

    def __str__(self) -> str:
        return self.reason or str(self.first_day)

    def clean(self) -> None:
        if self.first_day and self.last_day and self.last_day < self.first_day:
            raise ValidationError({"last_day": "The last day cannot come before the first."})


def written_time(day: dt.date, time: dt.time) -> str:
    return _("%(day)s at %(time)s") % {"day": formats.date(day, "full"), "time": f"{time:%H:%M}"}


def new_code() -> str:
    return "F" + get_random_string(11, "ABCDEFGHJKLMNPQRSTUVWXYZ23456789")


class FittingQuerySet(models.QuerySet["Fitting"]):
    def standing(self) -> "FittingQuerySet":
        return self.filter(cancelled_at=None)

    def holding(self) -> "FittingQuerySet":
        return self.standing().filter(holds_slot=True)

    def coming(self) -> "FittingQuerySet":
        return self.standing().filter(starts__gt=timezone.now())


class Fitting(models.Model):
    code = models.CharField(max_length=12, unique=True, default=new_code, editable=False)
    starts = models.DateTimeField(db_index=True, editable=False)
    ends = models.DateTimeField(db_index=True, editable=False)
    name = models.CharField(max_length=80, validators=[one_line])
    email = models.EmailField("e-mail")
    email_confirmed = models.BooleanField("e-mail confirmed", default=False, editable=False)
    holds_slot = models.BooleanField(default=True, editable=False)
    #: A digest of where it was booked from, kept only until the address is confirmed.
    network = models.CharField(max_length=32, blank=True, editable=False)
    phone = models.CharField(max_length=30, blank=True, validators=[phone_number])
    guests = _count(0, 0, MAX_GUESTS, "Companions")
    notes = models.TextField(max_length=500, blank=True)
    language = models.CharField(
        max_length=2,
        choices=settings.LANGUAGES,
        blank=True,
        default="",
        help_text="Of the mail to the client. Without one, the shop's main language.",
    )
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, editable=False)
    visitor = models.CharField(max_length=32, db_index=True, editable=False)
    booked_at = models.DateTimeField(default=timezone.now, editable=False)
    cancelled_at = models.DateTimeField(null=True, editable=False)

    objects = FittingQuerySet.as_manager()

    class Meta:
        ordering = ["starts", "id"]

    def __str__(self) -> str:
        return f"{self.name}, {self.when}"

    @property
    def when(self) -> str:
        local = timezone.localtime(self.starts)
        return written_time(local.date(), local.time())

    @property
    def has_begun(self) -> bool:
        return self.starts <= timezone.now()

    @property
    def status(self) -> str:
        return "CANCELLED" if self.cancelled_at else "BOOKED" if self.holds_slot else "REQUESTED"

    @property
    def confirmation_key(self) -> str:
        """Only mail carries this, while the booker's own page shows `link`."""
        return signing.Signer(salt=f"{LINK_SALT} {self.email}").signature(self.code)

    @property
    def link(self) -> str:
        """Whoever has this may see and cancel the fitting."""
        return reverse("fitting_detail", args=[signing.Signer(salt=LINK_SALT).sign(self.code)])
