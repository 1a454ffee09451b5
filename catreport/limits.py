"""Stated limits, set above real use. Input past one is refused before any long work."""

LEVELS_PER_FACTOR = 500
COLUMNS_PER_MODEL = 2_000
CELLS_PER_GRID = 10_000
PAIRS_PER_TERM = 250_000
WORK_PER_MODEL = 170_000  # in pairs
PAIRS_PER_TABLE = 120
OUTCOME_CATEGORIES = 30
RANDOM_TERMS = 20
RANDOM_COLUMNS = 20  # for one grouping
MIXED_VALUES = 60_000_000  # rows × columns, fixed and random
CR2_COLUMNS = 200
CR2_WORK = 40_000_000_000  # clusters × columns⁴

DESCRIBED_LEVELS = 60  # of one variable
DESCRIBED_GROUPS = 24
CORRELATED = 40

CONFIG_BYTES = 1_000_000
CONFIG_DEPTH = 20
CONFIG_VALUES = 100_000  # once aliases are expanded
MODELS = 1_000  # once `outcomes` are expanded

OWN_FLOATS = 200  # the authors' tables and figures
OWN_FILE_BYTES = 100_000_000  # of all their files together
IMAGE_BYTES = 20_000_000
IMAGE_PIXELS = 50_000_000
SVG_ELEMENTS = 200_000  # with each reuse counted
SVG_DEPTH = 100
TABLE_CELLS = 10_000
TABLE_COLUMNS = 50
CELL_CHARACTERS = 1_000
FOOTNOTE_CHARACTERS = 3_000  # the PDF cannot break one across pages

FORMULA_CHARACTERS = 20_000
FORMULA_DEPTH = 20
TERMS_PER_FORMULA = 1_000
POWER = 10
DERIVED_DEPTH = 50  # variables, each made from the last

DATA_BYTES = 2_000_000_000  # once unpacked
ROWS_ABOVE_HEADER = 100
MAGNITUDE = 1e50  # so that fourth powers, which some checks take, do not overflow
CASES = 100_000_000_000  # that frequencies add up to
ITEMS = 1_000  # of a scale
REPLICATES = 500
COPIES = 500
IMPUTED_VALUES = 200_000_000  # copies × rows × variables
IMPUTING_WORK = 2_000_000_000_000  # products, in the regressions of all copies
GROUPS = 10_000
ROW_BYTES = 4_000_000
PROBES = 6  # values of one moderator, whose lines a figure must tell apart
