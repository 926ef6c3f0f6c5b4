"""Every kind of job, by the `kind` of its spec."""

from analysis.kinds import Outcome
from jobs import demand
from jobs.kind import Context, Kind

KINDS = {"demand": Kind(demand.plan, demand.run, demand.combine)}


def run_locally(context: Context) -> Outcome:
    """What the workers do between them, in this process."""
    kind = KINDS[context.spec.kind]
    return kind.combine(context, [kind.run(context, part) for part in kind.plan(context)])
