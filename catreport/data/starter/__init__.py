"""A first config for a data file: `columns` guesses what each column is, `first_model` picks a model, and
`config_text` writes it.
"""
