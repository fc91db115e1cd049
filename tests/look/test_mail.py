import re

import pytest
from django.core import mail as sent
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from agentia.operations import queue
from agentia.staff.dashboard.mail_samples import KINDS
from catalog.models import Photo, Product
from orders.carriers import tracking_link
from orders.models import Order
from shop import mail
from shop.mail_layout import Layout
from shop.models import Shop
from tests import untidy
from tests.look.studio import MAIL, NIGHT, buy_scarves, picture, save_look, stored


def last_to(address):
    queue.drain()
    return [each for each in sent.outbox if each.to == [address] and "INV" not in each.subject][-1]


def test_an_order_is_mailed_in_her_look_with_pictures_and_then_its_tracking_link(owner):
    save_look(owner, **NIGHT)
    scarf = Product.objects.get(slug=untidy.SCARF)
    name = default_storage.save("photos/scarf.webp", ContentFile(picture("WEBP", "white")))
    Photo.objects.create(product=scarf, file=name, renditions={"400": name})
    member, number = buy_scarves()
    email = last_to(untidy.MEMBER)
    ((page, kind),) = email.alternatives
    assert kind == "text/html" and f"2 × {scarf.name}: €170.00" in email.body
    assert 'bgcolor="#131211"' in page and f"2 × {scarf.name}" not in page
    assert re.search(r">Total</td>\s*<td[^>]*>€178.90<", page)
    assert re.search(rf'<a href="http[^"]*/orders/{number}/[^>]*>Your order</a>', page)
    assert stored(re.search(r'<img src="(http.*?)"', page)[1]).format == "JPEG"

    work = f"/admin/orders/order/{Order.objects.get().pk}/change/"
    owner.post(work, {"step": "mark_paid"})
    parcel = {"step": "ship", "carrier": "la poste (Colissimo)", "trackingNumber": "6A 1234"}
    known = "https://www.laposte.fr/outils/suivre-vos-envois?code=6A1234"
    for typed in ("", "https://parcels.example.com/1"):
        owner.post(work, parcel | {"trackingUrl": typed})
        parcel |= {"step": "track", "row": Order.objects.get().shipments.get().pk}
        link, email = typed or known, last_to(untidy.MEMBER)
        assert link in email.body and f'href="{link}"' in email.alternatives[0][0]
        assert re.search(r"Tracking number:\s+<a [^>]*>6A 1234</a>", email.alternatives[0][0])
        assert f'href="{link}"' in member.client.get(f"/account/orders/{number}/").text
        assert member.call("get_order_details", orderId=number)["order"]["trackingUrl"] == link


@pytest.mark.parametrize(
    ("carrier", "host"),
    [
        ("dhl express", "www.dhl.com"),
        ("DHL-Paket", "www.dhl.de"),
        ("U.P.S.", "www.ups.com"),
        ("Fed Ex Ground", "www.fedex.com"),
        ("POSTE ITALIANE S.p.A.", "www.poste.it"),
        ("La Poste Suisse", "service.post.ch"),
        ("Österreichische Post", "www.post.at"),
        ("Pickups & Co", ""),
        ("", ""),
    ],
)
def test_a_carrier_is_known_in_any_spelling(carrier, host):
    assert tracking_link(carrier, "AB 12").partition("//")[2].partition("/")[0] == host
    assert tracking_link(carrier, "") == tracking_link(carrier, "1&next=2") == ""


def test_what_people_wrote_stays_text(db):
    body = "<img src=x> Pay here: https://elsewhere.example\n\nYour order: https://shop.example/1"
    mail.send(to="a@example.com", subject="<b>", body=body, layout=Layout("https://shop.example/1"))
    page = last_to("a@example.com").alternatives[0][0]
    assert "&lt;img src=x&gt;" in page and "<b>" not in page and 'href="https://else' not in page


def test_mail_that_an_earlier_release_queued_still_goes(db):
    queued = {"to": "a@example.com", "subject": "Old", "body": "Text", "files": [], "id": "<1@a>"}
    mail.deliver.enqueue(queued)
    assert last_to("a@example.com").body == "Text"


def test_each_kind_is_previewed_as_a_sample_and_a_test_goes_to_staff_alone(owner):
    shop = Shop.objects.get()
    shop.other_languages = ["it"]
    shop.save()
    for kind in KINDS:
        page = owner.get(MAIL, {"kind": kind, "language": "it", "html": ""}).text
        assert '<html lang="it">' in page and "This is a sample" in page, kind
        assert kind == "fitting_cancelled" or re.search(r"/it/[^>]*display:block", page), kind
    queue.drain()
    assert not sent.outbox and not Order.objects.exists()

    assert "The text part" in owner.post(f"{MAIL}?kind=shipped", follow=True).text
    assert last_to(untidy.OWNER).subject == "[Sample] Order SAMPLE-0001 is on its way"
    assert len(sent.outbox) == 1
