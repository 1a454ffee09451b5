import os
import sys
import traceback
import uuid

import pytest
import sqlalchemy
from loading import loaded, refused, sample_of, values

from catreport.data.readers import sql
from catreport.data.readers.sql import run_query

ROWS = "(1, 1.5, 'a:b'), (2, 2.25, '50%'), (3, NULL, 'a:b'), (4, 4, '50%'), (5, 5.5, 'a:b')"


@pytest.fixture
def postgres_url():
    url = os.environ.get("CATREPORT_TEST_POSTGRES")
    if not url and not os.environ.get("CI"):
        pytest.skip("CATREPORT_TEST_POSTGRES does not name a database")
    return sqlalchemy.make_url(url).set(drivername="postgresql+psycopg")


class Database:
    def __init__(self, url):
        self.engine = sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool)
        self.table = f"trial_{uuid.uuid4().hex}"

    def run(self, statement):
        with self.engine.begin() as connection:
            result = connection.exec_driver_sql(statement.format(self.table), execution_options={"no_parameters": True})
            return result.fetchall() if result.returns_rows else None

    def dataset(self, query):
        return {"query": query.format(self.table), "url_env": "TRIAL_URL"}


@pytest.fixture(params=["sqlite", "postgres"])
def database(request, tmp_path, monkeypatch):
    sqlite = request.param == "sqlite"
    url = (
        sqlalchemy.make_url(f"sqlite:///{tmp_path}/my trial.db") if sqlite else request.getfixturevalue("postgres_url")
    )
    monkeypatch.setenv("TRIAL_URL", url.render_as_string(hide_password=False))
    database = Database(url)
    database.run("CREATE TABLE {} (id integer, y numeric(6, 2), g text)")
    database.run(f"INSERT INTO {{}} VALUES {ROWS}")
    yield database
    database.run("DROP TABLE {}")


def test_a_query_is_sent_as_typed_and_read_like_a_file(database):
    dataset = database.dataset("-- all\nSELECT * FROM {} WHERE g LIKE '%0%' OR g = 'a:b' OR g = ':x' ORDER BY id;\n")
    sample = sample_of(None, "y ~ g", dataset)
    assert (values(sample, "y"), values(sample, "g")) == ([1.5, 2.25, 4, 5.5], ["a:b", "50%", "50%", "a:b"])
    assert sample.flow["dropped"] == 1


def test_the_hash_follows_the_rows(database):
    dataset = database.dataset("SELECT y, g FROM {} ORDER BY id")
    before = loaded(None, {"m": {"formula": "y ~ g"}}, dataset)[1].sha256
    assert run_query("TRIAL_URL", dataset["query"]).sha256 == before
    database.run("UPDATE {} SET y = 9 WHERE id = 1")
    assert run_query("TRIAL_URL", dataset["query"]).sha256 != before


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM {}",
        "SELECT 1; COMMIT; DELETE FROM {0}",
        "WITH one AS (SELECT 1) DELETE FROM {}",
        "WITH gone AS (DELETE FROM {} RETURNING *) SELECT * FROM gone",
        "/* select */ DROP TABLE {}",
    ],
)
def test_a_query_cannot_write(database, query):
    refused([], sample_of, None, "y ~ g", database.dataset(query))
    assert database.run("SELECT count(*) FROM {}") == [(5,)]


@pytest.mark.parametrize(
    "options",
    [
        "autocommit=true",
        "autocommit=false",
        "isolation_level=AUTOCOMMIT",
        "autocommit=1&options=-c%20default_transaction_read_only%3Doff",
    ],
)
@pytest.mark.parametrize("database", ["postgres"], indirect=True)
def test_no_option_in_the_url_lets_a_query_write(database, options, monkeypatch):
    monkeypatch.setenv("TRIAL_URL", f"{os.environ['TRIAL_URL']}?{options}")
    deleting = database.dataset("WITH gone AS (DELETE FROM {} RETURNING *) SELECT * FROM gone")
    refused("read-only transaction", sample_of, None, "y ~ g", deleting)
    assert len(run_query("TRIAL_URL", f"SELECT * FROM {database.table}").rows) == 5


@pytest.mark.parametrize("database", ["postgres"], indirect=True)
def test_a_connection_that_commits_at_once_gets_no_query(database, monkeypatch):
    monkeypatch.setattr(sql, "COMMITS_AT_ONCE", ())
    monkeypatch.setenv("TRIAL_URL", f"{os.environ['TRIAL_URL']}?autocommit=true")
    deleting = database.dataset("WITH gone AS (DELETE FROM {} RETURNING *) SELECT * FROM gone")
    refused("was not sent", sample_of, None, "y ~ g", deleting)
    assert database.run("SELECT count(*) FROM {}") == [(5,)]


@pytest.mark.parametrize("setting", ["'off'", "NULL"])
@pytest.mark.parametrize("database", ["postgres"], indirect=True)
def test_a_query_cannot_turn_read_only_off(database, setting):
    database.run("CREATE FUNCTION {0}_clear() RETURNS int LANGUAGE sql AS 'DELETE FROM {0} RETURNING id'")
    query = f"SELECT set_config('transaction_read_only', {setting}, false), {database.table}_clear()"
    refused("read", run_query, "TRIAL_URL", query)
    database.run("DROP FUNCTION {}_clear")
    assert database.run("SELECT count(*) FROM {}") == [(5,)]


@pytest.mark.parametrize(
    "form", ["{}?mode=rwc&uri=false", "file:{}?mode=rwc&uri=true", "file:{}%23", "{}?isolation_level=AUTOCOMMIT"]
)
@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
def test_no_sqlite_url_writes_or_creates(database, form, tmp_path, monkeypatch):
    monkeypatch.setenv("TRIAL_URL", "sqlite:///" + form.format(tmp_path / "my trial.db"))
    refused("readonly", sample_of, None, "y ~ g", database.dataset("WITH one AS (SELECT 1) DELETE FROM {}"))
    assert len(run_query("TRIAL_URL", f"SELECT * FROM {database.table}").rows) == 5
    monkeypatch.setenv("TRIAL_URL", "sqlite:///" + form.format(tmp_path / "absent.db"))
    refused("failed", run_query, "TRIAL_URL", "SELECT 1")
    assert [path.name for path in tmp_path.iterdir()] == ["my trial.db"]


@pytest.mark.parametrize("start", ["/* /* */ select */", "/*! DROP TABLE t */ -- \r", "-- \rCALL p() --\n"])
def test_a_comment_hides_no_other_statement(start):
    refused("one SELECT", run_query, "TRIAL_URL", f"{start} SELECT 1")


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
def test_a_database_without_read_only_transactions_is_named(database, monkeypatch):
    monkeypatch.setattr(sql, "READ_ONLY", {})  # SQLite then meets a statement that it does not know
    error = refused(["(sqlite)", "no read-only transaction"], run_query, "TRIAL_URL", "SELECT 1")
    assert "syntax" not in str(error)
    monkeypatch.setenv("TRIAL_URL", "mssql+pyodbc:///data")
    refused(["SQL Server", "no read-only transaction"], run_query, "TRIAL_URL", "SELECT 1")


@pytest.mark.parametrize(("module", "words"), [("sqlalchemy", "needs SQLAlchemy"), ("psycopg", "psycopg[binary]")])
def test_a_package_that_is_absent_is_named(module, words, monkeypatch):
    monkeypatch.setenv("TRIAL_URL", "postgresql+psycopg:///data")
    monkeypatch.setitem(sys.modules, module, None)
    refused(words, run_query, "TRIAL_URL", "SELECT 1")


def test_mistakes_in_a_query(database):
    error = refused("absent", sample_of, None, "y ~ g", database.dataset("SELECT absent FROM {}"))
    assert error.problems[0].at == ("datasets", "data", "query")
    refused("no rows", sample_of, None, "y ~ g", database.dataset("SELECT * FROM {} WHERE id > 9"))
    refused("no column 'g'", sample_of, None, "y ~ g", database.dataset("SELECT y FROM {}"))


def test_an_absent_sqlite_file_is_not_created(tmp_path, monkeypatch):
    monkeypatch.setenv("TRIAL_URL", f"sqlite:///{tmp_path}/absent.db")
    refused(f"there is no file {tmp_path / 'absent.db'}", run_query, "TRIAL_URL", "SELECT 1")
    assert not list(tmp_path.iterdir())


def assert_hidden(secret, words, url, monkeypatch):
    monkeypatch.setenv("TRIAL_URL", url)
    error = refused(words, run_query, "TRIAL_URL", "SELECT 1")
    assert secret not in "".join(traceback.format_exception(error))


def test_a_wrong_password_is_not_shown(postgres_url, monkeypatch):
    secret = uuid.uuid4().hex
    # The server repeats the names of the user and the database, so here it has the chance to repeat the password.
    url = postgres_url.set(username=secret, password=secret).render_as_string(hide_password=False)
    assert_hidden(secret, "failed", url, monkeypatch)


@pytest.mark.parametrize(
    ("form", "words"),
    [
        ("", "is not set"),
        ("password={}", "must hold a URL"),
        ("nosuchdatabase://user:{}@/data", "nosuchdatabase"),
        ("nosuchdatabase://user:one@{}@host/data", "%40"),
        ("nosuchdatabase://user:{}/data", "must hold a URL"),
    ],
)
def test_a_faulty_url_is_not_shown(form, words, monkeypatch):
    secret = uuid.uuid4().hex
    assert_hidden(secret, words, form.format(secret), monkeypatch)


def test_a_query_keeps_the_text_na_and_writes_a_decimal_zero_plainly(database):
    query = "SELECT y, CASE WHEN id < 3 THEN 'NA' ELSE 'EU' END AS g, CAST(id % 2 AS numeric(12, 8)) AS dose FROM {}"
    sample = sample_of(None, "y ~ g + dose", database.dataset(f"{query} ORDER BY id"))
    assert (values(sample, "g"), values(sample, "dose")) == (["NA", "NA", "EU", "EU"], ["1", "0", "0", "1"])
