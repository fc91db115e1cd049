from catalog.models import Product, Variant

HUGE = "9" * 23


def test_a_list_of_ids_may_hold_one_too_large_to_store(staff):
    first = Product.objects.earliest("pk")
    assert list(Product.objects.filter(pk__in=[HUGE, first.pk])) == [first]
    assert not Variant.objects.filter(product__in=[HUGE, f"-{HUGE}"]).exists()
    assert Product.objects.exclude(pk__in=[HUGE]).count() == 62
    response = staff.client.post("/admin/catalog/campaign/add/", {"featured": HUGE})
    assert "featured" in response.context["adminform"].errors
