from uuid import uuid4

from django import forms

from agentia.staff.clients.models import MAX_NOTE_LENGTH
from webmcp.forms import Form, PagedForm

PARTS = ("orders", "sizes", "returns", "fittings", "notes")


def _client_id() -> forms.CharField:
    return forms.CharField(max_length=40, help_text="From find_clients, or an orderId of hers")


class SearchForm(PagedForm):
    query = forms.CharField(
        required=False, max_length=254, label="Search", help_text="Name, e-mail or phone"
    )


class ClientForm(PagedForm):
    client_id = _client_id()
    show = forms.ChoiceField(
        required=False, choices=[(part, part) for part in PARTS], help_text="orders by default"
    )


class NoteForm(Form):
    text = forms.CharField(
        max_length=MAX_NOTE_LENGTH,
        label="New note",
        help_text="The client can read it in the download of her data.",
        widget=forms.Textarea({"rows": 3}),
    )


class PageNoteForm(NoteForm):
    form_id = forms.UUIDField(required=False, initial=uuid4, widget=forms.HiddenInput)


class ToolNoteForm(NoteForm):
    client_id = _client_id()


class RemoveNoteForm(Form):
    note_id = forms.IntegerField(min_value=1, max_value=2**62)
