"""The size and count limits, shared by a submission and every archive inside it."""

from collections import Counter

from codeoptix_core.model.errors import InputError
from codeoptix_core.model.limits import MEGABYTE, Limit

# Skipped files are outside the limits, but an archive takes time to pass over them.
_PASSED_OVER = 8


class OverLimitError(InputError):
    """Refuses the whole input, where a fault in an inner archive costs only that archive."""


class Tally:
    """A running total that is held to a limit, and knows which folder added the most."""

    def __init__(self, name: str, limit: Limit, times: int = 1) -> None:
        self._name, self._limit, self._times = name, limit, times
        self._left = limit.maximum * times * (1 if limit is Limit.FILES else MEGABYTE)
        self._folders: Counter[str] = Counter()

    def add(self, path: str, amount: int = 1) -> None:
        self._folders[path[: path.rfind("/") + 1]] += amount
        self._left -= amount
        if self._left >= 0:
            return
        excess = self._limit.excess
        if self._times > 1:
            excess = f"{self._times} times {excess}, counting what is skipped"
        folder = self._largest_folder()
        hint = f" Its largest folder is {folder}." if folder else ""
        raise OverLimitError(f"{self._name} is {excess}.{hint}")

    def _largest_folder(self) -> str:
        """Take the largest folder at the top, then go down while one holds most of the total."""
        found, inside, total = "", dict(self._folders), self._folders.total()
        for _ in range(Limit.DEPTH.maximum):
            children: Counter[str] = Counter()
            for folder, amount in inside.items():
                if folder != found:
                    children[folder[: folder.index("/", len(found)) + 1]] += amount
            largest, amount = max(children.items(), key=lambda item: item[1], default=("", 0))
            if amount <= (total / 2 if found else inside.get("", 0)):
                break
            found = largest
            inside = {folder: each for folder, each in inside.items() if folder.startswith(found)}
        return found


class Budget:
    def __init__(self, name: str) -> None:
        self.files = Tally(name, Limit.FILES)
        self.size = Tally(name, Limit.UNPACKED_MB)
        self.listed_files = Tally(name, Limit.FILES, _PASSED_OVER)
        self.listed_size = Tally(name, Limit.UNPACKED_MB, _PASSED_OVER)
        # Only the source files of tars, so that a bomb is refused before it is passed over.
        self.listed_code = Tally(name, Limit.UNPACKED_MB)
