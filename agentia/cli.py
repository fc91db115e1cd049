"""The `agentia` command."""

import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "agentia.settings")
    try:
        execute_from_command_line(["agentia", *sys.argv[1:]])
    except ImproperlyConfigured as error:
        sys.exit(f"A setting is wrong: {error}")
