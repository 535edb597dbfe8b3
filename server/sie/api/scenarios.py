from typing import Annotated, Self

import strawberry
from strawberry import ID, argument, field

from sie.api.context import Info
from sie.api.scenario_types import Scenario
from sie.api.shared import DecisionId, public_id, resolver, uuid
from sie.scenarios import model
from sie.scenarios.editing import Edit
from sie.services.scenarios import ScenarioService

ScenarioId = Annotated[ID, argument(description="The scenario.")]
TemplateId = Annotated[ID | None, argument(description="A template.")]


@strawberry.input(description="A person's own view of a scenario from one side.")
class PerspectiveInput:
    domain: str = field(description="finance, operations, compliance, history, or another.")
    text: str = field(description="It stands beside the cited statements. Blank removes it.")


@strawberry.input(description="A scenario's wording. In a revision, what is left out stays.")
class ScenarioInput:
    title: str | None = field(default=None, description="Required for a new one.")
    description: str | None = field(default=None, description="What it involves.")
    optimizes_for: list[str] | None = field(default=None, description="What it gains.")
    sacrifices: list[str] | None = field(default=None, description="What it gives up.")
    unresolved_questions: list[str] | None = field(default=None, description="Up to five.")
    perspectives: list[PerspectiveInput] | None = field(default=None, description="By domain.")

    def as_edit(self) -> Edit:
        return Edit(
            *(self.title, self.description, self.optimizes_for, self.sacrifices),
            self.unresolved_questions,
            {it.domain: it.text for it in self.perspectives or ()},
        )


Wording = Annotated[ScenarioInput, argument(name="input", description="The wording.")]


@strawberry.input(description="A person's own figures. Give at least one part.")
class FinancialImpactInput:
    npv: float | None = field(default=None, description="Net present value.")
    roi_percent: float | None = field(default=None, description="Return on investment.")
    margin_impact_percent: float | None = field(default=None, description="The change in margin.")
    currency: str | None = field(default=None, description="Of the net present value.")
    note: str | None = field(default=None, description="In your words.")


@strawberry.type(
    description="A scenario to reuse. A decision takes a copy, which edits do not alter."
)
class ScenarioTemplate:
    id: ID = field(description="The template's ID.")
    title: str = field(description="Its name.")
    description: str = field(description="What it involves.")
    optimizes_for: list[str] = field(description="What it gains.")
    sacrifices: list[str] = field(description="What it gives up.")
    unresolved_questions: list[str] = field(description="What is always to be found out.")

    @classmethod
    def of(cls, it: model.Template) -> Self:
        return cls(
            id=public_id(it.id),
            title=it.content.title,
            description=it.content.description,
            optimizes_for=[each.text for each in it.content.optimizes_for],
            sacrifices=[each.text for each in it.content.sacrifices],
            unresolved_questions=[each.text for each in it.content.unresolved],
        )


@strawberry.type
class Query:
    @resolver
    async def scenarios(self, info: Info, decision_id: DecisionId) -> list[Scenario]:
        """Fails with GATE_CLOSED until the caller has passed the gate."""
        return Scenario.all_of(await info.context.use(ScenarioService).board(uuid(decision_id)))

    @resolver
    async def scenario_templates(self, info: Info) -> list[ScenarioTemplate]:
        """The tenant's templates, by title."""
        return [
            ScenarioTemplate.of(it) for it in await info.context.use(ScenarioService).templates()
        ]


@strawberry.type
class Mutation:
    @resolver
    async def generate_scenarios(self, info: Info, decision_id: DecisionId) -> list[Scenario]:
        """One for each option. Asking again brings in new answers, and keeps people's edits."""
        return Scenario.all_of(await info.context.use(ScenarioService).generate(uuid(decision_id)))

    @resolver
    async def add_scenario(
        self,
        info: Info,
        decision_id: DecisionId,
        wording: Annotated[
            ScenarioInput | None, argument(name="input", description="Your own.")
        ] = None,
        template_id: TemplateId = None,
    ) -> Scenario:
        """Add one that you write, or a copy of a template."""
        scenarios, edit = info.context.use(ScenarioService), wording.as_edit() if wording else None
        return Scenario.of(await scenarios.add(uuid(decision_id), edit, uuid(template_id)))

    @resolver
    async def revise_scenario(
        self, info: Info, scenario_id: ScenarioId, wording: Wording
    ) -> Scenario:
        """Change a scenario. Its earlier wording stays in the audit trail."""
        scenarios = info.context.use(ScenarioService)
        return Scenario.of(await scenarios.revise(uuid(scenario_id), wording.as_edit()))

    @resolver
    async def assess_scenario(
        self,
        info: Info,
        scenario_id: ScenarioId,
        risk_score: Annotated[float | None, argument(description="From 0 to 5.")] = None,
        financial_impact: Annotated[
            FinancialImpactInput | None, argument(description="Figures.")
        ] = None,
    ) -> Scenario:
        """Enter a risk score or a financial impact, which is shown with your name."""
        scenarios = info.context.use(ScenarioService)
        impact = model.FinancialImpact(**vars(financial_impact)) if financial_impact else None
        return Scenario.of(await scenarios.assess(uuid(scenario_id), risk_score, impact))

    @resolver
    async def save_scenario_template(
        self, info: Info, wording: Wording, template_id: TemplateId = None
    ) -> ScenarioTemplate:
        """Create a template, or revise the one named."""
        scenarios = info.context.use(ScenarioService)
        return ScenarioTemplate.of(
            await scenarios.save_template(uuid(template_id), wording.as_edit())
        )
