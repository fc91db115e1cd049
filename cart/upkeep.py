from cart import bags, wishlists
from cart.alerts import services as alerts
from cart.discounts import history


def run() -> None:
    history.record()
    alerts.send_due()
    alerts.prune()
    bags.prune()
    wishlists.prune()
