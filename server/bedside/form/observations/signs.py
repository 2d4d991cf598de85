"""What each vital sign can be: its units, and the values that are possible and usual."""

from bedside.form.tables import Table, form_files, read_table
from bedside.settings import Settings


class Limits(Table):
    possible: tuple[float, float]
    usual: tuple[float, float]


class Sign(Table):
    title: str
    whole: bool = False
    units: dict[str, Limits]

    def is_possible(self, value: float, unit: str) -> bool:
        low, high = self.units[unit].possible
        return low <= value <= high and (not self.whole or float(value).is_integer())

    def is_usual(self, value: float, unit: str) -> bool:
        low, high = self.units[unit].usual
        return low <= value <= high and self.is_possible(value, unit)


def load_signs(settings: Settings) -> dict[str, Sign]:
    """The packaged signs by kind, with any that the ward has written again."""
    signs: dict[str, Sign] = {}
    for path in form_files(settings, "signs.toml"):
        signs |= read_table(path, dict[str, Sign])
    return signs
