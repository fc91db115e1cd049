"""Every kind of link and button is pressed, over a slow network, and must behave."""

import pytest

from tests import untidy
from tests.helpers import SCREENS
from tests.merchandising.desk import DESK
from tests.pressing.exploring import Survey, explore, take_turns
from tests.pressing.scenes import Scenes, furnish, shopping
from tests.pressing.tab import Tab

PIECE = f"/products/{untidy.COAT}/"


@pytest.fixture
def open_tab(open_browser, live_server):
    return lambda screen: Tab(
        open_browser(reduced_motion="reduce", **SCREENS[screen]), live_server.url
    )


@pytest.mark.exploration
@pytest.mark.parametrize("screen", SCREENS)
def test_every_kind_of_control_behaves_for_a_guest_a_member_and_staff(
    open_tab, untidy_shop, screen
):
    furnish()
    survey, shop, office = Survey(), open_tab(screen), open_tab(screen)
    shoppers = Scenes(shop).of_a_guest() + Scenes(shop, untidy.MEMBER).of_a_member()
    staff = Scenes(office, untidy.OWNER).of_staff(every_model=screen == "desktop")
    take_turns(explore(survey, shop, shoppers), explore(survey, office, staff, within="/admin/"))
    assert not survey.problems, "\n".join(survey.problems)
    views = {kind.view for kind in survey.pressed}
    assert {"cart_add", "checkout", "order_return", "logout", "admin:delete", "studio"} <= views


@pytest.mark.parametrize("screen", SCREENS)
def test_the_demos_own_controls_behave(open_tab, demo, screen):
    survey, tab = Survey(only="demo_login|walk|reset Yes"), open_tab(screen)
    scenes = Scenes(tab).at("/account/login/") + Scenes(tab, "staff@example.com").at(DESK)
    take_turns(explore(survey, tab, scenes))
    assert not survey.problems, "\n".join(survey.problems)
    assert len(survey.pressed) >= 4


@pytest.mark.parametrize(
    ("script", "url", "only", "fault"),
    [
        ("htmx.config.disableInheritance = false", PIECE, "size_guide form", "2 mastheads"),
        (
            "document.getElementById('page').style.overflowAnchor = 'auto'",
            "/cart/",
            "cart_update",
            "jumped",
        ),
        ("HTMLElement.prototype.focus = () => {}", PIECE, "a policy", "focus was lost"),
        (
            "document.querySelector('h1').append(' Call get_cart.')",
            PIECE,
            "#main",
            "reads get_cart",
        ),
        ("onclick = () => console.error('Broken')", PIECE, "#main", "Broken"),
    ],
    ids=["masthead", "scroll", "focus", "words", "console"],
)
def test_each_check_finds_its_fault(open_tab, untidy_shop, monkeypatch, script, url, only, fault):
    monkeypatch.setattr("tests.pressing.tab.PATIENCE", 1)
    furnish()
    survey, tab = Survey(only), open_tab("phone")
    tab.page.add_init_script(f"addEventListener('DOMContentLoaded', () => {{ {script} }})")
    take_turns(explore(survey, tab, [Scenes(tab).scene(shopping, url)]))
    assert fault in " ".join(survey.problems)
