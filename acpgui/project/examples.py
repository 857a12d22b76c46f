"""The example workbooks, with the roles and the method that suit each."""

from dataclasses import dataclass, field
from pathlib import Path

from acpgui.base.assets import RESOURCES
from acpgui.base.messages import Message
from acpgui.base.options import Settings
from acpgui.data.dataset import Dataset
from acpgui.methods import find_method
from acpgui.project.by_name import settings_by_id, with_named_roles
from acpgui.project.project import Project


@dataclass(frozen=True)
class Example:
    key: str
    title: Message
    summary: Message
    method: str = "pca"
    supplementary: tuple[str, ...] = ()
    settings: Settings = field(default_factory=dict)
    colour: str | None = None

    @property
    def path(self) -> Path:
        return RESOURCES / "examples" / f"{self.key}.xlsx"

    def project(self, dataset: Dataset) -> Project:
        """On its workbook, once that is read."""
        settings = settings_by_id(dataset, find_method(self.method).options, self.settings)
        project = Project.of(dataset).with_method(self.method, settings)
        project = project.restyled(colour=None if self.colour is None else dataset.id_named(self.colour))
        return with_named_roles(project, {"supplementary": self.supplementary})


EXAMPLES = {
    example.key: example
    for example in (
        Example(
            "decathlon",
            Message("Decathlon"),
            Message("41 athletes in ten events, with rank and points as supplementary variables."),
            supplementary=("Rank", "Points"),
        ),
        Example("iris", Message("Iris"), Message("150 flowers of three species, told apart by four measurements.")),
        Example(
            "personality",
            Message("Personality"),
            Message("600 people rate 25 statements. Five factors give the five traits."),
            "efa",
            settings={"axes": 5},
        ),
        Example(
            "air",
            Message("Air quality"),
            Message("Each missing ozone reading gets a value and a margin of error."),
            "ppca",
            settings={"axes": 2},
        ),
        Example(
            "children",
            Message("Reasons not to have children"),
            Message("The words that people use, counted by level of education."),
            "ca",
        ),
        Example("poison", Message("A school meal"), Message("What 55 children ate, and the symptoms they had."), "mca"),
        Example(
            "wine",
            Message("Loire wines"),
            Message("29 tasting scores, with the appellation and the soil."),
            "famd",
        ),
        Example(
            "shells",
            Message("Nested shells"),
            Message("One group enclosed in another. No straight axis can separate them."),
            "kpca",
        ),
        Example(
            "digits",
            Message("Handwritten digits"),
            Message("Two numbers for each image are enough to sort five digits that PCA mixes."),
            "autoencoder",
            settings={"axes": 2, "loss": "bernoulli", "hidden": (128, 32)},
        ),
        Example(
            "sheet",
            Message("Bent sheet"),
            Message("Points on an S-shaped surface. Does a curved method pay here?"),
            "compare",
            supplementary=("Along",),
            colour="Along",
        ),
        Example(
            "cement",
            Message("Cement"),
            Message("Which of four ingredients predict the heat given off? One enters, then leaves."),
            "stepwise",
            settings={"target": "Heat", "enter": 0.1},
        ),
    )
}
EXAMPLE_IMAGE = RESOURCES / "examples" / "palace.jpg"
