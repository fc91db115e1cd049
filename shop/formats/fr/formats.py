from shop.formats.plain import *  # noqa: F403
