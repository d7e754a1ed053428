"""Every live figure. index.html has a mount for each, by name."""

from tour import bar
from tour.figure import Figure
from tour.steps import (
    analyst,
    ask,
    book,
    curiosity,
    exam,
    flow,
    game,
    kept,
    library,
    own,
    pond,
    price,
    proof,
    reforms,
    replay,
    sleep,
    tree,
)

BAR = (bar.Controls.name, bar.Meter.name)  # always on screen
CHROME = (*BAR, bar.SettingsForm.name)
FIGURES: tuple[type[Figure], ...] = (
    bar.Controls,
    bar.Meter,
    bar.SettingsForm,
    price.Price,
    book.PageMap,
    flow.Flow,
    exam.ExamChart,
    curiosity.Tastes,
    curiosity.Orders,
    ask.NextWord,
    ask.Writer,
    game.Game,
    replay.Replay,
    tree.FamilyTree,
    sleep.Sleeps,
    analyst.Neighbours,
    analyst.WordOrder,
    analyst.Stake,
    own.Surprise,
    kept.Kept,
    pond.Ripples,
    pond.Dendrogram,
    library.Library,
    library.PondWriter,
    library.Ladder,
    reforms.Reforms,
    proof.Proof,
)
