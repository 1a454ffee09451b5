"""`privacy`, after the fit: what is taken out of results before they are cached, written or worded.

`tests/disclosure/test_classed_fields.py` lists every field of the results as safe, or as treated here.
"""
