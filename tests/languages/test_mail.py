"""Mail goes in its reader's language, whoever causes it."""

from django.contrib.auth import get_user_model

from agentia.fittings import sample
from agentia.fittings.models import Fitting
from tests.languages.pseudo import garbled
from tests.orders.counter import emails

EMAIL = "guest@example.com"


def test_an_accounts_mail_keeps_its_language_until_she_changes_it(client, owner, speak, pseudo):
    def send_password_link():
        chosen = {"action": "send_password_link", "_selected_action": user.pk}
        owner.post("/admin/accounts/user/", chosen)
        return emails()[-1]

    speak("en", "it")
    client.post("/it/account/register/", {"email": EMAIL, "password": "a long sample phrase"})
    user = get_user_model().objects.get(email=EMAIL)
    assert "/it/account/confirm/" in emails()[0].body
    link = send_password_link()
    assert link.subject == garbled("Choose your password") and "/it/account/reset/" in link.body
    client.post("/it/account/", {"language": "en", "unit": "cm", "waist": "72,5"})
    user.refresh_from_db()
    assert user.sizes["waist"] == 72.5 and 'value="72,5"' in client.get("/it/account/").text
    client.post("/it/account/reset/", {"email": EMAIL})
    assert emails()[-1].subject == "Choose your password" and "/it/" not in emails()[-1].body


def test_staff_cancel_a_fitting_in_the_language_that_it_was_booked_in(client, owner, speak, pseudo):
    speak("en", "it")
    sample.load()
    free = client.post("/webmcp/tools/get_fitting_slots", {}, "application/json").json()
    slot = free["result"]["slots"][-1]
    client.post("/it/fitting/", {"name": "Ada", "email": EMAIL, "guests": "2", **slot})
    chosen = {"action": "cancel", "_selected_action": Fitting.objects.get(guests=2).pk}
    owner.post("/admin/fittings/fitting/?day=all", chosen)
    booked, cancelled = emails()
    assert "/it/fitting/" in booked.body
    assert garbled("is cancelled") in cancelled.subject
    assert garbled("Fitting at") in cancelled.attachments[0][1]
