import html
import io
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pypdf import PdfReader

from catalog import drawings
from catalog.capped import Unreadable
from catalog.look import colors
from catalog.look.models import Look
from orders.documents import issuing
from orders.models import Order
from tests.look.studio import LOOK, NIGHT, buy_scarves, picture, save_look, stored, svg

COLORS = st.binary(min_size=3, max_size=3).map(lambda channels: f"#{channels.hex()}")


def found(pattern, response):
    return re.search(pattern, " ".join(response.text.split()))[1]


def test_a_new_shop_has_its_initial_for_an_icon_and_no_extra_stylesheet(owner, client):
    page = client.get("/")
    icon = found(r'rel="icon" href="(.*?)"', page)
    assert ">M</text>" in client.get(icon).text and client.get("/favicon.ico").url == icon
    assert "favicon.svg" not in page.text and not re.search(r"/look/\w+\.css", page.text)
    assert "Choose your look" in owner.get("/admin/").text


def test_colours_and_type_come_in_a_stylesheet_named_by_its_content(owner, client):
    assert save_look(owner, **NIGHT | {"accent": "C9AB72"}).status_code == 302
    page = client.get("/products/")
    address = found(r'"(/look/\w+\.css)"', page)
    sheet = client.get(address)
    assert "immutable" in sheet["Cache-Control"] and not sheet.cookies
    assert "--accent: #c9ab72;" in sheet.text and "color-scheme: dark" in sheet.text
    assert re.findall(r"fonts/([\w-]+)\.woff2", page.text) == ["jost", "bodoni-moda"]
    assert "<style" not in page.text and " style=" not in page.text

    save_look(owner, background="#fff")
    assert address not in client.get("/products/").text
    assert client.get(address)["Cache-Control"] == "no-cache"


def test_faint_text_is_refused_with_its_ratio_and_a_colour_that_passes(owner):
    refused = save_look(owner, background="#ffffff", text="#999999")
    assert "contrast of 2.84 to 1" in refused.text and not Look.objects.exists()
    better = found(r"(#\w{6}) would pass", refused)
    assert save_look(owner, background="#ffffff", text=better).status_code == 302
    assert "six digits" in save_look(owner, accent="red;}").text


@settings(max_examples=60)
@given(COLORS, COLORS, COLORS)
def test_every_derived_tone_passes_on_every_ground(canvas, ink, accent):
    tones = colors.palette(canvas, colors.legible(ink, canvas), accent)
    for ground in (tones.canvas, tones.surface, tones.panel):
        assert min(colors.contrast(t, ground) for t in (tones.ink, tones.muted, tones.alert)) >= 4.5
        assert colors.contrast(tones.edge, ground) >= 3
    assert min(colors.contrast(tones.on_accent, t) for t in (accent, tones.accent_hover)) >= 4.5


@pytest.mark.parametrize("logo", [picture("PNG", (0, 0, 0, 0)), picture("JPEG", "white")], ids=len)
def test_a_black_logo_is_trimmed_and_shows_on_a_dark_shop_and_on_paper(owner, client, logo):
    assert save_look(owner, **NIGHT, logo=logo).status_code == 302
    page = client.get("/")
    shown = stored(found(r'class="logo" src="(.*?)"', page))
    assert shown.width == pytest.approx(shown.height, abs=8)
    assert shown.getpixel((70, 70)) == (0xF1, 0xED, 0xE4, 255)
    assert stored(found(r'apple-touch-icon" href="(.*?)"', page)).size == (180, 180)
    assert stored(found(r'og:image" content="(http.*?)"', page)).size == (1200, 630)
    printed = stored("/media/" + Look.objects.get().files["print_logo"][0])
    assert max(printed.getpixel((200, 200))[:3]) < 30


def test_an_svg_logo_is_served_as_a_png_and_stays_on_the_invoice_that_it_was_issued_with(owner):
    save_look(owner, logo=svg('<script>alert(1)</script><path d="M20 20h160v20H20z"/>'))
    assert stored(found(r'class="logo" src="(.*?)"', owner.get("/"))).format == "PNG"
    order = Order.objects.get(number=buy_scarves()[1])
    owner.post(f"/admin/orders/order/{order.pk}/change/", {"step": "mark_paid"})
    invoice = issuing.issue(order.documents.get())
    slips = {"action": "packing_slips", "_selected_action": order.pk}
    assert 'class="logo"' in owner.post("/admin/orders/order/", slips, follow=True).text

    save_look(owner, logo="")
    assert 'class="logo"' not in owner.get("/").text
    assert len(PdfReader(io.BytesIO(issuing.pdf_of(invoice))).pages[0].images) == 1


@pytest.mark.parametrize(
    ("drawing", "reason"),
    [
        (svg("<text>Maison</text>"), "outlines"),
        (svg('<image href="logo.png" width="9" height="9"/>'), "another file"),
        (svg("<g>"), "cannot be read"),
    ],
)
def test_an_svg_that_would_be_drawn_wrongly_is_refused(drawing, reason):
    with pytest.raises(Unreadable, match=reason):
        drawings.to_png(drawing)


def test_the_preview_shows_a_look_that_is_not_saved(owner):
    address = html.unescape(found(r'<iframe src="(.*?)"', owner.get(LOOK)))
    assert "--canvas: #131211;" in owner.get(address, NIGHT).text
    assert "would pass" in owner.get(address, NIGHT | {"text": "#222"}).text
    assert not Look.objects.exists()
