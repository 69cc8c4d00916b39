"""Write the pages that derive from declarations: the catalogue's reference and the file schema."""

import json
from itertools import groupby
from pathlib import Path

from mindyard.engine.catalogue import CATALOGUE
from mindyard.model.catalogue import ActivityKind, Function
from mindyard.model.files import schema

DOCS = Path(__file__).resolve().parent.parent / "docs"


def pages() -> dict[Path, str]:
    lines = [
        "# Reference: activities, functions and events",
        "",
        "`scripts/reference.py` writes this page from the declarations in the engine.",
        "[Expressions](expressions.md) explains the language.",
        "",
        "## Activities",
        "",
        "Every setting is an expression. Two activities that need one lane cannot run at once.",
    ]
    for activity in CATALOGUE.activities.values():
        lines += _activity(activity)
    lines += ["", "## Functions"]
    functions = sorted(CATALOGUE.functions.values(), key=lambda function: function.group)
    for group, members in groupby(functions, key=lambda function: function.group):
        lines += ["", f"### {group}", "", "| Function | Gives | Meaning |", "|---|---|---|"]
        lines += map(_function, members)
    lines += ["", "## Events", "", "| Event | Meaning |", "|---|---|"]
    lines += [f"| `{event.name}` | {event.help} |" for event in CATALOGUE.events.values()]
    return {
        DOCS / "reference.md": "\n".join(lines) + "\n",
        DOCS / "project.schema.json": json.dumps(schema(), indent=1, ensure_ascii=False) + "\n",
    }


def _activity(activity: ActivityKind) -> list[str]:
    lanes = f" Lanes: {', '.join(activity.lanes)}." if activity.lanes else ""
    lines = ["", f"### {activity.label}", "", activity.help + lanes]
    if activity.params:
        lines += ["", "| Setting | Type | Default | Meaning |", "|---|---|---|---|"]
    for param in activity.params:
        default = "" if param.default is None else f"`{param.default}`"
        lines.append(
            f"| {param.label} | {_in(param.type, param.unit)} | {default} | {param.help} |"
        )
    return lines


def _function(function: Function) -> str:
    return f"| `{function.signature}` | {_in(function.returns, function.unit)} | {function.help} |"


def _in(kind: str, unit: str) -> str:
    return f"{kind}, {unit}" if unit else kind


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8", newline="\n")
