"""The arguments that several commands share."""

from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from functools import wraps
from inspect import Signature, signature
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

Files = Annotated[
    list[Path], Argument(metavar="FILE...", help="One class: a table, or several tables and logs.")
]
CurrentTerm = Annotated[str | None, Option(metavar="TERM", help="The term that is this term's class.")]

CompleteLogs = Annotated[
    bool, Option("--complete-logs", help="Whoever has no event in a log did nothing, however many they are.")
]

Matches = Annotated[
    list[str] | None,
    Option(metavar="PAST=CURRENT", help="A past column's title in the current class. Repeatable."),
]


def repeatable(metavar: str, meaning: str) -> Any:
    return Option(metavar=metavar, help=f"{meaning} Repeatable.")


@dataclass(frozen=True)
class Choices:
    """The past class, and what is learned from it. What is typed overrides the settings file."""

    files: Files
    outcome: Annotated[str | None, Option(metavar="COLUMN", help="The column with the result.")] = None
    fail_below: Annotated[float | None, Option(metavar="N", help="The pass mark.")] = None
    at_risk: Annotated[list[str] | None, repeatable("VALUE", "A result that is at risk.")] = None
    as_of: Annotated[
        float | None, Option(metavar="WEEK", min=0, help="Use only what was known by this week.")
    ] = None
    ignore: Annotated[list[str] | None, repeatable("COLUMN", "Leave this column out.")] = None
    use: Annotated[list[str] | None, repeatable("COLUMN", "Let a sensitive or left-out column in.")] = None
    complete_logs: CompleteLogs = False
    settings: Annotated[Path | None, Option(metavar="FILE", help="Settings saved from the dashboard.")] = None


@dataclass(frozen=True)
class Terms:
    """Which students are the current ones, and which are learned from."""

    current: Annotated[
        list[Path] | None, repeatable("FILE", "This term's class; only work due there is used.")
    ] = None
    current_term: CurrentTerm = None
    past_term: Annotated[list[str] | None, repeatable("TERM", "Learn from this term only.")] = None
    match: Matches = None


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Let a command take a dataclass, whose fields are its options. Typer itself has no way to share options."""
    own = signature(command).parameters.values()
    groups: dict[str, Any] = {each.name: each.annotation for each in own if is_dataclass(each.annotation)}
    flat = [
        option.replace(kind=option.KEYWORD_ONLY)
        for each in own
        for option in (signature(each.annotation).parameters.values() if each.name in groups else [each])
    ]

    @wraps(command)
    def run(**typed: Any) -> None:
        for name, group in groups.items():
            typed[name] = group(**{field.name: typed.pop(field.name) for field in fields(group)})
        command(**typed)

    run.__signature__ = Signature(flat)  # type: ignore[attr-defined]
    run.__annotations__ = {option.name: option.annotation for option in flat}
    return run
