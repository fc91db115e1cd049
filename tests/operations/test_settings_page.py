import re

from tests.operations.machines import ROOT


def test_the_settings_page_lists_every_variable():
    source = "".join(path.read_text() for path in (ROOT / "agentia").rglob("*.py"))
    read = set(re.findall(r'\benv\.\w+\(\s*"(\w+)"', source))
    listed = set(re.findall(r"`(\w+)`", (ROOT / "docs/settings.md").read_text()))
    assert "DATABASE_URL" in read
    assert not read - listed
