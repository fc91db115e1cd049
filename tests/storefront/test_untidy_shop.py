from catalog import shelf
from shop.current import visit
from tests import untidy
from tests.helpers import Agent


def test_the_untidy_shop_sells_in_euros_with_vat_included(untidy_shop):
    member = Agent().sign_in(untidy.MEMBER)
    member.call("add_to_cart", productId=untidy.TOP, size="M", color="White")
    order = member.confirm("create_order")["order"]
    assert (order["status"], order["total"]) == ("PENDING", "73.80")


def test_its_pieces_have_the_options_that_their_file_gives(untidy_shop):
    with visit():
        coat, top = map(shelf.current().piece, (untidy.COAT, untidy.TOP))
    assert coat.items[0].label == "Camel / Court / S"
    assert {item.stock for item in top.items} == {None}


def test_a_piece_is_found_by_its_name_though_that_is_another_languages_word_for_stripes(
    untidy_shop,
):
    found = Agent().call("search_products", query="marinière")["products"]
    assert [piece["productId"] for piece in found] == [untidy.TOP]
