"""Copy the built-in templates to a folder, to change them there."""

from argparse import ArgumentParser, Namespace
from importlib.resources import files
from pathlib import Path

from catreport.errors import InputError


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="where to copy them; no file there is overwritten")


def execute(arguments: Namespace) -> int:
    ours = Path(str(files("catreport_templates")))
    sources = sorted(path for path in ours.rglob("*") if path.is_file() and path.suffix not in (".py", ".pyc"))
    kept = 0
    for source in sources:
        target = arguments.folder / source.relative_to(ours)
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            if target.is_symlink() or target.exists():
                kept += 1
                print(f"Kept your {target}")
            else:
                with target.open("xb") as file:
                    file.write(source.read_bytes())
        except OSError as error:
            raise InputError(f"Cannot write {target}: {error.strerror}. Name another folder.") from error
    print(
        f"Copied {len(sources) - kept} templates to {arguments.folder}. Delete those that you do not change, and "
        "name the folder in your config, relative to it:\n"
        f"report:\n  templates: {arguments.folder.as_posix()}"
    )
    return 0
