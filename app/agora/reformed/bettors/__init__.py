"""The reformed bettors, a file each. To seat a new one, add it to REGISTERED."""

from agora.reformed.bettor import HouseBettor
from agora.reformed.bettors.analyst import RoleAnalyst
from agora.reformed.bettors.echo import Echo
from agora.reformed.bettors.ending import AfterEnding
from agora.reformed.bettors.library import WordLibrary
from agora.reformed.bettors.maker import BaseRateMaker
from agora.reformed.bettors.match import Match
from agora.reformed.bettors.readout import VectorReadout
from agora.reformed.bettors.recent import Lately, ThisPage
from agora.reformed.bettors.role import AfterRole
from agora.reformed.bettors.skipper import Skipper
from agora.reformed.bettors.trader import SuffixTrader

# A bettor may use what those above it leave on the tables. The maker must be first.
REGISTERED: list[type[HouseBettor]] = [
    BaseRateMaker,
    RoleAnalyst,
    VectorReadout,
    WordLibrary,
    ThisPage,
    Lately,
    Echo,
    Match,
    SuffixTrader,
    Skipper,
    AfterRole,
    AfterEnding,
]
