from agentia.stylist import allowance, conversations


def run() -> None:
    conversations.prune()
    allowance.prune()
