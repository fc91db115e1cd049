"""A whole shop in one zip file, which fits either database and either picture storage.

`dumpdata` is not used: it drops microseconds, and `loaddata` saves row by row, with signals.
"""

import json
import os
import zlib
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from itertools import islice
from lzma import LZMAError
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError
from django.core.management.color import no_style
from django.db import DatabaseError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model
from tqdm import tqdm

from catalog.pictures import StoredPicture

BATCH = 2_000
MANIFEST, KEY, MEDIA = "shop.json", "secret_key", "media/"
#: What a zip file, its JSON and their values raise when their bytes have changed.
UNREADABLE = (
    *(BadZipFile, EOFError, LZMAError, RuntimeError, zlib.error),
    *(KeyError, TypeError, ValidationError, ValueError),
)
Migrations = list[tuple[str, str]]


def write(path: Path) -> dict[str, int]:
    """Write a backup, even of an open shop, and return how many rows each table has."""
    draft = path.with_name(f"{path.name}.part")
    try:
        with (
            open(draft, "wb", opener=_private) as file,
            ZipFile(file, "w", ZIP_DEFLATED, compresslevel=3) as archive,
        ):
            with _snapshot():
                applied = _applied()
                rows = {m._meta.db_table: _write_table(archive, m) for m in _models(applied)}
            archive.writestr(MANIFEST, json.dumps({"migrations": applied, "rows": rows}))
            archive.writestr(KEY, settings.SECRET_KEY)
            for name in tqdm(list(_stored("")), "Pictures", disable=None):
                with default_storage.open(name) as source:
                    # Pictures are compressed already, so this entry is only stored.
                    archive.writestr(ZipInfo(MEDIA + name), source.read())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    return rows


def read(path: Path) -> dict[str, int]:
    """Fill an unused database. The rows go in last and together, so a failure can be retried."""
    manifest = verified_manifest(path)
    applied = [(app, name) for app, name in manifest["migrations"]]
    with ZipFile(path) as archive:
        _migrate_to(applied)
        pictures = [name for name in archive.namelist() if name.startswith(MEDIA)]
        for entry in tqdm(pictures, "Pictures", disable=None):
            _put(entry.removeprefix(MEDIA), archive.read(entry))
        models = _models(applied)
        with transaction.atomic(), connection.cursor() as cursor:
            for statement in connection.ops.sql_flush(no_style(), list(manifest["rows"])):
                cursor.execute(statement)
            for model in tqdm(models, "Tables", disable=None):
                table = model._meta.db_table
                try:
                    _read_table(archive, model)
                    if model._base_manager.count() != manifest["rows"][table]:
                        raise ValueError("rows are missing")
                except (DatabaseError, *UNREADABLE) as error:
                    raise CommandError(f"Nothing was restored: {table}: {error}") from error
            for statement in connection.ops.sequence_reset_sql(no_style(), models):
                cursor.execute(statement)
        # Links in mail that was already sent are signed with the old key.
        with open(settings.DATA_DIR / KEY, "wb", opener=_private) as key:
            key.write(archive.read(KEY))
    return manifest["rows"]


def verified_manifest(path: Path) -> dict[str, Any]:
    """Check every entry's checksum first, so that a damaged backup changes nothing."""
    with path.open("rb") as file:
        try:
            with ZipFile(file) as archive:
                if name := archive.testzip():
                    raise BadZipFile(f"{name} fails its checksum")
                manifest = json.loads(archive.read(MANIFEST))
                for name in (KEY, *(f"tables/{table}.jsonl" for table in manifest["rows"])):
                    archive.getinfo(name)
                dict(manifest["migrations"])
        except (OSError, *UNREADABLE) as error:
            message = f"{path} is damaged, or is no backup of a shop, so nothing was restored"
            raise CommandError(f"{message}: {error}") from error
    return manifest


def _put(name: str, content: bytes) -> None:
    if default_storage.exists(name):
        if default_storage.size(name) == len(content):
            return
        default_storage.delete(name)  # left by a restore that was cut short
    default_storage.save(name, ContentFile(content))


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


@contextmanager
def _snapshot() -> Iterator[None]:
    """Read every table as of one moment, without holding up a writer."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
                yield
        else:
            cursor.execute("BEGIN DEFERRED")  # `atomic` would take the write lock
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")


def apps_left_out() -> list[str]:
    """Return the apps that have tables in this database, and are not installed now."""
    loader = MigrationExecutor(connection).loader
    return sorted({app for app, _ in loader.applied_migrations} - loader.migrated_apps)


def _applied() -> Migrations:
    loader = MigrationExecutor(connection).loader
    return sorted(key for key in loader.applied_migrations if key in loader.graph.nodes)


def _models(applied: Migrations) -> list[type[Model]]:
    """Return the models as they were at those migrations, so that an older backup fits."""
    state = MigrationExecutor(connection).loader.project_state(applied)
    found = state.apps.get_models(include_auto_created=True)
    return [model for model in found if model._meta.managed and not model._meta.proxy]


def _migrate_to(applied: Migrations) -> None:
    executor = MigrationExecutor(connection)
    graph = executor.loader.graph
    if missing := sorted({app for app, _ in applied} - executor.loader.migrated_apps):
        raise CommandError(
            f"This backup holds data of {', '.join(missing)}, which this shop lacks. Set "
            "AGENTIA_APPS as it was, or upgrade if a newer version made the backup. Then restore."
        )
    if any(key not in graph.nodes for key in applied):
        raise CommandError("A newer version of Agentia made this backup. Upgrade, then restore.")
    if set(_applied()) - set(applied):
        raise CommandError("This backup is older than the database's tables. Use a new database.")
    done = executor.loader.applied_migrations
    steps = dict.fromkeys(step for key in applied for step in graph.forwards_plan(key))
    executor.migrate(applied, [(graph.nodes[step], False) for step in steps if step not in done])


def _plain(value: Any) -> Any:
    if isinstance(value, StoredPicture):
        return asdict(value)
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _write_table(archive: ZipFile, model: type[Model]) -> int:
    names = [field.attname for field in model._meta.local_concrete_fields]
    count = 0
    with archive.open(f"tables/{model._meta.db_table}.jsonl", "w", force_zip64=True) as file:
        for row in model._base_manager.order_by("pk").values(*names).iterator(BATCH):
            file.write(json.dumps(row, default=_plain).encode() + b"\n")
            count += 1
    return count


def _read_table(archive: ZipFile, model: type[Model]) -> None:
    """Insert a table's rows by SQL, since `bulk_create` would overwrite `auto_now` fields."""
    table, fields = model._meta.db_table, model._meta.local_concrete_fields
    quote = connection.ops.quote_name
    columns = ", ".join(quote(str(field.column)) for field in fields)
    insert = f"INSERT INTO {quote(table)} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})"
    with archive.open(f"tables/{table}.jsonl") as file, connection.cursor() as cursor:
        while rows := [json.loads(line) for line in islice(file, BATCH)]:
            values = [
                [f.get_db_prep_save(f.to_python(row[f.attname]), connection) for f in fields]
                for row in rows
            ]
            cursor.executemany(insert, values)


def _stored(folder: str) -> Iterator[str]:
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:  # nothing has been uploaded yet
        return
    yield from (folder + name for name in files)
    for name in folders:
        yield from _stored(f"{folder}{name}/")
