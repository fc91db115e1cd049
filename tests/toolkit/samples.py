"""An owner and three sample tools, as fixtures for the tests of what staff tools stand on."""

import pytest
from django import forms
from django.contrib.auth import get_user_model

from agentia.staff.toolkit import marks
from agentia.staff.toolkit.declaring import reading_tool, writing_tool
from shop.current import get_shop
from tests.helpers import Agent
from webmcp.consent import Summary
from webmcp.forms import Form
from webmcp.output import ANY
from webmcp.registry import tools


class ParcelForm(Form):
    message = forms.CharField(required=False, help_text="A gift message.")


@pytest.fixture
def owner(db):
    get_user_model().objects.create_superuser("owner@example.com", None, name="Sample Owner")
    return Agent().sign_in("owner@example.com")


@pytest.fixture
def done():
    """Registers three sample tools, and gives the list of what they have written."""
    done, before = [], set(tools)

    @reading_tool("orders.view_order", form=ParcelForm, output={"parcels": [ANY]})
    def read_parcel(request, message):
        """Read a parcel."""
        client = {
            "name": marks.client_name("Anna Maria Rossi"),
            "email": marks.client_email("anna@example.com"),
            "street": marks.client_detail("Via Esempio 1"),
            "city": marks.client_detail("Milano"),
        }
        return {"parcels": [{"client": client, "giftMessage": marks.shopper_text(message)}]}

    def sending(request, message):
        return Summary("Send?")

    @writing_tool("orders.change_order", scope="ship", consent=sending, form=ParcelForm)
    def send_parcel(request, message):
        """Send a parcel."""
        done.append("sent")
        return {"message": f"Parcel {len(done)}"}

    def paying(request):
        return Summary("Pay back?", totals=[("Refund", get_shop().currency)])

    @writing_tool("orders.add_refund", consent=paying)
    def pay_back(request):
        """Pay money back."""
        done.append("paid")
        return {"message": f"Refund {len(done)}"}

    yield done
    for name in set(tools) - before:
        del tools[name]
