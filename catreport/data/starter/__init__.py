"""A first config for a data file.

`inventory` reads the file and types its columns, `exclusions` says which to keep out of a report, and `outcomes` lists
the rest for the user to choose from. `drafts` then gives configs for that choice, the best first.
"""
