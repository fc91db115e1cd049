from django.utils import timezone

from agentia.fittings.models import Book, Fitting

LIST = "/admin/fittings/fitting/"


def test_the_list_opens_on_today(staff, agent, booking):
    agent.call("book_fitting", **booking | {"name": "Later Guest"})
    agent.call("book_fitting", **booking | {"name": "Present Guest", "time": "12:00"})
    Fitting.objects.filter(name="Present Guest").update(starts=timezone.now())
    today = staff.client.get(LIST).text
    assert "Present Guest" in today and "Later Guest" not in today
    for query in ("day=coming", "q=Later", f"starts__year={booking['date'][:4]}"):
        assert "Later Guest" in staff.client.get(f"{LIST}?{query}").text


def test_staff_book_and_cancel_by_the_same_rules(
    transactional_db, staff, booking, rules, mailoutbox
):
    rules(capacity=1)
    assert staff.client.post(f"{LIST}add/", booking | {"guests": 0}).status_code == 302
    assert "no longer free" in staff.client.post(f"{LIST}add/", booking | {"guests": 0}).text
    pk = Fitting.objects.get().pk
    staff.client.post(f"{LIST}{pk}/change/", booking | {"guests": 2})
    assert Fitting.objects.get().guests == 2
    assert staff.client.post(f"{LIST}{pk}/delete/", {"post": "yes"}).status_code == 403
    staff.client.post(f"{LIST}?day=all", {"action": "cancel", "_selected_action": pk})
    assert ["cancelled" in letter.subject for letter in mailoutbox] == [False, True]


def test_closing_a_day_names_those_still_booked(staff, agent, booking):
    agent.call("book_fitting", **booking)
    data = Book.objects.values().get()
    data |= {"hours-TOTAL_FORMS": 0, "hours-INITIAL_FORMS": 0}
    data |= {"closures-TOTAL_FORMS": 1, "closures-INITIAL_FORMS": 0}
    data["closures-0-first_day"] = booking["date"]
    page = staff.client.post(f"/admin/fittings/book/{data['id']}/change/", data, follow=True)
    assert "Still booked outside these hours (1): Sample Guest" in page.text
    assert agent.call("get_fitting_slots", date=booking["date"])["slots"] == []
