"""`catreport check`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from catreport.cli.shared_options import add_data, add_plugin
from catreport.errors import InputError
lazy from catreport.cli.checking import checked
lazy from catreport.config.load import load_config
lazy from catreport.publish.data_files import with_data_files
lazy from catreport.publish.request import BuildRequest


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("config", metavar="CONFIG", type=Path, help="the config to check")
    add_data(parser)
    add_plugin(parser)


def execute(arguments: Namespace) -> int:
    request = BuildRequest(
        arguments.config, cache=Path(), data_files=tuple(arguments.data), plugins=tuple(arguments.plugin)
    )
    loaded = with_data_files(load_config(arguments.config), request.data_files)
    try:
        lines = checked(request, loaded)
    except InputError as error:
        raise loaded.locate(error) from None
    if loaded.config.has_own_text:
        lines.append("The names that the manuscript quotes need results, so only `catreport run` checks them.")
    print(*lines, "The config and the data agree. Nothing was fitted or written.", sep="\n")
    return 0
