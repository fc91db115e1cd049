from agentia.agents.idempotency import services


def run() -> None:
    services.prune()
