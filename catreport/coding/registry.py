"""Finds coding schemes in installed plugins, in local files, and among the objects that the API is given."""

import inspect
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import Distribution, entry_points
from pathlib import Path
from runpy import run_path
from traceback import extract_tb
from types import ModuleType

import pluggy

from catreport.coding.scheme import Scheme
from catreport.errors import InputError, suggestion

hookspec = pluggy.HookspecMarker("catreport")


class Hooks:
    @hookspec
    def catreport_schemes(self) -> list[Scheme]:
        """The schemes that a plugin offers."""
        raise NotImplementedError


@dataclass(frozen=True)
class Offer:
    scheme: Scheme
    plugin: str
    origin: Distribution | Path | None = None  # none for an object


@dataclass(frozen=True)
class Schemes:
    offers: dict[str, Offer]  # by name and by alias
    sources: list[Path]

    def find(self, name: str) -> Offer:
        if name.casefold() not in self.offers:
            raise InputError(
                f"There is no coding scheme '{name}'. {suggestion(name, self.offers)} "
                "Load a scheme of your own with --plugin FILE.py."
            )
        return self.offers[name.casefold()]


@contextmanager
def blaming(plugin: str) -> Iterator[None]:
    """Whatever a plugin's code raises becomes a message that names the plugin."""
    try:
        yield
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        ours = (str(Path(__file__).parent), str(Path(pluggy.__file__).parent), "<")
        frames = [frame for frame in extract_tb(error.__traceback__) if not frame.filename.startswith(ours)]
        own = [frame for frame in frames if frame.filename == frames[0].filename]
        place = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
        raise InputError(f"The plugin '{plugin}' raised {type(error).__name__}: {error}{place}") from error


def load_schemes(files: Sequence[Path] = (), objects: Sequence[Scheme] = ()) -> Schemes:
    plugins: dict[str, object] = {}
    origins: dict[str, Distribution | Path | None] = {str(file): file for file in files}
    for entry in sorted(entry_points(group="catreport"), key=lambda entry: entry.value):
        with blaming(entry.value):
            plugins[entry.value], origins[entry.value] = entry.load(), entry.dist
    for file in dict.fromkeys(files):
        if not file.is_file():
            raise InputError(f"The plugin '{file}' does not exist. Give --plugin the path of a Python file.")
        with blaming(str(file)):
            plugins[str(file)] = ModuleType(file.stem)
            vars(plugins[str(file)]).update(run_path(str(file)))
    offers: dict[str, Offer] = {}
    sources = []
    for name, plugin in plugins.items():
        with blaming(name):
            for scheme in schemes_of(plugin, name):
                enter(Offer(scheme, name, origins[name]), offers)
                sources += [Path(getattr(inspect.getmodule(plugin), "__file__", "")), source_of(scheme.build)]
    for scheme in objects:
        if all(offer.scheme != scheme for offer in offers.values()):
            enter(Offer(scheme, f"Scheme {scheme.name}"), offers)
    return Schemes(offers, sorted({*files, *(source for source in sources if source.is_file())}))


def schemes_of(plugin: object, name: str) -> list[Scheme]:
    """Each plugin has a manager of its own, so that a fault can be put down to it, and it reaches no other run."""
    manager = pluggy.PluginManager("catreport")
    manager.add_hookspecs(Hooks)
    manager.register(plugin, name)
    answers = manager.hook.catreport_schemes()
    lists = answers and all(isinstance(answer, list | tuple) for answer in answers)
    if not lists or not all(isinstance(scheme, Scheme) for answer in answers for scheme in answer):
        raise InputError(
            f"The plugin '{name}' needs a function catreport_schemes, marked with @hookimpl, that returns a list of "
            "Scheme."
        )
    return [scheme for answer in answers for scheme in answer]


def enter(offer: Offer, offers: dict[str, Offer]) -> None:
    for name in (offer.scheme.name, *offer.scheme.aliases):
        if taken := offers.get(name.casefold()):
            raise InputError(
                f"The plugins '{taken.plugin}' and '{offer.plugin}' both offer a scheme '{name}'. Rename one of them."
            )
        offers[name.casefold()] = offer


def source_of(function: object) -> Path:
    return Path(function.__code__.co_filename if inspect.isfunction(function) else "")
