"""Whole methods by name: the five papers' recipes, and the rivals in their tables.

>>> recipe("pca-gtwr").describe()
'Principal components → Geographically and temporally weighted regression'
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from .. import core  # Its subpackages load when a recipe is made, not when QGIS lists the names.
from .errors import check_choice

if TYPE_CHECKING:
    from .models import Model, Step


@dataclass(frozen=True)
class Parts:
    """The pieces that recipes are made of, with the choices that they share."""

    steps: Sequence[Step] = ()
    """The user's own, which go in front of the recipe's."""
    human: Sequence[str] = ()
    criterion: str = "buffered"
    gaps: str = "refit"
    dated: bool = True
    seed: int = 0

    def fit(self, model: Model, *steps: Step, **options: Any) -> Model:
        return core.models.assemble(model, [*self.steps, *steps], gaps=self.gaps, **options)

    def local(self, name: str) -> Any:
        return getattr(core.regressors, name)(criterion=self.criterion)

    def ols(self, *, stepwise: bool = False) -> Model:
        return core.regressors.OLS(stepwise=stepwise)

    def trees(self, learner: str) -> Model:
        return core.ensembles.Trees(learner, human=self.human, seed=self.seed)

    def neighbours(self) -> list[Step]:
        return core.ensembles.neighbour_steps(dated=self.dated)

    def lag(self) -> list[Step]:
        return [core.steps.Lag()] if self.dated else []

    def varimax(self) -> Step:
        return core.steps.PCA(variance=0.85, varimax=True)

    def pca_gwr(self) -> Model:
        return self.fit(self.local("GWR"), core.steps.GRA(seed=self.seed), core.steps.PCA(0.9))

    def after_gtwr(self, second: Model) -> Model:
        return self.fit(core.ensembles.TwoStage(self.local("GTWR"), second, self.human))

    def kriged_term(self) -> Step:
        return core.ensembles.InterpolatedTarget(core.interpolators.Kriging(), "kriged")


RECIPES: dict[str, Callable[[Parts], Model]] = {
    "automatic": lambda use: use.fit(core.automatic.Automatic(seed=use.seed)),
    # The five papers.
    "pca-gwr-rbf": lambda use: core.ensembles.ResidualCorrection(use.pca_gwr()),
    "esf-glr": lambda use: use.fit(core.regressors.GLR()),
    "pca-gtwr": lambda use: use.fit(use.local("GTWR"), use.varimax()),
    "gtwr-xgboost": lambda use: use.after_gtwr(use.trees("xgboost")),
    "mgwr-lag": lambda use: use.fit(use.local("MGWR"), *use.lag(), log=True),
    # Single methods.
    "idw": lambda use: core.interpolators.IDW(),
    "kriging": lambda use: core.interpolators.Kriging(),
    "rbf": lambda use: core.interpolators.RBF(),
    "ols": lambda use: use.fit(use.ols()),
    "gwr": lambda use: use.fit(use.local("GWR")),
    "mgwr": lambda use: use.fit(use.local("MGWR")),
    "gtwr": lambda use: use.fit(use.local("GTWR")),
    "twr": lambda use: use.fit(use.local("TWR")),
    "esf": lambda use: use.fit(core.regressors.ESF()),
    "forest": lambda use: use.fit(use.trees("forest")),
    "xgboost": lambda use: use.fit(use.trees("xgboost")),
    # The papers' rivals.
    "vif-gwr": lambda use: use.fit(use.local("GWR"), core.steps.VIF()),
    "gra-pca-gwr": lambda use: use.pca_gwr(),
    "pca-ols": lambda use: use.fit(use.ols(stepwise=True), use.varimax(), pooled=True),
    "pca-gwr": lambda use: use.fit(use.local("GWR"), use.varimax(), pooled=True),
    "pca-twr": lambda use: use.fit(use.local("TWR"), use.varimax()),
    "lur": lambda use: use.fit(use.ols(stepwise=True), pooled=True),
    "strf": lambda use: use.fit(use.trees("forest"), *use.neighbours()),
    "stxgboost": lambda use: use.fit(use.trees("xgboost"), *use.neighbours()),
    "lur-rf": lambda use: use.fit(use.trees("forest"), core.ensembles.Stepwise()),
    "lur-xgboost": lambda use: use.fit(
        use.trees("xgboost"), use.kriged_term(), core.ensembles.Stepwise()
    ),
    "gtwr-lur": lambda use: use.after_gtwr(use.ols(stepwise=True)),
    "gtwr-rf": lambda use: use.after_gtwr(use.trees("forest")),
    "log-ols": lambda use: use.fit(use.ols(), log=True),
    "log-gwr": lambda use: use.fit(use.local("GWR"), log=True),
    "log-mgwr": lambda use: use.fit(use.local("MGWR"), log=True),
    "ols-lag": lambda use: use.fit(use.ols(), *use.lag(), log=True),
    "gwr-lag": lambda use: use.fit(use.local("GWR"), *use.lag(), log=True),
}

PAPERS = {
    "pca-gwr-rbf": ("vif-gwr", "gra-pca-gwr"),
    "esf-glr": ("esf", "gwr"),
    "pca-gtwr": ("pca-ols", "pca-gwr", "pca-twr"),
    "gtwr-xgboost": (
        *("lur", "forest", "xgboost", "gtwr", "strf", "stxgboost"),
        *("lur-rf", "lur-xgboost", "gtwr-lur", "gtwr-rf"),
    ),
    "mgwr-lag": ("log-ols", "ols-lag", "log-gwr", "gwr-lag", "log-mgwr"),
}
"""Each paper's recipe, and the rivals that the paper compares it with."""

NEED_DATES = frozenset({"twr", "pca-twr", "ols-lag", "gwr-lag"})


def recipe(name: str, parts: Parts | None = None) -> Model:
    """The named method, unfitted, ready for any table."""
    check_choice("METHOD", name, RECIPES)
    return RECIPES[name](parts or Parts())
