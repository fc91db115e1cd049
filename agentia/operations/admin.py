from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django_tasks import TaskResultStatus as Status
from django_tasks_db import admin as their_admin
from django_tasks_db.models import DBTaskResult

from agentia.operations.models import Round
from shop import mail
from shop.admin.base import ReadOnlyAdmin

admin.site.register(Round, ReadOnlyAdmin)
admin.site.unregister(DBTaskResult)


@admin.register(DBTaskResult)
class TaskAdmin(their_admin.DBTaskResultAdmin):
    list_display: Any = [
        "task_name",
        "mail_to",
        "status",
        "enqueued_at",
        "display_run_after",
        "finished_at",
    ]
    list_filter = ("status",)  # type: ignore[assignment]
    actions = ["try_again"]

    def mail_to(self, task: DBTaskResult) -> str | None:
        is_mail = task.task_path == mail.deliver.module_path
        return task.args_kwargs["args"][0].get("to") if is_mail else None

    def get_readonly_fields(self, request: HttpRequest, obj: DBTaskResult | None = None) -> list:
        # The arguments of an e-mail may hold a link that resets a password.
        return [name for name in super().get_readonly_fields(request, obj) if name != "args_kwargs"]

    def has_retry_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("django_tasks_database.change_dbtaskresult")

    @admin.action(description="Try the failed ones again", permissions=["retry"])
    def try_again(self, request: HttpRequest, tasks: QuerySet[DBTaskResult]) -> None:
        count = tasks.filter(status=Status.FAILED).update(status=Status.READY, worker_ids=[])
        self.message_user(request, f"Queued again: {count}.")
