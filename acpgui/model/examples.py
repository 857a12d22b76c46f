"""The example workbooks, with the roles and the method that suit each."""

from dataclasses import dataclass
from pathlib import Path

from acpgui.assets import RESOURCES
from acpgui.model.messages import Message


@dataclass(frozen=True)
class Example:
    key: str
    title: Message
    summary: Message
    method: str = "pca"
    supplementary: tuple[str, ...] = ()

    @property
    def path(self) -> Path:
        return RESOURCES / "examples" / f"{self.key}.xlsx"


EXAMPLES = {
    example.key: example
    for example in (
        Example(
            "decathlon",
            Message("Decathlon"),
            Message("41 athletes in ten events. The textbook PCA, with rank and points as supplementary variables."),
            supplementary=("Rank", "Points"),
        ),
        Example("iris", Message("Iris"), Message("150 flowers of three species, told apart by four measurements.")),
        Example(
            "shells",
            Message("Nested shells"),
            Message("One group enclosed in another. Kernel PCA separates them, and no straight axis can."),
            method="kpca",
        ),
    )
}
