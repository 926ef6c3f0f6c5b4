"""Successes out of trials, of which a binary outcome is the case of one trial."""

import numpy as np
from scipy.special import bdtrc, betainc, expit, logit

from demandpool.combined.kernel import Derivatives, Kernel, invert
from demandpool.combined.rows import Outcomes, log_choose
from demandpool.types import Floats, Ints

LARGEST_LOGIT = 35


def _softplus(eta: Floats) -> Floats:
    """log(1 + exp(eta)), at several times the speed of logaddexp."""
    return np.maximum(eta, 0) + np.log1p(np.exp(-np.abs(eta)))


class SuccessKernel(Kernel):
    """Binomial: theta is 1."""

    def __init__(self, outcomes: Outcomes) -> None:
        self.outcomes = outcomes
        self.count, self.trials = outcomes.count[:, None], outcomes.trials[:, None]
        self.mu, self.theta_variance = 1.0, 0.0

    def log_density(self, eta: Floats) -> Floats:
        return self.count * eta - self.trials * _softplus(eta) + self.outcomes.log_choose[:, None]

    def derivatives(self, eta: Floats, shapes: int = 0) -> Derivatives:
        kappa = expit(eta)
        return Derivatives(self.count - self.trials * kappa, -self.trials * kappa * (1 - kappa), [], [], [])

    def above(self, eta: Floats) -> Floats:
        return bdtrc(self.count, self.trials, expit(eta))

    def moments(self, eta: Floats) -> tuple[Floats, Floats]:
        kappa, trials = expit(eta), self.trials
        chance = self.mu * kappa
        return trials * chance, trials * (chance * (1 - chance) + (trials - 1) * self.theta_variance * kappa**2)

    def conjugate(self, eta: Floats) -> tuple[Floats, Floats, Floats]:
        return np.ones_like(eta), np.zeros_like(eta), self.trials * expit(eta)

    def _draw_theta(self, rows: int, random: np.random.Generator) -> Floats:
        return np.ones(rows)

    def draw(self, eta: Floats, random: np.random.Generator) -> tuple[Outcomes, Floats]:
        count = random.binomial(self.outcomes.trials, self._draw_theta(len(eta), random) * expit(eta))
        return Outcomes(count, self.outcomes.trials, self.outcomes.log_time), eta


class ThinnedKernel(SuccessKernel):
    """A trial succeeds with chance theta times kappa, and theta is Beta(a, c) = Beta(mu phi, (1 - mu) phi).

    Sums run over how many failures were lost to theta alone. Every term is positive, so nothing cancels.
    """

    def __init__(self, outcomes: Outcomes, logit_mu: float, phi: float) -> None:
        super().__init__(outcomes)
        self.mu, self.rest, self.phi = expit(logit_mu), expit(-logit_mu), phi
        self.a, self.c = self.mu * phi, self.rest * phi
        self.theta_variance = self.mu * self.rest / (phi + 1)
        self.terms = outcomes.thinning

    def _rising(self, order: int, successes: Ints, lost: Ints) -> tuple[Floats, Floats, Floats]:
        """The log rising factorials of a, c and phi, or their derivatives in the logs of those."""
        starts = np.array([[self.a], [self.c], [self.phi]])
        factors = starts + np.arange(self.trials.max())
        share = starts / factors
        table = np.hstack([np.zeros((3, 1)), (np.log(factors), share, share * (1 - share))[order].cumsum(axis=1)])
        return table[0, successes], table[1, lost], table[2, successes + lost]

    def _log_beta_ratio(self, successes: Ints, lost: Ints) -> Floats:
        of_a, of_c, of_phi = self._rising(0, successes, lost)
        return of_a + of_c - of_phi

    def _mixture(self, eta: Floats) -> tuple[Floats, Floats]:
        """Each term's share of its row, and the log of the rows' sums."""
        terms = self.terms
        constant = terms.constant + self._log_beta_ratio(terms.successes, terms.lost)
        logs = terms.lost[:, None] * eta[terms.row] + constant[:, None]
        top = np.maximum.reduceat(logs, terms.first)
        sizes = np.exp(logs - top[terms.row])
        total = terms.by_row @ sizes
        return sizes / total[terms.row], top + np.log(total)

    def log_density(self, eta: Floats) -> Floats:
        return self.count * eta - self.trials * _softplus(eta) + self._mixture(eta)[1]

    def _averaged(self, shares: Floats, values: Floats | Ints) -> Floats:
        weighing = self.terms.by_row.copy()
        weighing.data = values.astype(float)
        return weighing @ shares

    def derivatives(self, eta: Floats, shapes: int = 0) -> Derivatives:
        shares, lost, plain = self._mixture(eta)[0], self.terms.lost, super().derivatives(eta)
        mean_lost = self._averaged(shares, lost)
        slope, curvature = plain.slope + mean_lost, plain.curvature + self._averaged(shares, lost**2) - mean_lost**2
        if not shapes:
            return Derivatives(slope, curvature, [], [], [])
        (a1, c1, phi1), (a2, c2, phi2) = (self._rising(order, self.terms.successes, lost) for order in (1, 2))
        first = [self.rest * a1 - self.mu * c1, a1 + c1 - phi1][:shapes]
        mixed = self.rest * a2 - self.mu * c2
        second = [
            [self.rest**2 * a2 + self.mu**2 * c2 - self.mu * self.rest * (a1 + c1), mixed],
            [mixed, a2 + c2 - phi2],
        ]
        means = [self._averaged(shares, each) for each in first]
        crossed = [self._averaged(shares, lost * first[s]) - mean_lost * means[s] for s in range(shapes)]
        by_shapes = [
            [self._averaged(shares, second[s][t] + first[s] * first[t]) - means[s] * means[t] for t in range(shapes)]
            for s in range(shapes)
        ]
        return Derivatives(slope, curvature, means, crossed, by_shapes)

    def above(self, eta: Floats) -> Floats:
        """A beta-binomial number of trials get past theta; success number count + 1 must come within those."""
        terms = self.terms
        sizes, which = np.unique(self.outcomes.trials, return_inverse=True)
        past = np.arange(sizes.max() + 2)
        possible = np.minimum(past, sizes[:, None])
        chances = np.exp(
            log_choose(sizes[:, None], possible) + self._log_beta_ratio(possible, sizes[:, None] - possible)
        )
        at_least = np.where(past == possible, chances, 0)[:, ::-1].cumsum(axis=1)[:, ::-1]
        trial = terms.successes + terms.lost + 1
        logs = (terms.successes + 1)[:, None] * eta[terms.row] - trial[:, None] * _softplus(eta)[terms.row]
        comes_then = np.exp(logs + log_choose(trial - 1, terms.successes)[:, None])
        return self._averaged(comes_then, at_least[which[terms.row], trial])

    def _posterior_shapes(self) -> tuple[Floats, Floats]:
        return self.a + self.terms.successes, self.c + self.terms.lost

    def conjugate(self, eta: Floats) -> tuple[Floats, Floats, Floats]:
        shares, (a, c) = self._mixture(eta)[0], self._posterior_shapes()
        moved = a / (a + c) - self.mu
        mean = self._averaged(shares, moved)
        square = self._averaged(shares, moved**2 + a * c / ((a + c) ** 2 * (a + c + 1)))
        return self.mu + mean, (square - mean**2).clip(0), self.trials * expit(eta)

    def _draw_theta(self, rows: int, random: np.random.Generator) -> Floats:
        return random.beta(self.a, self.c, rows)

    def draw_conjugate(self, eta: Floats, random: np.random.Generator) -> Floats:
        terms, (a, c) = self.terms, self._posterior_shapes()
        # Each row's shares add to 1, so row i owns the stretch from i to i + 1 of their running sum.
        running = self._mixture(eta[:, None])[0].cumsum()
        chosen = np.searchsorted(running, np.arange(len(eta)) + random.random(len(eta)))
        chosen = chosen.clip(terms.first, np.append(terms.first[1:], len(running)) - 1)
        return random.beta(a[chosen], c[chosen])

    def conjugate_interval(self, eta: Floats, weights: Floats, tail: float, widening: Floats) -> Floats:
        terms, (a, c) = self.terms, self._posterior_shapes()
        shares = (self._mixture(eta)[0] * weights[terms.row]).sum(axis=1)
        centre = logit((terms.by_row @ (shares * a / (a + c))).clip(1e-15, 1 - 1e-15))

        def cumulative(logit_theta: Floats, rows: Ints) -> Floats:
            theta = np.full(len(eta), np.nan)
            theta[rows] = expit(logit_theta)
            wanted = np.isfinite(theta)[terms.row] & (shares > 1e-12)
            parts = shares[wanted] * betainc(a[wanted], c[wanted], theta[terms.row[wanted]])
            return np.bincount(terms.row[wanted], parts, len(eta))[rows].astype(float)

        reach = np.full(len(eta), float(LARGEST_LOGIT))
        ends = np.array([invert(cumulative, share, -reach, reach) for share in (tail, 1 - tail)])
        return expit(centre + (ends - centre) * widening)
