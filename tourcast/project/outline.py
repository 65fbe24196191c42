"""The series as a tree: each total above its parts, or above its breakdown by one key."""

from collections import defaultdict
from collections.abc import Iterator

from tourcast.project.model import Project


def first_root(project: Project) -> str | None:
    """The series at the top of the tree."""
    return next((_largest_first(project, name)[0] for name in project.by_name), None)


def _largest_first(project: Project, name: str) -> list[str]:
    """The series and all that are linked to it."""
    graph = project.graph
    return sorted(
        graph.group_of.get(name, [name]),
        key=lambda each: (-len(graph.leaves(each)), graph.depth(each), project.place_of[each]),
    )


class Outline:
    """Every series is in it. One that is a part of several totals is in it several times."""

    def __init__(self, project: Project, key: str | None = None) -> None:
        self._project, self._graph = project, project.graph
        self._by_leaves = {self._graph.leaves(name): name for name in self._graph.order}
        self.children = {
            total: (key and self._breakdown(total, key)) or parts
            for total, parts in project.totals.items()
        }
        self.roots = list(self._roots())

    def keys(self) -> list[str]:
        """Those by which a topmost total can be broken down."""
        tops = [name for name in self.roots if name in self.children]
        leaves = (min(self._graph.leaves(top)) for top in tops)
        names = dict.fromkeys(key for leaf in leaves for key in self._keys(leaf))
        return [key for key in names if any(self._breakdown(top, key) for top in tops)]

    def _keys(self, name: str) -> dict[str, str]:
        return dict(self._project.by_name[name].series.keys)

    def _breakdown(self, total: str, key: str) -> tuple[str, ...]:
        """Empty unless each member of the key has a total of its own there."""
        blocks, leaves = defaultdict(set), self._graph.leaves(total)
        for leaf in leaves:
            blocks[self._keys(leaf).get(key)].add(leaf)
        parts = [self._by_leaves.get(frozenset(block), "") for block in blocks.values()]
        if len(parts) < 2 or not all(parts) or None in blocks:
            return ()
        return tuple(sorted(parts, key=self._project.place_of.__getitem__))

    def _roots(self) -> Iterator[str]:
        """The largest total of each group, then whatever cuts across what is under it."""
        seen: set[str] = set()
        for first in self._project.by_name:
            for name in () if first in seen else _largest_first(self._project, first):
                if name not in seen:
                    yield name
                    waiting = [name]
                    for each in waiting:
                        seen.add(each)
                        waiting += self.children.get(each, ())
