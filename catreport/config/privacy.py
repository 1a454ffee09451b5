"""The config's `privacy` section."""

from pydantic import Field

from catreport.config.section import Section


class PrivacySpec(Section):
    """For reports that leave the team: no single values, extremes or row numbers, and no small cells."""

    # A mean and an SD give away both values of two people.
    min_count: int = Field(ge=3, description="The fewest people that a published number may rest on.")
