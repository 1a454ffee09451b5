"""The works that a sentence may cite, as <ref to="cite:KEY"/>. sentences/references.j2 puts them in APA form."""

from dataclasses import dataclass
from typing import ClassVar

Name = tuple[str, str]  # a surname and initials, or a group's name and ""


@dataclass(frozen=True)
class Work:
    kind: ClassVar[str]
    authors: tuple[Name, ...]
    year: int
    title: str


@dataclass(frozen=True)
class Article(Work):
    kind = "article"
    journal: str
    volume: int
    issue: str
    pages: tuple[int, int]
    address: str = ""
    abridged: bool = False  # of more than 20 authors, `authors` has the first 19 and the last


@dataclass(frozen=True)
class Book(Work):
    kind = "book"
    edition: str
    publisher: str
    address: str = ""


@dataclass(frozen=True)
class ConferencePaper(Work):
    kind = "conference_paper"
    editors: tuple[Name, ...]
    proceedings: str
    pages: tuple[int, int]
    address: str


@dataclass(frozen=True)
class Software(Work):
    """Its version is that of the build, where it goes by its title."""

    kind = "software"


DOI = "https://doi.org/"
JASA = "Journal of the American Statistical Association"
JRSS_B = "Journal of the Royal Statistical Society: Series B (Methodological)"
SCIPY_2010 = "Proceedings of the 9th Python in Science Conference"
SCIPY_2010_EDITORS = (("van der Walt", "S."), ("Millman", "J."))

# fmt: off
MACKINNON_WHITE = Article(
    (("MacKinnon", "J. G."), ("White", "H.")), 1985,
    "Some heteroskedasticity-consistent covariance matrix estimators with improved finite sample properties",
    "Journal of Econometrics", 29, "3", (305, 325), DOI + "10.1016/0304-4076(85)90158-7",
)
MCCULLAGH_NELDER = Book(
    (("McCullagh", "P."), ("Nelder", "J. A.")), 1989, "Generalized linear models", "2nd", "Chapman and Hall",
)

WORKS: dict[str, Work] = {
    # Repeated measures and mixed models
    "satterthwaite": Article(
        (("Satterthwaite", "F. E."),), 1946, "An approximate distribution of estimates of variance components",
        "Biometrics Bulletin", 2, "6", (110, 114), DOI + "10.2307/3002019",
    ),
    "kenward_roger": Article(
        (("Kenward", "M. G."), ("Roger", "J. H.")), 1997,
        "Small sample inference for fixed effects from restricted maximum likelihood",
        "Biometrics", 53, "3", (983, 997), DOI + "10.2307/2533558",
    ),
    "nakagawa": Article(
        (("Nakagawa", "S."), ("Schielzeth", "H.")), 2013,
        "A general and simple method for obtaining R² from generalized linear mixed-effects models",
        "Methods in Ecology and Evolution", 4, "2", (133, 142), DOI + "10.1111/j.2041-210x.2012.00261.x",
    ),
    "stram_lee": Article(
        (("Stram", "D. O."), ("Lee", "J. W.")), 1994,
        "Variance components testing in the longitudinal mixed effects model",
        "Biometrics", 50, "4", (1171, 1177), DOI + "10.2307/2533455",
    ),
    "rubin": Book(
        (("Rubin", "D. B."),), 1987, "Multiple imputation for nonresponse in surveys", "", "Wiley",
        DOI + "10.1002/9780470316696",
    ),
    "barnard_rubin": Article(
        (("Barnard", "J."), ("Rubin", "D. B.")), 1999, "Small-sample degrees of freedom with multiple imputation",
        "Biometrika", 86, "4", (948, 955), DOI + "10.1093/biomet/86.4.948",
    ),
    "li_raghunathan_rubin": Article(
        (("Li", "K. H."), ("Raghunathan", "T. E."), ("Rubin", "D. B.")), 1991,
        "Large-sample significance levels from multiply imputed data using moment-based statistics and an F reference "
        "distribution",
        JASA, 86, "416", (1065, 1073), DOI + "10.1080/01621459.1991.10475152",
    ),
    "reiter": Article(
        (("Reiter", "J. P."),), 2007,
        "Small-sample degrees of freedom for multi-component significance tests with multiple imputation for missing "
        "data",
        "Biometrika", 94, "2", (502, 508), DOI + "10.1093/biomet/asm028",
    ),
    "bartlett": Article(
        (("Bartlett", "J. W."), ("Seaman", "S. R."), ("White", "I. R."), ("Carpenter", "J. R.")), 2015,
        "Multiple imputation of covariates by fully conditional specification: Accommodating the substantive model",
        "Statistical Methods in Medical Research", 24, "4", (462, 487), DOI + "10.1177/0962280214521348",
    ),
    "binder": Article(
        (("Binder", "D. A."),), 1983, "On the variances of asymptotically normal estimators from complex surveys",
        "International Statistical Review", 51, "3", (279, 292), DOI + "10.2307/1402588",
    ),
    "greenhouse_geisser": Article(
        (("Greenhouse", "S. W."), ("Geisser", "S.")), 1959, "On methods in the analysis of profile data",
        "Psychometrika", 24, "2", (95, 112), DOI + "10.1007/BF02289823",
    ),
    "olejnik_algina": Article(
        (("Olejnik", "S."), ("Algina", "J.")), 2003,
        "Generalized eta and omega squared statistics: Measures of effect size for some common research designs",
        "Psychological Methods", 8, "4", (434, 447), DOI + "10.1037/1082-989X.8.4.434",
    ),
    # Risks and moderation
    "muller_maclehose": Article(
        (("Muller", "C. J."), ("MacLehose", "R. F.")), 2014,
        "Estimating predicted probabilities from logistic regression: Different methods correspond to different target "
        "populations",
        "International Journal of Epidemiology", 43, "3", (962, 970), DOI + "10.1093/ije/dyu029",
    ),
    "bauer_curran": Article(
        (("Bauer", "D. J."), ("Curran", "P. J.")), 2005,
        "Probing interactions in fixed and multilevel regression: Inferential and graphical techniques",
        "Multivariate Behavioral Research", 40, "3", (373, 400), DOI + "10.1207/s15327906mbr4003_5",
    ),
    # Adjustments
    "tukey": Article(
        (("Kramer", "C. Y."),), 1956,
        "Extension of multiple range tests to group means with unequal numbers of replications",
        "Biometrics", 12, "3", (307, 310), DOI + "10.2307/3001469",
    ),
    "games_howell": Article(
        (("Games", "P. A."), ("Howell", "J. F.")), 1976,
        "Pairwise multiple comparison procedures with unequal n’s and/or variances: A Monte Carlo study",
        "Journal of Educational Statistics", 1, "2", (113, 125), DOI + "10.3102/10769986001002113",
    ),
    "dunnett": Article(
        (("Dunnett", "C. W."),), 1955,
        "A multiple comparison procedure for comparing several treatments with a control",
        JASA, 50, "272", (1096, 1121), DOI + "10.1080/01621459.1955.10501294",
    ),
    "holm": Article(
        (("Holm", "S."),), 1979,
        "A simple sequentially rejective multiple test procedure",
        "Scandinavian Journal of Statistics", 6, "2", (65, 70), "https://www.jstor.org/stable/4615733",
    ),
    "sidak": Article(
        (("Šidák", "Z."),), 1967,
        "Rectangular confidence regions for the means of multivariate normal distributions",
        JASA, 62, "318", (626, 633), DOI + "10.1080/01621459.1967.10482935",
    ),
    "scheffe": Article(
        (("Scheffé", "H."),), 1953,
        "A method for judging all contrasts in the analysis of variance",
        "Biometrika", 40, "1–2", (87, 110), DOI + "10.1093/biomet/40.1-2.87",
    ),
    "fdr": Article(
        (("Benjamini", "Y."), ("Hochberg", "Y.")), 1995,
        "Controlling the false discovery rate: A practical and powerful approach to multiple testing",
        JRSS_B, 57, "1", (289, 300), DOI + "10.1111/j.2517-6161.1995.tb02031.x",
    ),
    # Standard errors
    "HC0": Article(
        (("White", "H."),), 1980,
        "A heteroskedasticity-consistent covariance matrix estimator and a direct test for heteroskedasticity",
        "Econometrica", 48, "4", (817, 838), DOI + "10.2307/1912934",
    ),
    "HC1": MACKINNON_WHITE,
    "HC2": MACKINNON_WHITE,
    "HC3": MACKINNON_WHITE,
    "cluster": Article(
        (("Cameron", "A. C."), ("Miller", "D. L.")), 2015,
        "A practitioner’s guide to cluster-robust inference",
        "Journal of Human Resources", 50, "2", (317, 372), DOI + "10.3368/jhr.50.2.317",
    ),
    "bell_mccaffrey": Article(
        (("Bell", "R. M."), ("McCaffrey", "D. F.")), 2002,
        "Bias reduction in standard errors for linear regression with multi-stage samples",
        "Survey Methodology", 28, "2", (169, 181),
    ),
    "pustejovsky_tipton": Article(
        (("Pustejovsky", "J. E."), ("Tipton", "E.")), 2018,
        "Small-sample methods for cluster-robust variance estimation and hypothesis testing in fixed effects models",
        "Journal of Business & Economic Statistics", 36, "4", (672, 683), DOI + "10.1080/07350015.2016.1247004",
    ),
    "welch": Article(
        (("Welch", "B. L."),), 1951,
        "On the comparison of several mean values: An alternative approach",
        "Biometrika", 38, "3–4", (330, 336), DOI + "10.1093/biomet/38.3-4.330",
    ),
    "johansen": Article(
        (("Johansen", "S."),), 1980,
        "The Welch–James approximation to the distribution of the residual sum of squares in a weighted linear "
        "regression",
        "Biometrika", 67, "1", (85, 92), DOI + "10.1093/biomet/67.1.85",
    ),
    # Models
    "binomial": MCCULLAGH_NELDER,
    "poisson": MCCULLAGH_NELDER,
    "quasipoisson": Article(
        (("Wedderburn", "R. W. M."),), 1974,
        "Quasi-likelihood functions, generalized linear models, and the Gauss–Newton method",
        "Biometrika", 61, "3", (439, 447), DOI + "10.1093/biomet/61.3.439",
    ),
    "negative_binomial": Book(
        (("Venables", "W. N."), ("Ripley", "B. D.")), 2002,
        "Modern applied statistics with S", "4th", "Springer", DOI + "10.1007/978-0-387-21706-2",
    ),
    "ordinal": Article(
        (("McCullagh", "P."),), 1980,
        "Regression models for ordinal data",
        JRSS_B, 42, "2", (109, 127), DOI + "10.1111/j.2517-6161.1980.tb01109.x",
    ),
    "marginal_means": Article(
        (("Searle", "S. R."), ("Speed", "F. M."), ("Milliken", "G. A.")), 1980,
        "Population marginal means in the linear model: An alternative to least squares means",
        "The American Statistician", 34, "4", (216, 221), DOI + "10.1080/00031305.1980.10483031",
    ),
    # Checks
    "breusch_pagan": Article(
        (("Breusch", "T. S."), ("Pagan", "A. R.")), 1979,
        "A simple test for heteroscedasticity and random coefficient variation",
        "Econometrica", 47, "5", (1287, 1294), DOI + "10.2307/1911963",
    ),
    "koenker": Article(
        (("Koenker", "R."),), 1981,
        "A note on studentizing a test for heteroscedasticity",
        "Journal of Econometrics", 17, "1", (107, 112), DOI + "10.1016/0304-4076(81)90062-2",
    ),
    "shapiro_wilk": Article(
        (("Shapiro", "S. S."), ("Wilk", "M. B.")), 1965,
        "An analysis of variance test for normality (complete samples)",
        "Biometrika", 52, "3–4", (591, 611), DOI + "10.2307/2333709",
    ),
    "jarque_bera": Article(
        (("Jarque", "C. M."), ("Bera", "A. K.")), 1980,
        "Efficient tests for normality, homoscedasticity and serial independence of regression residuals",
        "Economics Letters", 6, "3", (255, 259), DOI + "10.1016/0165-1765(80)90024-5",
    ),
    "collinearity": Article(
        (("Fox", "J."), ("Monette", "G.")), 1992,
        "Generalized collinearity diagnostics",
        JASA, 87, "417", (178, 183), DOI + "10.1080/01621459.1992.10475190",
    ),
    "influence": Article(
        (("Cook", "R. D."),), 1977,
        "Detection of influential observation in linear regression",
        "Technometrics", 19, "1", (15, 18), DOI + "10.1080/00401706.1977.10489493",
    ),
    "quantile_residuals": Article(
        (("Dunn", "P. K."), ("Smyth", "G. K.")), 1996,
        "Randomized quantile residuals",
        "Journal of Computational and Graphical Statistics", 5, "3", (236, 244), DOI + "10.1080/10618600.1996.10474708",
    ),
    # Software
    "catreport": Software((("The catreport authors", ""),), 2027, "catreport"),
    "statsmodels": ConferencePaper(
        (("Seabold", "S."), ("Perktold", "J.")), 2010,
        "Statsmodels: Econometric and statistical modeling with Python",
        SCIPY_2010_EDITORS, SCIPY_2010, (92, 96), DOI + "10.25080/Majora-92bf1922-011",
    ),
    "pandas": ConferencePaper(
        (("McKinney", "W."),), 2010,
        "Data structures for statistical computing in Python",
        SCIPY_2010_EDITORS, SCIPY_2010, (56, 61), DOI + "10.25080/Majora-92bf1922-00a",
    ),
    "numpy": Article(
        (
            ("Harris", "C. R."), ("Millman", "K. J."), ("van der Walt", "S. J."), ("Gommers", "R."), ("Virtanen", "P."),
            ("Cournapeau", "D."), ("Wieser", "E."), ("Taylor", "J."), ("Berg", "S."), ("Smith", "N. J."),
            ("Kern", "R."), ("Picus", "M."), ("Hoyer", "S."), ("van Kerkwijk", "M. H."), ("Brett", "M."),
            ("Haldane", "A."), ("del Río", "J. F."), ("Wiebe", "M."), ("Peterson", "P."), ("Oliphant", "T. E."),
        ),
        2020, "Array programming with NumPy",
        "Nature", 585, "7825", (357, 362), DOI + "10.1038/s41586-020-2649-2", abridged=True,
    ),
    "scipy": Article(
        (
            ("Virtanen", "P."), ("Gommers", "R."), ("Oliphant", "T. E."), ("Haberland", "M."), ("Reddy", "T."),
            ("Cournapeau", "D."), ("Burovski", "E."), ("Peterson", "P."), ("Weckesser", "W."), ("Bright", "J."),
            ("van der Walt", "S. J."), ("Brett", "M."), ("Wilson", "J."), ("Millman", "K. J."), ("Mayorov", "N."),
            ("Nelson", "A. R. J."), ("Jones", "E."), ("Kern", "R."), ("Larson", "E."), ("SciPy 1.0 Contributors", ""),
        ),
        2020, "SciPy 1.0: Fundamental algorithms for scientific computing in Python",
        "Nature Methods", 17, "3", (261, 272), DOI + "10.1038/s41592-019-0686-2", abridged=True,
    ),
}
# fmt: on
