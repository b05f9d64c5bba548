"""Which column plays which role."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

from cluster_label.files.table import BadRow, listed, shown

_LONGEST_NAME = 200
_REMARK = re.compile(r"[(\[【][^(\[【]*[)\]】]\s*$")


@lru_cache(maxsize=1 << 14)
def name_key(name: str) -> str:
    """A column's name without case, width, spaces and punctuation: "Shop_Name" is "shopname"."""
    return re.sub(
        r"[\s_.\-()\[\]【】*※・、,\ufeff\u200b]", "", unicodedata.normalize("NFKC", name).casefold()
    )


@dataclass(frozen=True)
class Role:
    name: str
    convert: Callable[[Any], Any]
    tiers: tuple[str, ...] = ()
    """Other names for it, the likeliest first."""
    gathers: bool = False
    """Whether it takes all columns that fit, numbered ones too (タグ1, タグ2)."""
    keeps_column: bool = False
    """Whether it takes only a part of the column, which therefore stays a field."""
    is_users: bool = False
    """Whether the user made it, for a column of this name. Only `name` and `area` may share that column."""

    @cached_property
    def ranks(self) -> dict[str, int]:
        tiers = (name_key(self.name), *self.tiers)
        return {name: rank for rank, tier in enumerate(tiers, 1) for name in tier.split()}

    def rank(self, column: str) -> int | None:
        """How well the column fits, 0 being best. A name with a remark, such as 予算(円), ranks last."""
        if column == self.name:
            return 0
        if len(column) > _LONGEST_NAME:
            return None
        if rank := self.ranks.get(name_key(column)):
            return rank
        stem = name_key(_REMARK.sub("", unicodedata.normalize("NFKC", column)))
        rank = self.ranks.get(stem.rstrip("0123456789") if self.gathers else stem)
        return rank and rank + len(self.tiers) + 1


@dataclass(frozen=True)
class Schema:
    """The roles that a reader looks for."""

    roles: tuple[Role, ...]
    needs: tuple[tuple[str, ...], ...]
    """Groups of roles. A row needs a column for one role of each group."""
    main: str = ""
    """The role of plain lines, and of a file's only column of text."""
    given: Mapping[str, str] = field(default_factory=dict)
    """The columns that the user named. "" is none."""

    def candidates(self, role: Role, columns: Collection[str]) -> list[str]:
        """The columns that fit the role best."""
        if role.name in self.given:
            return _named(self.given[role.name], columns, role.gathers)
        taken = {column for name in self.given.values() for column in _named(name, columns, False)}
        if not role.is_users and role.name not in ("name", "area"):
            taken.update(c for other in self.roles if other.is_users for c in self.candidates(other, columns))
        ranks = {
            column: rank
            for column in columns
            if (rank := role.rank(column)) is not None and column not in taken
        }
        best = min(ranks.values(), default=0)
        return [column for column, rank in ranks.items() if rank == best or (role.gathers and best > 0)]

    def score(self, columns: Collection[str]) -> int:
        """How many roles the columns name."""
        return sum(1 for role in self.roles if self.candidates(role, columns))

    def knows(self, column: str) -> bool:
        """Whether the user named the column, or its whole name is a role's."""
        is_given = any(_named(name, [column], False) for name in self.given.values())
        return is_given or any(name_key(column) in role.ranks for role in self.roles)

    def is_served_by(self, columns: Collection[str]) -> bool:
        return not self._unmet({role.name for role in self.roles if self.candidates(role, columns)})

    def _unmet(self, roles: Collection[str]) -> list[str]:
        return [group[0] for group in self.needs if not any(role in roles for role in group)]

    def assign(self, columns: Collection[str]) -> dict[str, list[str]]:
        """The columns of each role that has any."""
        assigned = {}
        for role in self.roles:
            found = self.candidates(role, columns)
            if len(found) > 1 and not role.gathers:
                raise BadRow(
                    f"{role.name} could be any of {listed(found)}. Choose with the option `columns`, as "
                    f"{role.name}=NAME. The columns are {listed(columns)}"
                )
            if found:
                assigned[role.name] = found
        for name in self._unmet(assigned):
            remedy = f"Name one with the option `columns`, as {name}=NAME"
            if name == "area":
                remedy = f"{remedy}, or give the option `area` if all are in one"
            raise BadRow(f"found no column for {name}. {remedy}. The columns are {listed(columns) or 'none'}")
        return assigned

    def check_given(self, columns: Collection[str]) -> None:
        roles = {role.name: role for role in self.roles}
        for name, column in self.given.items():
            if name not in roles:
                fault = f"there is no role {shown(name)}"
            elif column and not self.candidates(roles[name], columns):
                fault = f"there is no column {shown(column)}"
            else:
                continue
            raise BadRow(
                f"the option `columns`, as {shown(name)}={shown(column)}: {fault}. "
                f"The roles are {listed(roles)}. The columns are {listed(columns)}"
            )


def _named(name: str, columns: Iterable[str], several: bool) -> list[str]:
    if not name:
        return []
    if name in columns:
        return [name]
    keys = {name_key(part) for part in (name, *name.split(",") * several)}
    return [column for column in columns if len(column) <= _LONGEST_NAME and name_key(column) in keys]
