"""The search's optional model. docs/search-model.md describes it."""

from os.path import expanduser

from agentia.settings.environment import env

SEARCH_MODEL = expanduser(env.str("AGENTIA_SEARCH_MODEL", "Xenova/all-MiniLM-L6-v2").strip())
