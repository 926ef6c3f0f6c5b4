"""What a reader of a finished fit should know about its model."""

import numpy as np
from scipy.special import ndtr

from demandpool.demand.model.parameters import Parameters
from demandpool.demand.model.priors import InverseWishart
from demandpool.demand.model.sample import Sample
from demandpool.demand.model.structure import ALPHA, Effect
from demandpool.demand.results.indices import MOST_SUBGROUPS
from demandpool.errors import listing

NOTABLE_PRIOR_SHARE, NOTABLE_NEGATIVE_SHARE = 0.25, 0.01


def fit_notes(sample: Sample, draws: Parameters) -> list[str]:
    model, notes = sample.model, []
    var_c = draws.covariance[:, Effect.ALPHA, Effect.ALPHA]
    if model.stopping.depends_on_price_list and len({tuple(study.price_list or []) for study in model.studies}) > 1:
        notes.append(
            "A hazard per price step depends on the questionnaire, and these studies' price lists differ. "
            "Their differences in stopping are partly design."
        )
    if mixed := [study.name for study in model.studies if study.price_list not in (None, study.prices)]:
        notes.append(
            f"Not everyone in {listing(mixed)} was asked the same prices. The share who have stopped is for the "
            "list that most were asked, and will differ from the share observed over all of them."
        )
    if model.alpha_link == "identity":
        alpha = draws.population[:, ALPHA] + draws.effects[..., Effect.ALPHA] @ sample.people.covariates.mean(axis=0)
        if (negative := np.median(ndtr(-alpha / np.sqrt(var_c)))) > NOTABLE_NEGATIVE_SHARE:
            notes.append(f"The model gives {negative:.0%} of people a negative alpha: demand that rises with price.")
    if isinstance(prior := sample.spec.priors.covariance, InverseWishart):
        from_prior = prior.scale[Effect.ALPHA][Effect.ALPHA] / (len(sample.people) + prior.df)
        if from_prior > NOTABLE_PRIOR_SHARE * np.median(var_c):
            notes.append(
                "The variance of alpha between people comes largely from its inverse-Wishart prior, which does not "
                "suit these prices or so few people. The published priors assume dollars per cigarette."
            )
    if (count := len(sample.subgroups())) > MOST_SUBGROUPS:
        notes.append(f"The {count:,} subgroups are too many to list. Ask for the indices at the covariates you need.")
    if moderators := [term.name for term in model.terms if term.moderator]:
        notes.append(
            f"Everyone in a study has the same {listing(moderators)}, so only the {len(model.studies)} studies speak "
            "to those effects, and the between-study SDs are of what they leave unexplained."
        )
    return notes
