"""Loading the shop's templates without their indentation, which is a quarter of a page's bytes."""

import re

from django.template import Origin
from django.template.loaders import filesystem

INDENTATION = re.compile(r"^[ \t]+", re.MULTILINE)
KEEPS_SPACE = re.compile(r"<(?:pre|textarea)\b", re.IGNORECASE)


class Loader(filesystem.Loader):
    def get_contents(self, origin: Origin) -> str:
        source = super().get_contents(origin)
        if origin.name.endswith(".html") and not KEEPS_SPACE.search(source):
            return INDENTATION.sub("", source)
        return source
