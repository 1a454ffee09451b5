"""Why a build can fail when its config and data are in order."""

import traceback
from collections.abc import Collection

from catreport.errors import InputError, Problem, listing

TOLD = "The details are in the build’s log."


class CheckFailed(InputError):
    """A strict build met a model that failed one of its checks."""


class MissingInput(InputError):
    """A comparison lacks one of its models, or a group one of its datasets."""


class ResultReversed(InputError):
    """A result has turned round under a sentence of the authors' that has not."""


class FolderObstructed(InputError):
    """Something that this config did not write stands where an output belongs."""


class Unavailable(Exception):
    """The machine let the build down: a disk, a lock, a worker or a cluster."""


class WorkerLost(Unavailable):
    """A task kept ending the processes that ran it, which is most often for want of memory."""

    def __str__(self) -> str:
        task = f"the fit of '{self.args[0]}'" if self.args else "this"
        return f"A worker process died each time it took on {task}. It may have run out of memory."


def reason(error: Exception) -> str:
    """Why something failed, for whoever runs the build. It may quote the data."""
    if isinstance(error, InputError | Unavailable):
        return str(error)
    return f"An unexpected error in catreport: {type(error).__name__}: {error}"


def public_reason(error: Exception) -> str:
    """The same for those who read the report. Any other error's text may hold a cell, so it names only config keys."""
    if isinstance(error, CheckFailed | WorkerLost | MissingInput):
        return str(error)
    if isinstance(error, ResultReversed):
        return f"A result that the text quotes has reversed. {TOLD}"
    if not isinstance(error, InputError):
        return f"An unexpected error in catreport. {TOLD}"
    if names := dict.fromkeys(filter(None, map(variable_of, error.problems))):
        return f"The data of {listing(names)} needs mending. {TOLD}"
    return f"The data or the config needs mending. {TOLD}"


def variable_of(problem: Problem) -> str | None:
    """The variable of a dataset that a problem is about, if any."""
    match problem.at:
        case ("datasets", _, "variables", str(name), *_):
            return name
    return None


def release_frames(error: Exception) -> None:
    """Frees the rows that a traceback's frames hold on to, and keeps its text."""
    if not isinstance(error, InputError | Unavailable):
        error.add_note("".join(traceback.format_tb(error.__traceback__)))
    error.__traceback__ = error.__context__ = error.__cause__ = None


def combined(errors: Collection[Exception]) -> Exception:
    """One error that tells of all of these, unless one is nothing that the user can mend."""
    mendable = [error for error in errors if isinstance(error, InputError)]
    if len(mendable) < len(errors):
        return next(error for error in errors if error not in mendable)
    kinds = {type(error) for error in mendable}
    kind = kinds.pop() if len(kinds) == 1 else InputError
    return kind(*dict.fromkeys(problem for error in mendable for problem in error.problems))


def is_fatal(error: Exception) -> bool:
    """Whether it ends the whole build, being the fault of no one model or group."""
    return isinstance(error, Unavailable | FolderObstructed) and not isinstance(error, WorkerLost)
