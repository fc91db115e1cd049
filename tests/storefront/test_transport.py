"""What every page goes through on its way out: its CSRF token, and compression."""

import gzip
import re

from django.test import Client


def token_of(response):
    return re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', response.text)[1]


def test_each_page_has_a_new_token_that_works_for_its_own_browser_alone(db):
    mine, other = Client(enforce_csrf_checks=True), Client(enforce_csrf_checks=True)
    first, second = (token_of(mine.get("/account/login/")) for _ in range(2))
    other.get("/account/login/")
    assert first != second
    assert mine.cookies["csrftoken"].value not in first
    for client, token, status in [(mine, first, 302), (mine, second, 302), (other, first, 403)]:
        assert client.post("/cart/restore/", {"csrfmiddlewaretoken": token}).status_code == status


def test_a_page_is_compressed_only_on_request_and_its_length_gives_nothing_away(client, db):
    plain = client.get("/products/")
    packed = [client.get("/products/", headers={"Accept-Encoding": "br, gzip"}) for _ in range(12)]
    assert "Content-Encoding" not in plain
    assert all("Accept-Encoding" in response["Vary"] for response in (plain, *packed))
    for response in packed:
        assert gzip.decompress(response.content) == plain.content
        assert response["Content-Encoding"] == "gzip"
        assert int(response["Content-Length"]) == len(response.content) < len(plain.content) / 2
    assert len({len(response.content) for response in packed}) > 1
