"""The cards under the host bridge of the MCP Apps package itself."""

from pathlib import Path

from tests.cards.host import hosting, shop_from_the_cards


def test_she_shops_from_the_cards_under_the_official_bridge(served, node, launch):
    bundled = node("bundle.mjs", Path(__file__).with_name("apps_host.js"))
    assert bundled.returncode == 0, bundled.stderr
    held, errors = {"productId": "chalk-heavyweight-t-shirt", "size": "M"}, []
    with launch().new_context() as context:
        context.on("console", lambda said: said.type == "error" and errors.append(said.text))
        context.on("weberror", lambda error: errors.append(str(error.error)))
        with hosting(context.new_page(), served.url, bundled.stdout) as host:
            shop_from_the_cards(host, query="silk", name="Sage Silk Wrap", size="M", held=held)
    assert errors == []
