"""Every marked string is in every catalogue, and translated soundly."""

import pytest

from agentia.settings.messages import fault_of, forms_of, read_catalog
from scripts import messages


@pytest.mark.parametrize("folder", messages.SOURCES)
def test_every_marked_string_is_translated_with_its_placeholders(folder):
    """If this fails, run `make messages`, translate what is new, and run it again."""
    marked, faults = [message for message in messages.extracted(folder) if message.id], []
    for language in messages.languages():
        catalog = read_catalog(messages.catalog_path(folder, language))
        for source in marked:
            found = catalog.get(source.id, source.context)
            missing = found is None or found.fuzzy or not all(forms_of(found.string))
            if fault := "is not translated" if missing else fault_of(found):
                faults.append(f"{language}: {source.id!r} {fault}")
    assert marked
    assert faults == []
