from typing import TYPE_CHECKING, Any

from django import forms
from django.contrib.auth.password_validation import validate_password
from django.utils.translation import gettext_lazy, ngettext_lazy

from agentia.accounts.models import User
from catalog.forms import MeasurementsForm
from shop import languages, numbers
from webmcp.forms import Form

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

GARMENTS = {
    "tops": gettext_lazy("Tops"),
    "trousers": gettext_lazy("Trousers"),
    "dresses": gettext_lazy("Dresses"),
    "shoes": gettext_lazy("Shoes"),
}
BODY = {
    "bust": gettext_lazy("Bust"),
    "chest": gettext_lazy("Chest"),
    "waist": gettext_lazy("Waist"),
    "hips": gettext_lazy("Hips"),
}
PASSWORD_RULE = gettext_lazy("Eight characters or more, and not a common one.")

# Django's own message, which its Italian catalogue lacks. Naming it here puts it in the shop's.
TOO_SHORT = ngettext_lazy(
    "This password is too short. It must contain at least %d character.",
    "This password is too short. It must contain at least %d characters.",
)


class EmailField(forms.EmailField):
    def __init__(self, **kwargs: Any) -> None:
        widget = forms.EmailInput({"autocomplete": "username"})
        super().__init__(label=gettext_lazy("E-mail"), max_length=254, widget=widget, **kwargs)

    def to_python(self, value: Any) -> str:
        return User.normalize_username(super().to_python(value))


class NameField(forms.CharField):
    def __init__(self, **kwargs: Any) -> None:
        widget = forms.TextInput({"autocomplete": "name"})
        super().__init__(label=gettext_lazy("Name"), max_length=120, widget=widget, **kwargs)

    def to_python(self, value: Any) -> str:
        return " ".join((super().to_python(value) or "").split())


def password_field(label: "StrOrPromise", *, new: bool = False) -> forms.CharField:
    return forms.CharField(
        label=label,
        strip=False,
        max_length=256,
        help_text=PASSWORD_RULE if new else "",
        widget=forms.PasswordInput({"autocomplete": "new-password" if new else "current-password"}),
    )


class EmailForm(Form):
    email = EmailField()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        # As a dialog it may open over a page that has an e-mail field of its own.
        super().__init__(*args, auto_id="auth-%s", **kwargs)

    def focus(self) -> None:
        """Start at the first fault or blank: a swap in the dialog would lose the focus."""
        wanting = [f for f in self if f.errors] or [f for f in self if not f.value()] or list(self)
        wanting[-1 if self.non_field_errors() else 0].field.widget.attrs["autofocus"] = True


class SignInForm(EmailForm):
    password = password_field(gettext_lazy("Password"))


class RegisterForm(SignInForm):
    name = NameField(required=False)
    password = password_field(gettext_lazy("Password"), new=True)
    field_order = ["name"]

    def clean_password(self) -> str:
        given = self.cleaned_data
        person = User(email=given.get("email", ""), name=given.get("name", ""))
        validate_password(given["password"], person)
        return given["password"]


class CurrentPasswordForm(Form):
    password = password_field(gettext_lazy("Current password"))


class NewPasswordForm(Form):
    new_password = password_field(gettext_lazy("New password"), new=True)

    def __init__(self, *args: Any, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user = user

    def clean_new_password(self) -> str:
        validate_password(self.cleaned_data["new_password"], self.user)
        return self.cleaned_data["new_password"]


class ChangePasswordForm(NewPasswordForm, CurrentPasswordForm):
    field_order = ["password"]


class ProfileForm(MeasurementsForm):
    name = NameField(required=False)
    unit = forms.ChoiceField(
        choices=[("in", gettext_lazy("Inches")), ("cm", gettext_lazy("Centimetres"))],
        label=gettext_lazy("Measured in"),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields |= {
            name: forms.CharField(label=label, required=False, max_length=20)
            for name, label in GARMENTS.items()
        }
        for name, label in BODY.items():
            # The size guide's number box would drop the comma of 92,5.
            limits = {key: getattr(self.fields[name], key) for key in ("min_value", "max_value")}
            self.fields[name] = numbers.DecimalField(label=label, required=False, **limits)
        if len(codes := languages.offered()) > 1:
            self.fields["language"] = forms.ChoiceField(
                label=gettext_lazy("Language of our e-mails"),
                choices=[(code, languages.NAMES[code]) for code in codes],
                required=False,
            )

    def sizes(self) -> list[forms.BoundField]:
        return [self[name] for name in GARMENTS]

    def measurements(self) -> list[forms.BoundField]:
        return [self[name] for name in (*BODY, "unit")]


class SignInPrefillForm(Form):
    email = EmailField(required=False, help_text="Pre-fill")


class RegisterPrefillForm(SignInPrefillForm):
    name = NameField(required=False, help_text="Pre-fill")
