from tests.toolkit.samples import done, owner  # noqa: F401
