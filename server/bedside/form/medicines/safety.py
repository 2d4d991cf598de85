"""Flags a dose that is high-risk or implausible, and a medicine that matches an allergy."""

from typing import Self

from pydantic import Field

from bedside.form.facts import Allergy, Medication
from bedside.form.tables import Table, form_files, read_table
from bedside.settings import Settings

_MILLIGRAMS = {"g": 1000, "mg": 1, "mcg": 0.001, "ng": 0.000001}
_NOT_TAKEN = ("ceased", "withheld", "refused", "not given")


class Safety(Table):
    high_risk: frozenset[str] = frozenset()
    dosed_in_units: frozenset[str] = frozenset()
    above: float = 4
    below: float = 50
    allergy_classes: dict[str, frozenset[str]] = Field(default_factory=dict)
    cross_reactions: tuple[frozenset[str], ...] = ()
    daily_mg: dict[str, float | tuple[float, float]] = Field(default_factory=dict)
    above_by_drug: dict[str, float] = Field(default_factory=dict)

    @classmethod
    def load(cls, settings: Settings) -> Self:
        """The packaged table. The ward's file adds to its tables, and replaces its other keys."""
        merged: dict[str, object] = {}
        for path in form_files(settings, "medicines.toml"):
            for key, value in read_table(path, cls).model_dump(exclude_unset=True).items():
                old = merged.get(key)
                merged[key] = old | value if isinstance(old, dict) else value
        return cls.model_validate(merged)

    def check(self, medication: Medication, allergies: list[Allergy]) -> None:
        drug = medication.drug
        names = {*drug.classes, *drug.ingredients}
        has_amount = medication.dose is not None or medication.rate is not None
        if has_amount and not self.high_risk.isdisjoint(names):
            medication.flag("high risk", "This is a high-risk medicine. Confirm its dose.")
        if self._is_implausible(medication, names):
            medication.flag("implausible", "This dose is far from usual for this medicine.")
        for allergy in allergies if medication.status not in _NOT_TAKEN else ():
            if message := self._conflict(medication, allergy):
                medication.flag("allergy", message)

    def _is_implausible(self, medication: Medication, names: set[str]) -> bool:
        if medication.dose is None or medication.unit is None:
            return False
        is_mass = medication.unit in _MILLIGRAMS
        if medication.dose == 0 or (not self.dosed_in_units.isdisjoint(names) and medication.unit != "units"):
            return True
        ingredient = medication.drug.ingredients[0]
        daily = self.daily_mg.get(ingredient)
        if daily is None or not is_mass:
            return daily is not None and medication.unit in ("units", "mmol", "mEq", "L")
        lowest, highest = daily if isinstance(daily, tuple) else (daily, daily)
        doses = [
            dose * _MILLIGRAMS[medication.unit] for dose in (medication.dose, medication.dose_max) if dose
        ]
        above = self.above_by_drug.get(ingredient, self.above)
        return max(doses) > highest * above or min(doses) < lowest / self.below

    def _conflict(self, medication: Medication, allergy: Allergy) -> str | None:
        drug = medication.drug
        if allergy.drug and not set(allergy.drug.ingredients).isdisjoint(drug.ingredients):
            return f"The patient is allergic to {allergy.substance}."
        classes = {
            name
            for name, words in self.allergy_classes.items()
            if (allergy.drug and name in allergy.drug.classes)
            or any(f" {word} " in f" {allergy.substance} " for word in words)
        }
        if shared := classes & drug.classes:
            return (
                f"The patient is allergic to {allergy.substance}, and this is of that class ({min(shared)})."
            )
        if any(group & classes and group & drug.classes for group in self.cross_reactions):
            return f"The patient is allergic to {allergy.substance}, with which this can cross-react."
        return None
