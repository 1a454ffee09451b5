"""The exit codes. Python gives 1 for a fault of ours, and a signal gives 128 plus its number."""

from catreport.errors import BrokenExtract, InputError
from catreport.publish.failures import CheckFailed, Unavailable

DONE = 0
PARTIAL = 4
# The first that fits counts.
OF_ERRORS: dict[type[Exception], int] = {BrokenExtract: 3, CheckFailed: 5, InputError: 2, Unavailable: 6}

EXPLAINED = """\
exit codes:
  0  done
  1  a fault in catreport; nothing was published
  2  the config or the data needs mending; nothing was published
  3  the data fell short of its `expect`; nothing was published
  4  published, without some groups or models, which failed
  5  a check failed under --strict; nothing was published
  6  a disk, a lock, a worker or the cluster let the build down; nothing was published
"""
