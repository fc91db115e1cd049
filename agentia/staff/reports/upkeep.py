from agentia.staff.reports.services import journal


def run() -> None:
    journal.catch_up()
