"""The question that every analysis of purchase tasks answers: what did people say?"""

from typing import Any, Literal

from pydantic import BaseModel, Field

from demandpool.analysis import Question
from demandpool.data.descriptives import AtPrice, ObservedIndex
from demandpool.errors import AbsentError
from demandpool.finished import Fit
from demandpool.report.descriptives import indices_table, prices_table


class AnswersAtPrices(BaseModel):
    rows: list[AtPrice]


class ObservedIndices(BaseModel):
    rows: list[ObservedIndex]


class DescriptivesQuestion(Question):
    summary = "The mean, SD, median and share of zeros of the answers or the observed indices, by study and group."

    of: Literal["prices", "indices"] = Field("prices", description="The answers at each price, or observed indices.")

    def answer(self, fit: Fit) -> AnswersAtPrices | ObservedIndices:
        if (found := fit.parsed.descriptives) is None:
            raise AbsentError("This fit was made by an earlier version, which kept no descriptives. Run it again.")
        return AnswersAtPrices(rows=found.prices) if self.of == "prices" else ObservedIndices(rows=found.indices)


DESCRIBING: dict[str, type[Question]] = {"descriptives": DescriptivesQuestion}
DESCRIPTIVE_ANSWERS: dict[type, Any] = {
    AnswersAtPrices: lambda answer: [prices_table(answer.rows)],
    ObservedIndices: lambda answer: [indices_table(answer.rows)],
}
