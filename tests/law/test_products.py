"""Makers, warnings and the guarantee notice, and the checklist that asks for them."""

from django.core.files.uploadedfile import SimpleUploadedFile

from catalog.models import Brand, Category, GuaranteeNotice, Policy, Product
from tests.helpers import Agent
from tests.law.boutique import words

MAKER = {
    "maker_name": "Sample <Mills> Ltd",
    "maker_address": "3 Example Lane\r\nLeeds",
    "maker_country": "GB",
    "maker_contact": "mills@example.com",
    "warnings": "Keep away from fire.",
}
REPRESENTATIVE = {
    "representative_name": "Sample Import GmbH",
    "representative_address": "Beispielweg 1, Berlin, Germany",
    "representative_contact": "https://example.com/eu",
}
PNG = b"\x89PNG\r\n\x1a\n sample"


def branded(shop, name, **fields):
    product = Product.objects.get(slug=shop.piece(100))
    product.brand = Brand.objects.get_or_create(name=name)[0]
    for field, value in fields.items():
        setattr(product, field, value)
    product.save()
    return product


def describe(shop, brand, **details):
    url = f"/admin/catalog/brand/{brand.pk}/change/"
    assert shop.owner.client.post(url, {"name": brand.name, **details}).status_code == 302


def upload(shop, language, name, content):
    data = {"language": language, "file": SimpleUploadedFile(name, content)}
    return shop.owner.client.post("/admin/catalog/guaranteenotice/add/", data)


def open_steps(shop):
    steps = shop.owner.client.get("/admin/").context["steps"]
    return {step.title: step for step in steps if not step.done}


def test_a_brands_maker_shows_on_its_pieces_and_survives_a_merge(milan, client):
    piece, other = branded(milan, "Sample"), branded(milan, "SAMPLE Ltd")
    assert "Maker and safety" not in client.get(piece.get_absolute_url()).text
    describe(milan, piece.brand, **MAKER, **REPRESENTATIVE)
    ticked = [piece.brand_id, other.brand_id]
    merge = {"action": "merge", "_selected_action": ticked, "keep": other.brand_id}
    milan.owner.client.post("/admin/catalog/brand/", merge)

    for product in (piece, other):
        page = client.get(product.get_absolute_url()).text
        result = Agent().call("get_product_details", productId=product.slug)["product"]
        assert "Sample &lt;Mills&gt; Ltd<br>3 Example Lane<br>Leeds<br>United Kingdom" in page
        assert "Sample Import GmbH" in page and f"Reference {product.slug}" in words(page)
        assert result["maker"].endswith("Leeds, United Kingdom, mills@example.com")
        assert result["euRepresentative"].endswith("https://example.com/eu")
        assert (result["warnings"], result["identifier"]) == (MAKER["warnings"], product.slug)


def test_the_guarantee_notice_shows_unaltered_to_eu_buyers_in_their_language(new_york, client):
    new_york.change(other_languages=["de"])
    url = f"/products/{new_york.piece(100)}/"
    assert "PNG, a JPEG or a PDF" in upload(new_york, "en", "notice.png", b"<script>").text
    upload(new_york, "en", "notice.pdf", b"%PDF-1.7 sample")
    upload(new_york, "de", "Hinweis.PNG", PNG)
    german, english = (notice.get_absolute_url() for notice in GuaranteeNotice.objects.all())
    assert "Legal guarantee" not in client.get(url).text
    assert english in client.get(url, {"country": "DE"}).text
    assert f'<img src="/de{german}"' in client.get(f"/de{url}").text
    assert english in client.get("/guarantee/").text
    response = client.get(german)
    assert (response.getvalue(), response["Content-Type"]) == (PNG, "image/png")
    assert client.get("/guarantee/de-other.png").status_code == 404


def test_the_checklist_names_what_only_the_owner_can_supply(milan):
    coat = branded(milan, "Sample", fabric="Wool")
    branded(milan, "Sample", category=Category.objects.create(name="Earrings"))
    steps = open_steps(milan)
    legal = {
        "Write your terms of sale",
        "Give a phone number",
        "Give the fibre composition",
        "Name the makers",
        "Upload the EU’s guarantee notice",
        "Register your packaging",
    }
    assert legal <= steps.keys() and "1 piece." in steps["Give the fibre composition"].advice
    listed = milan.owner.client.get("/admin/catalog/product/?lacks=fibres")
    assert list(listed.context["cl"].result_list) == [coat]

    describe(milan, coat.brand, **MAKER)
    assert "Name the makers" in open_steps(milan)  # the maker is outside the EU
    describe(milan, coat.brand, **MAKER, **REPRESENTATIVE)
    coat.fabric = "100% Wool"
    coat.save()
    Policy.objects.create(slug="condizioni-di-vendita", title="Vendita", body="Sample")
    milan.change(phone="+39 02 0000 0000", packaging_registered=True)
    upload(milan, "en", "notice.png", PNG)
    assert not legal & open_steps(milan).keys()


def test_a_shop_that_stays_out_of_europe_is_asked_only_for_its_terms(new_york):
    new_york.zone.countries = ["US"]
    new_york.zone.save()
    steps = open_steps(new_york)
    assert "Write your terms of sale" in steps
    assert not {"Give a phone number", "Name the makers"} & steps.keys()
