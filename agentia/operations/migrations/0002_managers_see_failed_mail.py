from django.db import migrations


def let_managers_see_tasks(apps, schema_editor):
    """A new shop has no groups yet, and its Manager gets these when it is made."""
    wanted = apps.get_model("auth", "Permission").objects.filter(
        content_type__app_label="django_tasks_database",
        codename__in=["view_dbtaskresult", "change_dbtaskresult"],
    )
    for group in apps.get_model("auth", "Group").objects.filter(name="Manager"):
        group.permissions.add(*wanted)


class Migration(migrations.Migration):
    dependencies = [
        ("operations", "0001_initial"),
        ("auth", "0012_alter_user_first_name_max_length"),
        ("contenttypes", "0002_remove_content_type_name"),
    ]

    operations = [migrations.RunPython(let_managers_see_tasks, migrations.RunPython.noop)]
