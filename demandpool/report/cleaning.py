"""What a methods paragraph says of cleaning and screening."""

from collections.abc import Iterator

from demandpool.data.choice import Choice, Thresholds
from demandpool.data.cleaning import CAPPED, WINSORISED
from demandpool.data.ledger import Ledger
from demandpool.data.observed import FEWEST_PEOPLE
from demandpool.labels import counted
from demandpool.report.wording import joined


def cleaning_sentences(ledger: Ledger, spec: Choice) -> Iterator[str]:
    changed = {each.reason: each for each in ledger.changed}

    def effect(reason: str) -> str:
        if (found := changed.get(reason)) is None:
            return "which changed no answer used"
        return f"which changed {counted(found.answers, 'answer')} of {counted(found.participants, 'participant')}"

    if spec.exclude:
        yield f"We excluded {counted(len(spec.exclude), 'participant')} by name."
    if spec.max_quantity is not None:
        yield f"Answers were capped at {spec.max_quantity:g}, {effect(CAPPED)}."
    if spec.winsorize is not None:
        yield (
            f"At each price of a study and condition at which at least {FEWEST_PEOPLE} participants bought, answers "
            f"more than {spec.winsorize:g} SDs above the mean were winsorised to the highest other answer, "
            f"{effect(WINSORISED)}."
        )
    fate = "excluded" if spec.screening == "exclude" else "kept"
    criteria = _criteria(spec.screening_thresholds)
    who = "Tasks that" if ledger.used.repeated else "Participants who"
    yield f"{who} failed Stein's criteria for systematic responding ({criteria}) were {fate}."


def _criteria(thresholds: Thresholds) -> str:
    criteria = []
    if thresholds.trend is not None:
        criteria.append(f"a trend of at least {thresholds.trend:g}")
    if thresholds.bounce is not None:
        criteria.append(f"a bounce of at most {thresholds.bounce:g}")
    if thresholds.reversals is not None:
        most = f"at most {counted(thresholds.reversals, 'reversal')}" if thresholds.reversals else "no reversal"
        criteria.append(f"{most} after {counted(thresholds.zeros_before_reversal, 'zero')}")
    return joined(criteria)
