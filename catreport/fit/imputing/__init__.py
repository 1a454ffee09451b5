"""Chained equations that are compatible with the analysis (Bartlett et al., 2015).

A missing predictor is drawn from its regression on the other predictors, weighted by the likelihood of the row's
outcome under the model's own formula. So the imputations hold the formula's interactions and curves.

An auxiliary column may be a measure of the outcome, and then it has those too. So it is not taken for one more
predictor of the predictors: it gets a regression on the formula's terms, whose likelihood is a further weight.
"""
