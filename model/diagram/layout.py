"""Where every state goes: the designer's boxes where there are any, else an automatic layout.

A state's box is a wish. It is snapped to the grid, grows to fit its text and the states inside
it, and gives way to a neighbour that has grown; all that is undone when the cause goes. The box
of the chart's root is that of "Any state".
"""

from collections import defaultdict
from collections.abc import Collection
from itertools import product

from ..base import Node, Point
from ..brains import Brain
from ..charts import State
from ..edits import rewrite
from ..project import Project
from .captions import Caption, caption_of, label_of
from .layered import GAP, Edge, Size, layered
from .rects import GRID, Rect, around, rounded_up, snapped

PADDING = 30  # between a state's border and the states inside it
TOP = ""  # stands for the sheet where a container's id is wanted

_Joint = tuple[str, str, Size]  # two states and the label between them


def laid_out(brain: Brain, project: Project | None = None) -> Brain:
    """The brain with a box for every state. States that have one keep their place."""
    return with_boxes(brain, Layout(project or Project(brains=(brain,)), brain).boxes)


def with_boxes(brain: Brain, boxes: dict[str, Rect]) -> Brain:
    def boxed(node: Node) -> Node:
        if isinstance(node, State) and node.box != (box := boxes.get(node.id, node.box)):
            return node.but(box=tuple(box or ()))
        return node

    return rewrite(brain, boxed)


def initial_ids(state: State) -> tuple[str, ...]:
    """The states that carry the initial marker on behalf of this one."""
    if state.kind != "state" or state.start == "random":
        return ()
    return state.initial or tuple(inner.id for inner in state.states if not inner.is_history)[:1]


class Layout:
    """`boxes` has every state's box within its parent, at its size when expanded."""

    def __init__(self, project: Project, brain: Brain, afresh: Collection[str] = ()) -> None:
        """The states in `afresh` are treated as if they had no box."""
        root = brain.chart
        self.states = {state.id: state for state in root.walk()}
        self.captions: dict[str, Caption] = {
            state.id: caption_of(project, state, state is root) for state in self.states.values()
        }
        self.inside = {state.id: state.states for state in self.states.values()}
        self.inside |= {TOP: (*root.states, root), root.id: ()}
        self.parents = {one.id: key for key, inner in self.inside.items() for one in inner}
        self.boxes: dict[str, Rect] = {}
        self._project, self._root = project, root
        self._loose = {s.id for s in self.states.values() if s.box is None or s.id in afresh}
        self._joints: dict[str, list[_Joint]] = defaultdict(list)  # by the container they are in
        self._leaving: dict[str, list[tuple[str, str]]] = defaultdict(list)  # child, far end
        self._cells: dict[str, dict[str, Rect]] = {}  # of containers that are wholly automatic
        if self._loose:
            self._gather_joints()
        self._arrange(TOP)
        for container in reversed(self._cells):
            self._mirror(container)

    def line(self, state_id: str) -> list[str]:
        """The state and its containers, outermost first."""
        line = [state_id]
        while line[-1] != TOP:
            line.append(self.parents[line[-1]])
        return line[::-1]

    def is_open(self, state_id: str) -> bool:
        return bool(self.inside[state_id]) and not self.states[state_id].collapsed

    def shown(self, state_id: str) -> Rect:
        """The box as it is drawn: small, if the state is collapsed."""
        box = self.boxes[state_id]
        if self.inside[state_id] and not self.is_open(state_id):
            return Rect(box.x, box.y, *self._least_size(state_id))
        return box

    def origin(self, state_id: str) -> Point:
        """The state's top left corner on the sheet."""
        boxes = [self.boxes[one] for one in self.line(state_id)[1:]]
        return sum(box.x for box in boxes), sum(box.y for box in boxes)

    def first_free(self, container: str) -> Point:
        """How far left and up a state inside this one may lie."""
        return PADDING, self.captions[container].height + PADDING

    def _least_size(self, state_id: str) -> Size:
        caption = self.captions[state_id]
        return caption.width, rounded_up(caption.height, 2 * GRID)

    def _gather_joints(self) -> None:
        for state in self.states.values():
            for position, transition in enumerate(state.transitions):
                label = label_of(self._project, state, position)
                for target in filter(self.states.__contains__, transition.targets):
                    self._join(state.id, target, (label.width, label.height))

    def _join(self, source: str, target: str, label: Size) -> None:
        ours, theirs = self.line(source), self.line(target)
        shared = sum(a == b for a, b in zip(ours, theirs, strict=False)) - (source == target)
        ends = (line[min(shared, len(line) - 1)] for line in (ours, theirs))
        self._joints[ours[shared - 1]].append((next(ends), next(ends), label))
        for line, far in ((ours, target), (theirs, source)):
            for at in range(shared, len(line) - 1):
                self._leaving[line[at]].append((line[at + 1], far))

    def _arrange(self, container: str) -> Rect:
        """Place the states inside, from the inside out. Returns the room that they take."""
        inner = self.inside[container]
        for state in inner:
            width, height = self._least_size(state.id)
            if self.inside[state.id]:
                taken = self._arrange(state.id)
                width, height = max(width, taken.right + PADDING), taken.bottom + PADDING
            wish = (0.0,) * 4 if state.id in self._loose else state.box or ()
            x, y, wide, tall = map(snapped, wish)
            self.boxes[state.id] = Rect(x, y, max(width, wide), max(height, tall))
        placed = [state.id for state in inner if state.id not in self._loose]
        left, top = (0.0, 0.0) if container == TOP else self.first_free(container)
        if placed and container != TOP:
            taken = around(map(self.shown, placed))
            for one in placed:
                shift = max(left - taken.x, 0), max(top - taken.y, 0)
                self.boxes[one] = self.boxes[one].moved(*shift)
        self._separate(placed)
        rooms = [self.shown(one) for one in placed]
        if loose := [state.id for state in inner if state.id in self._loose]:
            if placed:
                left, top = around(rooms).x, around(rooms).bottom + 2 * GAP
            if placed and loose == [self._root.id]:
                top = around(rooms).y - self.shown(loose[0]).height - 2 * GAP
            cells = self._lay_out(container, loose, (left, top))
            rooms += cells.values()
            if not placed:
                self._cells[container] = cells
        taken = around(rooms)
        return taken._replace(width=rounded_up(taken.width), height=rounded_up(taken.height))

    def _separate(self, placed: list[str]) -> None:
        """Push states right or down, whichever is less, until none overlaps another."""
        settled: list[Rect] = []
        for one in sorted(placed, key=lambda one: self.boxes[one].x + self.boxes[one].y):
            rect = self.shown(one)
            while other := next(filter(rect.grown(GRID).overlaps, settled), None):
                dx, dy = other.right + GAP - rect.x, other.bottom + GAP - rect.y
                rect = rect.moved(dx, 0) if dx < dy else rect.moved(0, dy)
            settled.append(rect)
            self.boxes[one] = Rect(rect.x, rect.y, *self.boxes[one][2:])

    def _lay_out(self, container: str, loose: list[str], corner: Point) -> dict[str, Rect]:
        """Returns each state's cell: its box, and the room for its loops above and beside it."""
        joints = self._joints[container]
        first = initial_ids(self.states.get(container, self._root))
        members = sorted(loose, key=lambda one: one not in first)
        if any(container in joint[:2] for joint in joints):
            members.insert(0, container)  # a point that stands for its own border
        number = {one: n for n, one in enumerate(members)}
        sizes = []
        for one in members:
            width, height = (0.0, 0.0) if one == container else self.shown(one)[2:]
            if loops := [label for a, b, label in joints if a == b == one]:
                width += rounded_up(max(wide for wide, _ in loops) / 2 + 10 * len(loops))
                height += rounded_up(sum(tall + 14 for _, tall in loops))
            sizes.append((width, height))
        edges = [
            Edge(number[a], number[b], label)
            for a, b, label in joints
            if a != b and a in number and b in number
        ]
        places, room = layered(tuple(sizes), tuple(edges))
        cells = {one: place.moved(*corner) for one, place in zip(members, places, strict=True)}
        self._fill(container, cells)
        return {**cells, container: room.moved(*corner)}

    def _fill(self, container: str, cells: dict[str, Rect]) -> None:
        for one, cell in cells.items():
            if one != container:
                y = cell.bottom - self.shown(one).height
                self.boxes[one] = Rect(cell.x, y, *self.boxes[one][2:])

    def _mirror(self, container: str) -> None:
        """Flip the states inside, if that shortens the arrows that come in and go out."""
        if not (leaving := self._leaving[container]):
            return
        cells, (left, top) = self._cells[container], self.origin(container)
        room = cells[container]
        far = [Rect(*self.origin(end), *self.shown(end)[2:]).centre for _, end in leaving]

        def flipped(sideways: bool, upside_down: bool) -> dict[str, Rect]:
            return {
                one: cell._replace(
                    x=room.x + room.right - cell.right if sideways else cell.x,
                    y=room.y + room.bottom - cell.bottom if upside_down else cell.y,
                )
                for one, cell in cells.items()
            }

        def length(flips: tuple[bool, ...]) -> float:
            tried = flipped(*flips)
            near = [tried[child].moved(left, top).centre for child, _ in leaving]
            spans = [abs(a - c) + abs(b - d) for (a, b), (c, d) in zip(near, far, strict=True)]
            return sum(spans) + 60 * sum(flips)  # Unflipped, it reads from the top left.

        self._fill(container, flipped(*min(product((False, True), repeat=2), key=length)))
