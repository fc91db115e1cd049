"""The parts of UCP's requests that the shop reads.

Any other member is dropped unread, so a payment credential never reaches a rule, a row or the log.
"""

from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from agentia.agents.ucp.protocol import Json, ProtocolError
from cart.services import MAX_LINES
from catalog.forms import MAX_VALUES
from catalog.search.query import SORTS

MAX_IDS = 50
MAX_FAULTS = 5

Text = Annotated[str, Field(max_length=300)]
Texts = Annotated[list[Text], Field(max_length=MAX_VALUES)]
Amount = Annotated[int, Field(ge=0, le=2**53)]
S = TypeVar("S", bound="Shape")


class Shape(BaseModel):
    model_config = ConfigDict(strict=True, str_strip_whitespace=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        """Clients that are generated from the schemas send null for what they leave out."""
        if not isinstance(given, dict):
            return given
        kept = {name: given[name] for name in cls.model_fields if given.get(name) is not None}
        if any(isinstance(value, str) and "\0" in value for value in _flat(kept)):
            raise ValueError("Text cannot hold a null character")
        return kept


def _flat(members: Json) -> list[Any]:
    return [x for value in members.values() for x in (value if type(value) is list else [value])]


class Value(Shape):
    """A shape that never changes, so that pydantic need not copy it as a default."""

    model_config = ConfigDict(frozen=True)


class Context(Value):
    address_country: Text = Field(
        default="", description="Chooses the market and its currency, e.g. CH."
    )
    address_region: Text = ""
    postal_code: Text = ""
    language: Text = Field(default="", description="E.g. it or fr-CH.")
    currency: Text = Field(
        default="", description="Of price filters. Alone, it also chooses the market."
    )
    intent: Annotated[str, Field(max_length=2000, exclude=True)] = ""


class PriceFilter(Shape):
    min: Amount = 0
    max: Amount | None = None


class Filters(Shape):
    categories: Texts = []
    price: PriceFilter | None = Field(default=None, description="In minor units.")


class SearchFilters(Filters):
    brands: Texts = []
    colors: Texts = []
    sizes: Texts = Field(default=[], description="In stock in any of these.")
    materials: Texts = []
    available: bool = Field(default=False, description="Leave out what is sold out.")


class Pagination(Shape):
    cursor: Annotated[str, Field(pattern=r"^[0-9]{0,7}$")] = ""
    limit: Annotated[int, Field(ge=1)] = 10


class Search(Shape):
    query: Annotated[str, Field(max_length=200, description="The shopper's own words.")] = ""
    context: Context = Context()
    filters: SearchFilters = SearchFilters()
    pagination: Pagination = Pagination()
    sort_by: Annotated[str, Field(pattern=f"^({'|'.join(SORTS)})?$")] = ""


class Lookup(Shape):
    ids: list[Text] = Field(min_length=1, description=f"Up to {MAX_IDS} ids or SKUs.")
    context: Context = Context()
    filters: Filters = Filters()


class Selection(Shape):
    name: Text
    label: Text


class ProductRequest(Shape):
    id: Text = Field(description="A product's or a variant's id.")
    selected: list[Selection] = Field(default=[], max_length=MAX_VALUES)
    preferences: Texts = Field(default=[], description="Option names. The last is given up first.")
    context: Context = Context()
    filters: Filters = Filters()


class Unit(Value):
    unit: Text = "C62"  # UN/CEFACT's code for "each"
    scale: int = 0


class Item(Shape):
    id: Text = Field(description="A variant's id, from the catalogue.")
    quantity_unit: Unit = Unit()


class LineItem(Shape):
    id: Text = ""
    item: Item
    quantity: Annotated[int, Field(ge=1, le=2**53)]


class Buyer(Value):
    first_name: Text = ""
    last_name: Text = ""
    email: Text = ""
    phone_number: Text = ""


class Discounts(Shape):
    codes: Texts = Field(default=[], description="One applies. An empty list takes it off.")


class Destination(Shape):
    id: Text = ""
    type: Text = ""
    first_name: Text = ""
    last_name: Text = ""
    street_address: Text = ""
    extended_address: Text = ""
    address_locality: Text = ""
    address_region: Text = ""
    postal_code: Text = ""
    address_country: Text = ""
    phone_number: Text = ""


class Group(Shape):
    id: Text = ""
    selected_option_id: Text = ""


class Method(Shape):
    id: Text = ""
    type: Text = Field(
        default="", description="shipping or pickup. One method takes the whole order."
    )
    line_item_ids: list[Text] = Field(default=[], max_length=MAX_LINES)
    destinations: list[Destination] = Field(default=[], max_length=2 * MAX_VALUES)
    selected_destination_id: Text = ""
    groups: list[Group] = Field(default=[], max_length=MAX_VALUES)


class Fulfillment(Shape):
    methods: list[Method] = Field(default=[], max_length=MAX_VALUES)


class Cart(Shape):
    line_items: list[LineItem] = Field(max_length=MAX_LINES)
    buyer: Buyer = Buyer()
    context: Context = Context()
    discounts: Discounts | None = None


class Checkout(Cart):
    fulfillment: Fulfillment = Field(default_factory=lambda: Fulfillment(methods=[]))


class NewCheckout(Checkout):
    cart_id: Text = Field(
        default="", exclude=True, description="Gives the lines, buyer, context and code."
    )
    line_items: list[LineItem] = Field(default=[], max_length=MAX_LINES)


class Completion(Shape):
    """The buyer pays on the shop's page, so send no payment."""


def read(shape: type[S], given: Any) -> S:
    """Return a request's payload, or refuse it with the path of each fault."""
    try:
        return shape.model_validate(given)
    except ValidationError as invalid:
        faults = invalid.errors(include_input=False)[:MAX_FAULTS]
        content = " ".join(f"{_path(fault['loc'])}: {fault['msg']}." for fault in faults)
        raise ProtocolError("invalid_request", content) from None


def _path(steps: tuple[int | str, ...]) -> str:
    return "$" + "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps)


def json_schema(shape: type[Shape]) -> Json:
    """Return a shape's JSON Schema without references, which not every MCP host follows."""
    schema = shape.model_json_schema()
    definitions = schema.pop("$defs", {})

    def inline(node: Any) -> Any:
        if not isinstance(node, dict):
            return node
        node = {**node.get("anyOf", [{}])[0], **node}
        node = {**definitions.get(node.get("$ref", "").rpartition("/")[2], {}), **node}
        unwanted = ("$ref", "anyOf", "title", "default")
        return {key: inline(value) for key, value in node.items() if key not in unwanted}

    return inline(schema)
