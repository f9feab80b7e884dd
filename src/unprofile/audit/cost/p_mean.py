"""P_Mean, the single figure by which Adelani et al. rank methods."""

from unprofile.audit.cost.metrics import not_measured
from unprofile.audit.results import Attribute, Metric, Task

_NOTE = (
    "Compare it with the untouched text's, which gets a METEOR near 100 for free and beats every "
    "method in the Yelp table of Adelani et al., who proposed the measure."
)


def p_mean(attribute_f1: float, task_f1: float, meteor: float, gar: float) -> float:
    return (100 - attribute_f1 + task_f1 + meteor + gar) / 4


def measure_p_mean(
    attribute: Attribute | None, task: Task | None, cost: dict[str, Metric]
) -> Metric:
    if attribute is None or task is None:
        missing = "a task" if attribute else "an attribute"
        return not_measured(f"It needs {missing}.", "Audit again, and name its column.")
    meteor, gar = cost["meteor"], cost["gar"]
    if gar.value is None:
        return not_measured("It needs GAR.", str(gar.fix))

    def under(condition: str, side: str) -> float | None:
        if getattr(task, condition) is None:
            return None
        f1 = (getattr(section, condition).f1 for section in (attribute, task))
        return round(p_mean(*f1, *(getattr(metric, side) for metric in (meteor, gar))), 2)

    return Metric(
        value=under("frozen", "value"),
        retrained=under("retrained", "value"),
        original=under("original", "original"),
        status="measured",
        note=_NOTE,
        signature=f"(100 - {attribute.name} F1 + {task.name} F1 + METEOR + GAR) / 4",
    )
