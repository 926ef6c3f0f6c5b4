"""What a reader of a fit should be told, and what makes one untrustworthy."""

from dataclasses import replace

import numpy as np

from demandpool.combined.fitting import LikelihoodFit, ModelSearch
from demandpool.combined.model import Model
from demandpool.combined.nested import NEGLIGIBLE_GAIN
from demandpool.combined.sample import CombinedSample
from demandpool.errors import listing


def theta_notes(model: Model) -> list[str]:
    if not (model.binary and model.conjugate):
        return []
    unidentified = "A binary outcome identifies only the mean mu of the beta effect, not its precision phi."
    if model.phi is None:
        return [f"{unidentified} So observations have no theta; give `phi` in the spec to assume a value."]
    return [f"{unidentified} Each observation's theta and fitted value rest on the assumed phi of {model.phi:g}."]


def fit_notes(sample: CombinedSample, searches: dict[Model, ModelSearch], fit: LikelihoodFit) -> list[str]:
    asked, model, search, notes = sample.model, fit.model, searches[sample.model], []
    whose = "The estimates" if sample.spec.method == "ml" else "The maximum-likelihood estimates"
    if fit is not search.best:
        notes.append(
            f"The {asked.name} likelihood creeps {search.best.log_likelihood - fit.log_likelihood:.2g} "
            f"higher as {_flattest_parameters(sample, search.best)} run off. {whose} are at the highest true peak, "
            f"which is in the {model.name} model."
        )
    elif model != asked:
        gone = ["the conjugate effect"] if model.conjugate != asked.conjugate else []
        gone += ["subjects' intercepts", "subjects' slopes"][model.effects : asked.effects]
        notes.append(
            f"The maximum is on the boundary, with no variation in {' or '.join(gone)}. {whose} are those of the "
            f"{model.name} model, and what is on the boundary has no standard error."
        )
    if model.shapes == 2 and not fit.free[model.coefficients + 1]:
        log_phi = fit.point[model.coefficients + 1]
        edge = "infinite, so theta is mu in every row" if log_phi > 0 else "0, so theta is 0 or 1"
        notes.append(f"The maximum is on the boundary where phi is {edge}.")
    if model.effects == 2 and not fit.free[-1]:
        notes.append("The maximum is on the boundary where subjects' intercepts and slopes are perfectly correlated.")
    if len(search.maxima) > 1:
        others = ", ".join(f"{value:.2f}" for value in search.maxima[1:])
        notes.append(f"Searches from other starting points ended at lower log-likelihoods: {others}.")
    if model.thinned:
        gain = fit.log_likelihood - searches[replace(model, conjugate=False)].best.log_likelihood
        if gain < NEGLIGIBLE_GAIN:
            notes.append("The data barely support the beta effect, which blurs the other estimates. See `tests`.")
    if asked.thinned:
        notes.append("The beta effect caps the chance of a success, so counting failures instead gives another model.")
    if asked.binary and asked.conjugate and len(np.unique(sample.rows.x.round(9), axis=0)) <= asked.coefficients:
        notes.append("Every group of rows has its own coefficient, so without subjects' effects mu is not identified.")
    return notes


def _flattest_parameters(sample: CombinedSample, fit: LikelihoodFit) -> str:
    """The parameters along which the likelihood is flattest."""
    model, direction = fit.model, fit.flattest()[1]
    basis, names = np.array(sample.coding.basis), [term.name for term in sample.coding.terms] + ["rho"]
    sizes = np.abs(basis @ direction[: model.coefficients]) * np.linalg.norm(np.linalg.inv(basis), axis=0)
    sizes = np.append(sizes, np.abs(direction[model.coefficients :]))
    names = names[: model.coefficients] + (["mu", "phi"] if model.thinned else ["alpha"])[: model.shapes]
    names += ["d"] * len(model.entries)
    return listing(dict.fromkeys(name for name, size in zip(names, sizes, strict=True) if size > 0.1 * sizes.max()))


def fit_problems(sample: CombinedSample, fit: LikelihoodFit) -> list[str]:
    problems = []
    if not fit.regular:
        problems.append(
            f"No peak of the likelihood was found: the data do not pin down {_flattest_parameters(sample, fit)}. "
            f"Use fewer terms, {'`conjugate: false`' if fit.model.conjugate else 'a simpler model'}, or method 'bayes'."
        )
    if not fit.quadrature.passed:
        problems.append(
            "Subjects' effects could not be integrated out accurately: a finer rule moves the log-likelihood by "
            f"{fit.quadrature.error:.2g}."
        )
    return problems
