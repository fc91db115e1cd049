"""The declarative forms in a project's templates, read from their source without rendering."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html.parser import HTMLParser
from pathlib import Path

from django.template import engines
from django.template.backends.django import DjangoTemplates

#: Stands for whatever a template works out as it renders.
COMPUTED = "\ue000"

COMMENT = re.compile(r"{#.*?#}|{%\s*comment\b[\s\S]*?{%\s*endcomment\s*%}")
INCLUDE = re.compile(r"""{%\s*include\s+["']([^"']+)["'].*?%}""")
FORM_TAG = re.compile(r"""{%\s*webmcp_form\s+\S+\s+(?:["']([^"']*)["'])?(.*?)%}""")
VALUE = re.compile(r"{{.*?}}|{%\s*(?:trans|translate|url|cycle|firstof)\s.*?%}")
TAG = re.compile(r"{%.*?%}")
MARK = re.compile(r"\bwebmcp_form\b|\btool(?:name|description|autosubmit)\b")
MAX_INCLUDE_DEPTH = 4

Attributes = dict[str, str | None]


@dataclass
class FormMarkup:
    template: str
    attributes: Attributes
    labels: list[Attributes] = field(default_factory=list)
    controls: list[Attributes] = field(default_factory=list)

    @property
    def name(self) -> str:
        return (self.attributes.get("toolname") or "").strip()

    @property
    def by_tag(self) -> bool:
        return "by-tag" in self.attributes


class _Parser(HTMLParser):
    def __init__(self, template: str) -> None:
        super().__init__()
        self.template = template
        self.forms: list[FormMarkup] = []
        self.form: FormMarkup | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        if tag == "form" and any(name.startswith("tool") for name in attributes):
            self.form = FormMarkup(self.template, attributes)
            self.forms.append(self.form)
        elif self.form and tag == "label":
            self.form.labels.append(attributes)
        elif self.form and tag in ("input", "select", "textarea") and "form" not in attributes:
            self.form.controls.append(attributes)

    def handle_endtag(self, tag: str) -> None:
        if tag == "form":
            self.form = None


def _files() -> dict[str, Path]:
    """Return each template by name. As in loading, the first directory that has a name wins."""
    files: dict[str, Path] = {}
    for engine in engines.all():
        loaders = engine.engine.template_loaders if isinstance(engine, DjangoTemplates) else ()
        on_disk = (loader for loader in loaders if hasattr(loader, "get_dirs"))
        for folder in (Path(each) for loader in on_disk for each in loader.get_dirs()):
            for path in sorted(folder.rglob("*.html")):
                files.setdefault(path.relative_to(folder).as_posix(), path)
    return files


def _source(name: str, files: dict[str, Path], depth: int) -> str:
    if name not in files:
        return ""
    text = COMMENT.sub("", files[name].read_text(encoding="utf-8", errors="replace"))
    return INCLUDE.sub(lambda m: _source(m[1], files, depth - 1), text) if depth else text


def _form_attributes(tag: re.Match[str]) -> str:
    name = COMPUTED if tag[1] is None else tag[1]
    return f' toolname="{name}" by-tag {"navigates" if "navigates=True" in tag[2] else ""} '


def declarative_forms() -> Iterator[list[FormMarkup]]:
    """Yield the forms of each template that has any, with what it includes."""
    files = _files()
    for name in files:
        if MARK.search(_source(name, files, 0)):
            html = FORM_TAG.sub(_form_attributes, _source(name, files, MAX_INCLUDE_DEPTH))
            parser = _Parser(name)
            parser.feed(TAG.sub(" ", VALUE.sub(COMPUTED, html)))
            yield parser.forms
