from agentia.staff.toolkit import trust


def run() -> None:
    trust.prune()
