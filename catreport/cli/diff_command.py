"""`catreport diff`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from catreport.cli import exit_codes
lazy from catreport.publish.companion_pages import CompanionPages
lazy from catreport.publish.result_changes import compare_results
lazy from catreport.publish.results_file import encode, read_results


def configure(parser: ArgumentParser) -> None:
    for name in ("old", "new"):
        parser.add_argument(name, type=Path, metavar=name.upper(), help="a results.json, or the folder that holds it")
    parser.add_argument(
        "--format", choices=["text", "html", "json"], default="text", help="what to print; by default text"
    )


def execute(arguments: Namespace) -> int:
    changes = compare_results(read_results(arguments.old), read_results(arguments.new))
    if arguments.format == "json":
        print(encode(changes).decode(), end="")
    else:
        print(
            CompanionPages().fill("changes.html" if arguments.format == "html" else "changes.txt", changes=changes),
            end="",
        )
    return exit_codes.DONE
