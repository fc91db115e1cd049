from cart import bags, wishlists
from cart.alerts import services as alerts


def run() -> None:
    alerts.send_due()
    alerts.prune()
    bags.prune()
    wishlists.prune()
