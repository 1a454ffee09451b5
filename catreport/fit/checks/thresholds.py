"""When a check fails. docs/methods.md gives the reasons and the rates of false alarms."""

UNLIKELY = 0.01  # every test's p must be below this, and the size past its own threshold
SD_RATIO = 1.5
SKEWNESS = 1.0
KURTOSIS = (-1.0, 2.0)
DISPERSION = 1.2
ZEROS = 1.1
GVIF = 10**0.5  # for GVIF^(1/2df), which matches a VIF of 10
COOKS_DISTANCE = 0.5
SMALL_SAMPLE = 50  # residual df, below which a Cook's distance must also be unlikely, or overwhelming
OVERWHELMING_DISTANCE = 1.0
TINY_SAMPLE = 25  # residual df, below which that distance grows as they shrink
RESIDUAL_SHARE = 0.01
# An omitted term with less than that still gets a caution from this share, if its χ² is so much of a focal predictor's.
LEAST_SHARE, SHARE_OF_FINDING = 0.001, 0.1
GROSS_OUTLIER = 10.0  # a studentized residual that is named however many rows there are
SWELLING, MANY_ROWS = 0.1, 200  # one row's share of Pearson's χ², on so many df
APART_FROM_GROUP = 3.0  # in SDs of the group's other rows
# Where no check failed, a finding counts as lost only if its variance rose by more than chance makes it this often.
TERM_LOST_BY_CHANCE = 0.2
ESTIMATE_LOST_BY_CHANCE = 0.02
FAR_FROM_SIGNIFICANT = 5  # times α: so must a finding be without a named row that chance could have made
MOVED = 0.2  # the share of its size by which a finding must change without the named rows for that to be told
SECOND_EFFORT = 0.2  # the share of the limit on CR2's work that a second analysis may take
