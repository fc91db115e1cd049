"""Puts the demo shop into a test's database: loaded once in each process, and then copied."""

from datetime import time

from django.apps import apps
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import connection

from agentia.accounts.models import User
from agentia.demo import loading
from catalog import changes
from catalog.models import Product
from shop.models import Change

#: By the folder that holds its pictures, the rows of each model that loading changes.
_copies = {}


def _rows():
    models = set(apps.get_models(include_auto_created=True)) - {Change}
    with connection.cursor() as cursor:
        found = {}
        for model in (model for model in models if not model._meta.proxy):
            cursor.execute(f"SELECT {_columns(model)} FROM {model._meta.db_table} ORDER BY 1")
            found[model] = [tuple(map(_storable, row)) for row in cursor.fetchall()]
    return found


def _storable(value):
    return str(value) if isinstance(value, time) else value  # SQLite gives what it does not take


def _columns(model):
    return ", ".join(connection.ops.quote_name(f.column) for f in model._meta.concrete_fields)


def load():
    if Product.objects.exists() or User.objects.exists():  # a copy would take their place
        loading.load()
        return
    folder = str(getattr(default_storage, "location", ""))
    if folder not in _copies:
        before = _rows()
        loading.load()
        _copies[folder] = {model: rows for model, rows in _rows().items() if rows != before[model]}
        return
    with changes.changing(), connection.cursor() as cursor:
        for model, rows in _copies[folder].items():
            table, gaps = model._meta.db_table, ", ".join(["%s"] * len(model._meta.concrete_fields))
            cursor.execute(f"DELETE FROM {table}")
            cursor.executemany(f"INSERT INTO {table} ({_columns(model)}) VALUES ({gaps})", rows)
        for statement in connection.ops.sequence_reset_sql(no_style(), list(_copies[folder])):
            cursor.execute(statement)
        changes.touch(Product.objects.values_list("pk", flat=True), settings=True, prices=False)
