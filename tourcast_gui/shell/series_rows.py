"""The rows of the list of series: its tree as far as it is unfolded, or a search's finds."""

from dataclasses import dataclass

from tourcast.project.model import Project
from tourcast.project.outline import Outline

_SHOWN_WHOLE = 30  # series: a larger project starts with only its first total unfolded


@dataclass(frozen=True)
class Row:
    name: str
    total: str | None = None  # under which it stands
    depth: int = 0
    is_open: bool | None = None  # None: there is nothing to unfold


class Tree:
    def __init__(self, project: Project, key: str | None, folds: dict[str, bool]) -> None:
        """`folds` holds whether a total is open, where the planner has said so. It is shared."""
        self.outline, self._folds = Outline(project, key), folds
        self._names = list(project.by_name)

    def rows(self, words: list[str]) -> list[Row]:
        if words:
            return [Row(n) for n in self._names if all(word in n.casefold() for word in words)]
        children, roots, rows = self.outline.children, self.outline.roots, []
        waiting: list[tuple[str, str | None, int]] = [(name, None, 0) for name in reversed(roots)]
        while waiting:
            name, total, depth = waiting.pop()
            is_usually_open = len(self._names) <= _SHOWN_WHOLE or name == roots[0]
            is_open = self._folds.get(name, is_usually_open) if name in children else None
            rows.append(Row(name, total, depth, is_open))
            if is_open:
                waiting += [(part, name, depth + 1) for part in reversed(children[name])]
        return rows

    def reveal(self, name: str) -> None:
        """Unfold the totals over its first place in the tree."""
        paths: list[tuple[str, ...]] = [(root,) for root in reversed(self.outline.roots)]
        while paths:
            if (path := paths.pop())[-1] == name:
                self._folds.update(dict.fromkeys(path[:-1], True))
                return
            paths += [(*path, part) for part in reversed(self.outline.children.get(path[-1], ()))]
