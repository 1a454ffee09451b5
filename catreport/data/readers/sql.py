"""A query's rows. This module is light, so that a build can cheaply ask whether they have changed."""

import hashlib
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, unquote

from catreport.errors import InputError, refusal

if TYPE_CHECKING:
    from sqlalchemy import URL, Connection

# Dialects disagree on nested comments, and MySQL runs what stands in /*! */, so neither may come before the verb.
COMMENT = r"--[^\r\n]*|/\*(?!M?!)(?:(?!/\*).)*?\*/"
READS = re.compile(rf"(?>\s|\(|{COMMENT})*+(select|with|values|table)\b", re.IGNORECASE | re.DOTALL)
COMMITS_AT_ONCE = ("autocommit", "isolation_level")  # in a URL, these can end each statement's transaction with it
READ_ONLY = {
    "sqlite": "PRAGMA query_only = ON",
    "mysql": "START TRANSACTION READ ONLY",
    "mariadb": "START TRANSACTION READ ONLY",
}
NEVER_READ_ONLY = {"mssql": "SQL Server", "snowflake": "Snowflake", "bigquery": "BigQuery", "databricks": "Databricks"}


@dataclass(frozen=True)
class Answer:
    header: list[str]
    rows: Sequence[Sequence[Any]]
    sha256: str


def run_query(url_env: str, query: str) -> Answer:
    """Raises an InputError without a key path, and without the password."""
    statement = query.strip().removesuffix(";")
    # A second statement could end the read-only transaction. Dialects disagree on quoting, so no `;` is let through.
    if ";" in statement or not READS.match(statement):
        raise refusal("`query` must be one SELECT statement, with no `;` inside it, even in text or a comment.")
    try:
        from sqlalchemy import NullPool, create_engine, exc
    except ImportError:
        raise refusal("A `query` needs SQLAlchemy. Install it with: pip install sqlalchemy") from None
    url = _url(url_env)
    url = url.difference_update_query([key for key in url.query if key.casefold() in COMMITS_AT_ONCE])
    if (backend := url.get_backend_name()) in NEVER_READ_ONLY:
        raise _not_read_only(NEVER_READ_ONLY[backend], url_env)
    sqlite = backend == "sqlite"
    try:
        # Nothing is committed: leaving the block rolls the transaction back.
        with create_engine(_read_only_file(url) if sqlite else url, poolclass=NullPool).connect() as connection:
            if not _begin_read_only(connection):
                raise _not_read_only(backend, url_env)
            result = connection.exec_driver_sql(statement, execution_options={"no_parameters": True})
            header, rows = list(result.keys()), result.fetchall()
            if not _is_read_only(connection):
                raise refusal("The `query` turns read-only off, so it was rolled back. Remove that part of it.")
    except ImportError as error:
        package = "'psycopg[binary]'" if error.name == "psycopg" else f"the package that provides {error.name}"
        raise refusal(f"The database in {url_env} needs a driver. Use pip to install {package}.") from None
    except (exc.SQLAlchemyError, ValueError, TypeError) as error:
        reason = _without_secrets(str(getattr(error, "orig", None) or error), url)
        if sqlite and not (file := Path(url.database or "")).exists() and not str(file).startswith("file:"):
            reason = f"there is no file {file.absolute()}. Give its whole path, as in sqlite:////srv/data.db."
        raise refusal(f"The query to the database in {url_env} failed: {reason.strip()}") from None
    digest = hashlib.sha256(repr(header).encode())
    for start in range(0, len(rows), 10_000):
        digest.update(repr(list(map(tuple, rows[start : start + 10_000]))).encode())
    return Answer(header, rows, digest.hexdigest())


def _begin_read_only(connection: Connection) -> bool:
    from sqlalchemy import exc

    try:
        connection.exec_driver_sql(READ_ONLY.get(connection.dialect.name, "SET TRANSACTION READ ONLY"))
    except exc.DBAPIError as error:
        if error.connection_invalidated:
            raise
        return False
    return _is_read_only(connection)


def _is_read_only(connection: Connection) -> bool:
    """PostgreSQL only warns where the setting does not take hold, and lets a query reset it."""
    if connection.dialect.name != "postgresql":
        return True
    return bool(connection.exec_driver_sql("SHOW transaction_read_only").scalar() == "on")


def _not_read_only(database: str, url_env: str) -> InputError:
    return refusal(
        f"The database in {url_env} ({database}) offers no read-only transaction, so the query was not sent. "
        "Export its result as CSV or Parquet and give that as `path`, or pass a DataFrame to the Python API."
    )


def _url(url_env: str) -> URL:
    from sqlalchemy import exc, make_url

    example = "such as postgresql://user:password@host/database or sqlite:///data.db"
    text = os.environ.get(url_env, "").strip()
    if not text:
        raise refusal(f"The environment variable {url_env} is not set. Set it to the database's URL, {example}.")
    with suppress(exc.ArgumentError, ValueError):
        url = make_url(re.sub("^postgres:", "postgresql:", text))
        # A bare @ in the password would put the rest of it in the host's name, which errors show.
        if (
            url.get_backend_name() == "sqlite"
            or url.password is None
            or "@" not in f"{url.host}{url.database}{url.query}"
        ):
            return url
    raise refusal(f"The environment variable {url_env} must hold a URL, {example}. Write an @ in a password as %40.")


def _read_only_file(url: URL) -> URL:
    """Opened so, SQLite also does not create a file that is absent."""
    path = url.database or ""
    # Whatever follows a ? or a # in the path would come before our mode, or cut it off.
    address = re.split("[?#]", path)[0] if path.startswith("file:") else f"file:{quote(path)}"
    return url.set(database=address).update_query_dict({"mode": "ro", "uri": "true"})


def _without_secrets(message: str, url: URL) -> str:
    secrets = [url.password or ""]
    for key, values in url.normalized_query.items():
        secrets += values if re.search("pass|pwd|secret|token|odbc", key, re.IGNORECASE) else ()
    for secret in filter(None, secrets):
        for form in (secret, quote(secret, safe=""), unquote(secret)):
            message = message.replace(form, "***")
    return message
