"""P_Mean, the single figure by which Adelani et al. rank methods."""

from typing import Any

from unprofile.audit.cost import not_measured

_NOTE = (
    "Compare it with the untouched text's, which gets a METEOR of 100 for nothing and beats every "
    "method in the Yelp table of Adelani et al., who proposed the measure."
)


def p_mean(attribute_f1: float, task_f1: float, meteor: float, gar: float) -> float:
    return (100 - attribute_f1 + task_f1 + meteor + gar) / 4


def measure_p_mean(
    attribute: dict[str, Any] | None, task: dict[str, Any] | None, cost: dict[str, Any]
) -> dict[str, Any]:
    if attribute is None:
        return not_measured("It needs an attribute.", "unprofile audit --attribute COLUMN")
    if task is None:
        return not_measured("It needs a task.", "unprofile audit --task COLUMN")
    meteor, gar = cost["meteor"], cost["gar"]
    if gar["value"] is None:
        return not_measured("It needs GAR.", gar["fix"])

    def under(condition: str, side: str) -> float | None:
        if task[condition] is None:
            return None
        f1 = attribute[condition]["f1"], task[condition]["f1"]
        return round(p_mean(*f1, meteor[side], gar[side]), 2)

    return {
        "value": under("frozen", "value"),
        "retrained": under("retrained", "value"),
        "original": under("original", "original"),
        "status": "measured",
        "note": _NOTE,
        "signature": f"(100 - {attribute['name']} F1 + {task['name']} F1 + METEOR + GAR) / 4",
    }
