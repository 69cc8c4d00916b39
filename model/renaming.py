"""Renaming things, and finding where they are used."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from .archetypes import Archetype
from .base import Named, Node
from .brains import Brain, Parameter, Value, Variable
from .catalogue import Catalogue, Param
from .charts import State, Transition, done_event
from .combat import Team
from .edits import change, referred_to, replace, rewrite
from .expressions.tokens import Token, as_name, quote, tokenize, unquote
from .game_words import Argument, GameWord
from .planning.encounters import EncounterVariable, Lookahead
from .project import Project
from .slots import Slot, brain_for, slots, values_at
from .stats import Stat
from .teams import with_members_renamed, with_team_kept
from .tree import enclosing, every, get, walk
from .word_renaming import rename_word, word_users


def rename(project: Project, node_id: str, name: str, catalogue: Catalogue) -> Project:
    """Rename a node, and rewrite the expressions that mention it. Raises ValueError on a clash."""
    node = get(project, node_id, Named)
    if isinstance(node, GameWord | Argument):
        return rename_word(project, node, name, catalogue)
    taken = {other.name for other in _namesakes(project, node)}
    is_value = isinstance(node, Value)
    if is_value:
        name = as_name(name.strip())
        if name != node.name and name in taken:
            raise ValueError(f"A variable, a parameter or a stat already has the name '{name}'.")
    if name == node.name:
        return project
    # With a namesake left behind, the expressions still mean that one.
    if is_value or node.name not in taken:

        def reword(slot: Slot) -> str:
            text = slot.text
            if is_value and name in catalogue.functions:  # The new name would hide the function.
                text = _substitute(text, _bare_names(text, name), lambda token: f"{name}()")
            mentions = _mentions(text, node, catalogue, slot.param)
            return _substitute(text, mentions, lambda t: quote(name) if t.kind == "text" else name)

        reaches = partial(_can_mention, project, node)
        project = replace(project, reworded(project, project, reword, catalogue, reaches))
        if isinstance(node, State) and (brain := enclosing(project, node_id, Brain)):
            project = _rename_done_event(project, brain.id, node, name)
    if isinstance(node, Team):
        project = with_members_renamed(project, node, name)
    if isinstance(node, Archetype):
        project = with_team_kept(project, node)
    return change(project, node_id, name=name)


def reworded(
    project: Project,
    root: Node,
    reword: Callable[[Slot], str],
    catalogue: Catalogue,
    wherever: Callable[[Node], bool] = lambda node: True,
) -> Node:
    """`root` with every expression inside it passed through `reword`."""

    def convert(node: Node) -> Node:
        for position, slot in enumerate(slots(project, node, catalogue)):
            if (text := reword(slot)) != slot.text and wherever(node):
                node = slots(project, node, catalogue)[position].filled(text)
        return node

    return rewrite(convert(root), convert)


def usages(project: Project, node_ids: str | Iterable[str], catalogue: Catalogue) -> list[Node]:
    """The nodes elsewhere that refer to these or to something in them, by id or by name."""
    ids = [node_ids] if isinstance(node_ids, str) else node_ids
    inside = {part.id: part for one in ids for part in walk(get(project, one, Node))}
    nameable = {"EncounterVariable", "Variable", "Parameter", "Stat"}
    nameable |= {p.names for function in catalogue.functions.values() for p in function.params}
    by_name: dict[str, list[Named]] = {}
    for part in inside.values():
        if isinstance(part, Named) and type(part).__name__ in nameable:
            by_name.setdefault(part.name, []).append(part)

    by_word = {user for part in inside.values() for user in word_users(project, part, catalogue)}

    def uses(user: Node) -> bool:
        if user.id in by_word:
            return True
        return any(one in inside for one in referred_to(user)) or any(
            _can_mention(project, named, user)
            and any(_mentions(slot.text, named, catalogue, slot.param))
            for slot in (slots(project, user, catalogue) if by_name else ())
            for token in tokenize(slot.text)
            for named in by_name.get(
                unquote(token.text) if token.kind == "text" else token.text, ()
            )
        )

    return [user for user in walk(project) if user.id not in inside and uses(user)]


def _can_mention(project: Project, named: Named, user: Node) -> bool:
    """Whether, in the user's expressions, the name would mean this node."""
    brain, owner = brain_for(project, user.id), enclosing(project, named.id, Brain)
    if isinstance(named, Value):
        return values_at(project, user.id).get(named.name) is named
    return owner is None or brain is None or brain is owner


def _namesakes(project: Project, node: Named) -> list[Named]:
    """The others whose names could be taken for this node's."""
    owner = None if isinstance(node, Brain) else enclosing(project, node.id, Brain)
    others = [*every(owner or project, Named), *project.stats]
    if encounter := enclosing(project, node.id, Lookahead):  # Each has variables of its own.
        others = [o for o in others if not isinstance(o, EncounterVariable)]
        others += encounter.variables
    kind = Value if isinstance(node, Value) else type(node)
    return [other for other in others if other is not node and isinstance(other, kind)]


def _mentions(text: str, node: Named, catalogue: Catalogue, whole: Param) -> Iterator[Token]:
    """Works on tokens, so that a half-finished expression is followed too."""
    if isinstance(node, Variable | Parameter | EncounterVariable):
        yield from _bare_names(text, node.name)
        return
    calls: list[tuple[str, int]] = []  # each open bracket's function, and the argument reached
    tokens = tokenize(text)
    for at, token in enumerate(tokens):
        if isinstance(node, Stat) and token.kind == "name" and token.text == node.name:
            if [after.text for after in tokens[at + 1 : at + 3]] != ["(", ")"]:  # not a function
                yield token
        elif token.text == "(":
            calls.append((tokens[at - 1].text, int(at > 1 and tokens[at - 2].text == ".")))
        elif calls and token.text == ")":
            calls.pop()
        elif calls and token.text == ",":
            calls[-1] = (calls[-1][0], calls[-1][1] + 1)
        elif token.kind == "text" and unquote(token.text) == node.name:
            called, position = calls[-1] if calls else ("", 0)
            function = catalogue.functions.get(called)
            params = function.params[position : position + 1] if function else (whole,)
            if any(param.names == type(node).__name__ for param in params):
                yield token


def _bare_names(text: str, name: str) -> Iterator[Token]:
    tokens = tokenize(text)
    for at, token in enumerate(tokens):
        is_it = token.kind == "name" and token.text == name
        if is_it and tokens[at + 1].text != "(" and tokens[at - 1].text != ".":
            yield token


def _substitute(text: str, tokens: Iterable[Token], new: Callable[[Token], str]) -> str:
    for token in reversed(list(tokens)):
        text = text[: token.start] + new(token) + text[token.end :]
    return text


def _rename_done_event(project: Project, brain_id: str, state: State, name: str) -> Project:
    old, new = done_event(state), done_event(state.but(name=name))

    def convert(node: Node) -> Node:
        if isinstance(node, Transition) and old in node.event.split():
            return node.but(event=" ".join(new if e == old else e for e in node.event.split()))
        return node

    return replace(project, rewrite(get(project, brain_id, Node), convert))
