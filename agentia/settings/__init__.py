"""Settings, read from the environment. docs/settings.md lists the variables."""

from agentia.settings.environment import *  # noqa: F403
from agentia.settings.extensions import *  # noqa: F403
from agentia.settings.infrastructure import *  # noqa: F403
from agentia.settings.oauth import *  # noqa: F403
from agentia.settings.payments import *  # noqa: F403
from agentia.settings.search import *  # noqa: F403
from agentia.settings.security import *  # noqa: F403
from agentia.settings.site import *  # noqa: F403
from agentia.settings.stylist import *  # noqa: F403
