"""The whole service, without its HTTP."""

from bedside.records.store import Records
from bedside.service.access import Access
from bedside.service.captures import Captures
from bedside.service.housekeeping import Housekeeping
from bedside.service.parts import Parts
from bedside.service.review import Review
from bedside.service.stages import Stages
from bedside.settings import Settings


class Service(Parts):
    def __init__(self, settings: Settings, records: Records, stages: Stages) -> None:
        super().__init__(settings, records, stages)
        self.access = Access(settings, records)
        self.captures = Captures(self)
        self.review = Review(self, self.captures)
        self.housekeeping = Housekeeping(self, self.captures)
