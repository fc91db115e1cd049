from agentia.agents.ucp import sessions, webhooks


def run() -> None:
    webhooks.report_overdue()
    sessions.prune()
