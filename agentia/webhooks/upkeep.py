from agentia.webhooks import queue


def run() -> None:
    queue.prune()
