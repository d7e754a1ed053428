"""Every constant of the rules, as a validated setting."""

from dataclasses import Field, dataclass, field, fields, replace
from numbers import Integral, Real
from typing import Any, TypeVar, cast

from agora.core.errors import AgoraError

T = TypeVar("T")


def _setting(default: T, meaning: str, **allowed: object) -> T:
    return field(default=default, metadata={"meaning": meaning, **allowed})


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The defaults are the classic rules. docs/rules.md explains each constant."""

    rules: str = _setting(
        "classic", "the rules of the market", among=("classic", "reformed")
    )

    # Pages and the exam
    page_words: int = _setting(600, "words on a page, roughly", within=(20, 10_000))
    seal_one_in: int = _setting(5, "one page in this many is sealed", within=(2, 100))
    exam_words: int = _setting(
        450, "words examined from the top of a sealed page", within=(1, 10_000)
    )

    # The market
    depth: int = _setting(5, "the longest context a trader may have", within=(0, 8))
    theta: float = _setting(
        4.0, "θ: a word dearer than this many bits opens a trader", within=(0, 100)
    )
    eta: float = _setting(0.1, "η: how fast trust moves", within=(0, 1))
    birth_trust: float = _setting(0.5, "a new trader's trust", within=(1e-6, 1e6))
    min_trust: float = _setting(0.01, "the floor on trust", within=(1e-6, 1e6))
    max_trust: float = _setting(100.0, "the ceiling on trust", within=(1e-6, 1e6))
    maker_stake: float = _setting(1.0, "the maker's stake", within=(1e-6, 1e6))
    letter_share: float = _setting(
        31 / 32, "the speller's share for a–z and the end", within=(0.01, 0.999)
    )
    sleep_every: int = _setting(
        60_000, "S: words before the first sleep (0: never)", within=(0, 10**12)
    )
    sleep_schedule: str = _setting(
        "doubling",
        "sleep again when the words read have doubled, or after every S words",
        among=("doubling", "fixed"),
    )

    # The analyst
    analyst: bool = _setting(True, "whether the analyst bets")
    analogues: int = _setting(
        8, "similar words that the analyst consults", within=(1, 64)
    )
    analogue_pool: int = _setting(
        128, "analogues come from this many commonest words", within=(2, 20_000)
    )
    thin_depth: int = _setting(
        1, "the analyst bets when no trader is deeper than this", within=(0, 8)
    )
    analyst_caution: float = _setting(
        0.5, "the base rate's share of its belief", within=(0.001, 1)
    )
    analyst_stake: float = _setting(
        0.1, "A: the analyst's first stake", within=(1e-6, 1e6)
    )
    min_analyst_stake: float = _setting(0.001, "the floor on A", within=(1e-6, 1e6))
    max_analyst_stake: float = _setting(1000.0, "the ceiling on A", within=(1e-6, 1e6))
    role_dimensions: int = _setting(
        256, "the length of a role vector", within=(16, 1024)
    )
    role_window: int = _setting(
        2, "neighbours on each side that shape a role", within=(1, 7)
    )

    # The reforms, which act only under the reformed rules. The analyst above is one of
    # them.
    escapes: bool = _setting(True, "reform: traders fall back on their parents")
    speller: bool = _setting(True, "reform: the speller learns")
    recent: bool = _setting(True, "reform: bettors on the page so far")
    skips: bool = _setting(True, "reform: bettors on contexts with a gap")
    endings: bool = _setting(True, "reform: bettors go by word endings")
    match: bool = _setting(True, "reform: a bettor who quotes an earlier passage")
    evidence: bool = _setting(True, "reform: stakes depend on the evidence")
    readout: bool = _setting(
        True, "reform: on a long text, a bettor goes by word vectors"
    )
    library: bool = _setting(
        True, "reform: on a long text, earlier contexts vote by nearness"
    )
    light_sleep: bool = _setting(
        True, "reform: sleep takes only the traders who have seldom sat"
    )
    milestones: bool = _setting(
        True, "reform: taste and sit the exam at milestones, and not at every page"
    )

    # Curiosity
    order: str = _setting(
        "curious", "how the next page is chosen", among=("curious", "page", "novelty")
    )
    taste_words: int = _setting(
        80, "words tasted from the top of an unread page", within=(1, 10_000)
    )
    taste_memory: int = _setting(
        8, "m is the mean of this many chosen tastes", within=(1, 1000)
    )
    stretch: float = _setting(
        1.0, "curiosity aims this many bits above m", within=(-100, 100)
    )
    guard: bool = _setting(True, "whether noise is refused")
    wary_guard: bool = _setting(
        True, "noise is known by its letters (off: every page set aside is noise)"
    )
    noise_margin: float = _setting(
        4.0, "a page this many bits above m is set aside", within=(0, 100)
    )
    guard_from: int = _setting(
        4, "the first choice at which pages are set aside", within=(2, 1000)
    )

    def __post_init__(self) -> None:
        for each in fields(self):
            value = _checked(each, getattr(self, each.name))
            object.__setattr__(self, each.name, value)
        for names in (
            ("birth_trust", "min_trust", "max_trust"),
            ("analyst_stake", "min_analyst_stake", "max_analyst_stake"),
        ):
            start, floor, ceiling = (getattr(self, name) for name in names)
            if not floor <= start <= ceiling:
                raise AgoraError("{} must lie between {} and {}.".format(*names))

    def changed(self, /, **changes: Any) -> "Settings":
        """A copy with some settings changed. Values may be text, as in a link.

        >>> Settings().changed(theta="6", analyst="off").differences()
        {'theta': 6.0, 'analyst': False}
        """
        defaults = {setting.name: setting.default for setting in fields(self)}
        if unknown := sorted(changes.keys() - defaults.keys()):
            raise AgoraError(
                f"There is no setting called {unknown[0]!r}. "
                f"Choose from: {', '.join(defaults)}."
            )
        return replace(
            self,
            **{name: _parsed(value, defaults[name]) for name, value in changes.items()},
        )

    def next_sleep(self, words_read: int) -> int | None:
        """How many words will have been read at the next sleep, if one is to come.

        >>> [Settings().next_sleep(words) for words in (0, 60_000, 130_000)]
        [60000, 120000, 240000]
        """
        if not self.sleep_every:
            return None
        days = words_read // self.sleep_every
        doubling = self.sleep_schedule == "doubling"
        return self.sleep_every * (1 << days.bit_length() if doubling else days + 1)

    def differences(self) -> dict[str, Any]:
        """The settings that are not at their defaults."""
        return {
            each.name: value
            for each in fields(self)
            if (value := getattr(self, each.name)) != each.default
        }

    def __repr__(self) -> str:
        """The call that makes these settings, which names only those that differ."""
        changes = (f"{name}={value!r}" for name, value in self.differences().items())
        return f"Settings({', '.join(changes)})"


_SWITCH = {"on": True, "true": True, "off": False, "false": False}


def _parsed(value: Any, default: object) -> Any:
    """Text read as the default's type. `_checked` refuses whatever cannot be."""
    if not isinstance(value, str):
        return value
    if isinstance(default, bool):
        return _SWITCH.get(value.lower(), value)
    try:
        return type(default)(value) if isinstance(default, int | float) else value
    except ValueError:
        return value


def _checked(setting: Field[Any], value: Any) -> object:
    """The value as a plain Python type, if it is allowed."""
    name, default, allowed = setting.name, setting.default, setting.metadata
    if isinstance(default, bool):
        if isinstance(value, bool):
            return value
        wanted = "on or off"
    elif isinstance(default, int | float):
        low, high = allowed["within"]
        kind, noun = (
            (Integral, "whole number") if isinstance(default, int) else (Real, "number")
        )
        if (
            isinstance(value, kind)
            and not isinstance(value, bool)
            and low <= value <= high
        ):
            return type(default)(cast("float", value))
        wanted = f"a {noun} from {low:,} to {high:,}"
    else:
        if value in allowed["among"]:
            return value
        wanted = "one of " + ", ".join(allowed["among"])
    raise AgoraError(f"{name} must be {wanted}, not {value!r:.40}.")
