from cart import bags


def run() -> None:
    bags.prune()
