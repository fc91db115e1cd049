import html
import re

from playwright.sync_api import expect

from agentia.storefront.menus.models import MenuItem
from catalog.models import Category, Collection, Product
from catalog.services import phrases
from shop.models import Shop
from tests import untidy
from tests.helpers import Agent, assert_accessible
from tests.look.studio import LOOK, MENUS, NIGHT, save_look, save_menu


def links(client, part, path="/"):
    pattern = r'<nav class="menu-bar.*?</nav>' if part == "main" else r"<footer.*</footer>"
    markup = re.search(pattern, client.get(path).text, re.DOTALL)[0]
    found = re.findall(r'<a [^>]*?href="(.*?)".*?>(.*?)</a>', markup, re.DOTALL)
    return {html.unescape(label.strip()): html.unescape(url) for url, label in found}


def test_a_real_shop_has_menus_from_its_catalogue_and_offers_nothing_that_is_not_set_up(
    untidy_shop, client
):
    category = Product.objects.get(slug=untidy.COAT).category
    assert category.name in links(client, "main")
    page = client.get("/products/").text
    assert [each for each in ("llms.txt", "/inspector/", "/fitting/") if f'{each}"' in page] == []
    assert "Gift card balance" not in page


def test_her_own_menu_keeps_the_language_and_loses_what_has_gone(owner, client):
    shop = Shop.objects.get()
    shop.other_languages = ["it"]
    shop.save()
    category = Product.objects.get(slug=untidy.COAT).category
    edit = Collection.objects.create(name="The edit", slug="edit")
    edit.rules.create(subject="in_stock")
    rows = [("heading", "<b>Discover"), f"-collection:{edit.pk}", f"-category:{category.pk}"]
    rows += [("address", "Bag", "/cart/"), ("address", "Journal", "journal.example.com")]
    assert save_menu(owner, "main", *rows, "shop:fitting").status_code == 302
    assert "Journal" in phrases.sources("Shop").values()
    phrases.save({("it", "Journal"): "Diario"})
    italian = links(client, "main", "/it/")
    assert italian["The edit"] == "/it/collections/edit/" and italian["Bag"] == "/it/cart/"
    assert italian["Diario"] == "https://journal.example.com" and len(italian) == 4
    assert "&lt;b&gt;Discover" in client.get("/").text

    edit.delete()
    category.name = "Renamed"
    category.save()
    assert list(links(client, "main")) == ["Renamed", "Bag", "Journal"]
    for product in Category.objects.get(name="Renamed").products.all():
        product.published = False
        product.save()
    assert "Discover" not in client.get("/").text

    save_menu(owner, "main", _reset="1")
    assert "New in" in links(client, "main") and not MenuItem.objects.exists()


def test_the_legal_links_stay_in_any_footer(owner, client):
    save_menu(owner, "footer", "shop:wishlist")
    kept = {"/wishlist/", "/withdraw/", "/withdraw/terms/", "/policies/retours/"}
    assert set(links(client, "footer").values()) == {*kept, f"mailto:{untidy.OWNER}"}


def test_a_wrong_or_stale_menu_is_refused_and_keeps_what_was_typed(owner):
    for address in ("javascript:alert(1)", "JaVa\tScript:1", "data:text/html,x", "//a.example", ""):
        refused = save_menu(owner, "main", ("address", "Typed", address))
        assert "Give an address" in refused.text and 'value="Typed"' in refused.text
    assert "nothing to be under" in save_menu(owner, "main", "-shop:new").text
    save_menu(owner, "main", "shop:new")
    assert "Someone changed" in save_menu(owner, "main", "shop:all", version="old").text
    assert save_menu(owner, "main", "shop:new", version="old").status_code == 302
    assert MenuItem.objects.get().target == "shop:new"


def test_she_edits_the_menu_and_a_shopper_uses_it_by_keyboard_in_a_dark_shop(open_browser, owner):
    save_look(owner, **NIGHT)
    page = open_browser(webmcp=False)
    cookies = Agent().sign_in(untidy.OWNER).client.cookies
    page.goto("/")
    page.context.add_cookies(
        [{"name": name, "value": each.value, "url": page.url} for name, each in cookies.items()]
    )
    page.goto(LOOK)
    page.get_by_role("button", name="Sand").click()
    preview = page.frame_locator("iframe").locator("body")
    expect(preview).to_have_css("background-color", "rgb(244, 238, 228)")

    page.goto(MENUS)
    page.get_by_role("button", name="Add an item below").first.click()
    page.locator(":focus").select_option(label="Wishlist")
    assert_accessible(page)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("This menu is your own.")).to_be_visible()

    page.goto("/products/")
    page.evaluate("window.stayed = true")
    bar = page.locator(".menu-bar")
    bar.get_by_label("More in New in").press("Enter")
    assert_accessible(page)
    page.keyboard.press("Tab")
    page.keyboard.press("Escape")
    expect(bar.get_by_role("link", name="Wishlist")).to_be_hidden()
    expect(bar.get_by_label("More in New in")).to_be_focused()
    bar.get_by_role("link", name="New in").hover()
    bar.get_by_role("link", name="Wishlist").click()
    expect(page).to_have_url(re.compile("/wishlist/$"))
    assert page.evaluate("window.stayed")
