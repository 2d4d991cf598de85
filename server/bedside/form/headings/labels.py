"""The 35 headings of the NICTA handover form, and a stretch of text under one of them."""

from dataclasses import dataclass

NO_HEADING = "NA"

# The short name is for typing: views and marked-up handovers accept it in place of the label.
LABELS_BY_SHORT_NAME = {
    "given": "PatientIntroduction_GivenNames/Initials",
    "last": "PatientIntroduction_Lastname",
    "age": "PatientIntroduction_Ageinyears",
    "gender": "PatientIntroduction_Gender",
    "room": "PatientIntroduction_CurrentRoom",
    "bed": "PatientIntroduction_CurrentBed",
    "dr-given": "PatientIntroduction_UnderDr_GivenNames/Initials",
    "dr": "PatientIntroduction_UnderDr_Lastname",
    "reason": "PatientIntroduction_AdmissionReason/Diagnosis",
    "allergy": "PatientIntroduction_Allergy",
    "chronic": "PatientIntroduction_ChronicCondition",
    "history": "PatientIntroduction_Disease/ProblemHistory",
    "plan": "PatientIntroduction_CarePlan",
    "status": "MyShift_Status",
    "device": "MyShift_Contraption",
    "diet": "MyShift_Input/Diet",
    "output": "MyShift_Output/Diuresis/BowelMovement",
    "skin": "MyShift_Wounds/Skin",
    "adl": "MyShift_ActivitiesOfDailyLiving",
    "risk": "MyShift_RiskManagement",
    "other": "MyShift_OtherObservation",
    "appt": "Appointment/Procedure_Description",
    "appt-status": "Appointment/Procedure_Status",
    "day": "Appointment/Procedure_Day",
    "time": "Appointment/Procedure_Time",
    "city": "Appointment/Procedure_City",
    "ward": "Appointment/Procedure_Ward",
    "clinician-given": "Appointment/Procedure_ClinicianGivenNames/Initials",
    "clinician": "Appointment/Procedure_ClinicianLastname",
    "med": "Medication_Medicine",
    "dose": "Medication_Dosage",
    "med-status": "Medication_Status",
    "alert": "Future_Alert/Warning/AbnormalResult",
    "task": "Future_Goal/TaskToBeCompleted/ExpectedOutcome",
    "discharge": "Future_Discharge/TransferPlan",
}
LABELS = tuple(LABELS_BY_SHORT_NAME.values())
# The tagger's classes, in the order of its weights.
CLASSES = (NO_HEADING, *LABELS)

_LABELS_BY_NAME = LABELS_BY_SHORT_NAME | {label.lower(): label for label in LABELS}


@dataclass(frozen=True, slots=True)
class Heading:
    """The text at start:end belongs under `label`."""

    start: int
    end: int
    label: str


def label_named(name: str) -> str:
    """The label for a short or full name in any case. Raises ValueError for any other."""
    try:
        return _LABELS_BY_NAME[name.strip().lower()]
    except KeyError:
        known = ", ".join(LABELS_BY_SHORT_NAME)
        raise ValueError(f"{name[:60]!r} is not a heading. The headings are: {known}") from None
