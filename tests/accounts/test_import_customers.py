from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from agentia.accounts.models import User
from orders.models import ADDRESS_FIELDS, Address
from tests.accounts.people import PASSWORD, ada

OLDER = """\
First Name,Last Name,Email,Company,Address1,Address2,City,Province,Province Code,Country,\
Country Code,Zip,Phone,Accepts Marketing
Zoë,Sample,Zoe@Example.com,,1 Example Street,Flat 2,Boston,Massachusetts,MA,United States,US,\
02108,+16175550100,no
"""
CURRENT = """\
Customer ID,First Name,Last Name,Email,Default Address Company,Default Address Address1,\
Default Address Address2,Default Address City,Default Address Province Code,\
Default Address Country Code,Default Address Zip,Default Address Phone,Phone
'1,Zoë,Sample,Zoe@Example.com,,1 Example Street,Flat 2,Boston,MA,US,'02108,,'+16175550100
"""
SHORT = "First Name,Email,Address1,City,Province,Country,Zip\n"


@pytest.fixture
def run(db, tmp_path):
    def run(text, *options, encoding="utf-8"):
        path, out = tmp_path / "customers.csv", StringIO()
        path.write_text(text, encoding)
        call_command("import_customers", str(path), *options, stdout=out)
        return out.getvalue()

    return run


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(OLDER, "utf-8"), (CURRENT, "utf-8-sig"), (CURRENT.replace(",", ";"), "cp1252")],
    ids=["older", "current", "saved by a spreadsheet"],
)
def test_a_customer_arrives_once_with_an_address_and_no_password(run, text, encoding):
    assert "1 new" in run(text, encoding=encoding)
    assert "0 new, 0 updated, 1 unchanged. Addresses: 0 new" in run(text, encoding=encoding)
    user = User.objects.get()
    assert (user.email, user.name) == ("zoe@example.com", "Zoë Sample")
    assert not user.has_usable_password()
    assert user.addresses.values_list(*ADDRESS_FIELDS, "is_default").get() == (
        *("Zoë Sample", "1 Example Street, Flat 2", "Boston", "MA", "02108", "US"),
        *("+16175550100", True),
    )


def test_every_adjustment_is_listed_with_its_row(run):
    report = run(
        SHORT + "A,a@example.com,1 High St,Boston,Massachusetts,,2108\n"
        "A,A@example.com,2 Low St,Windhoek,,NA,\n"
        "B,,,,,,\n"
        "C,c@example.com,,Paris,,France,\n"
        "D,d@example.com,3 Old St,Austin,Nowhere,US,73301\n"
    )
    for place in ("2, Zip", "2: No country", "3, Email", "4, Email", "5, Address1", "6, Province"):
        assert f"Row {place}" in report
    assert list(
        Address.objects.order_by("id").values_list("state", "zip_code", "country", "is_default")
    ) == [
        ("MA", "02108", "US", True),
        ("", "", "NA", False),
        ("Nowhere", "73301", "US", True),
    ]
    assert User.objects.count() == 3


def test_one_bad_row_changes_nothing_and_every_fault_is_named(run):
    with pytest.raises(CommandError) as error:
        run(
            SHORT + "A,a@example.com,,,,,\nB,not an address,,,,,\n"
            f"C,c@example.com,1 St,{'x' * 101},,Atlantis,\nD,d@example.com,1,2,3,4,5,6\n"
        )
    for place in ("3, Email", "4, City", "4, Country", "5: It has more cells"):
        assert f"Row {place}" in str(error.value)
    assert not User.objects.exists()


def test_a_dry_run_changes_nothing(run):
    assert "1 new" in run(OLDER, "--dry-run")
    assert not User.objects.exists()


def test_a_newer_file_updates_only_accounts_that_nobody_has_claimed(run):
    ada()
    run(SHORT + "B,b@example.com,,,,,\n")
    rows = [f"New,{name}@example.com,1 High St,Leeds,,UK,LS1 1AA\n" for name in ("ada", "b")]
    assert "1 updated, 1 unchanged" in run(SHORT + "".join(rows))
    assert list(User.objects.order_by("email").values_list("name", "addresses__country")) == [
        ("Ada Sample", None),
        ("New", "GB"),
    ]
    assert User.objects.get(name="Ada Sample").check_password(PASSWORD)


def test_the_wrong_file_is_refused_plainly(run):
    with pytest.raises(CommandError, match="no column named Email"):
        run("Handle,Title\na,b\n")
    with pytest.raises(CommandError, match="Cannot read"):
        call_command("import_customers", "no-such-file.csv")


def test_customers_are_written_in_bulk(run, django_assert_max_num_queries):
    rows = "".join(f"A,{n}@example.com,{n} High St,Leeds,,GB,LS1 1AA\n" for n in range(300))
    with django_assert_max_num_queries(20):
        run(SHORT + rows)
    assert Address.objects.count() == 300
