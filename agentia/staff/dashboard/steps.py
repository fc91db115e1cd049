from typing import NamedTuple


class Step(NamedTuple):
    """One step of the launch checklist."""

    title: str
    done: bool
    advice: str
    page: str = ""  # the name of an admin URL
    form: str = ""  # a template with buttons that settle the step on the spot
    query: str = ""  # narrows that page's list
