"""The networks' sizes and training settings, as chosen on the tuning texts."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class NetworkRecipe:
    seconds: float = 150.0  # the CPU time that a run may take
    width: int = 128  # of the embeddings, which the output layer shares
    hidden: int = 256  # of the LSTM's state, or the transformer's feed-forward layer
    layers: int = 1
    rows: int = 16  # sequences in a batch
    span: int = 32  # words in each of them
    dropout: float = 0.4  # on the inputs and the outputs
    inner_dropout: float = 0.3  # on recurrent weights, or on each residual branch
    word_dropout: float = 0.1  # the share of input words that are blanked
    rate: float = 0.006  # AdamW's learning rate
    muon_rate: float = 0.0  # Muon's, for the hidden matrices; 0 leaves them to AdamW
    decay: float = 0.4  # weight decay

    def changed(self, changes: str) -> "NetworkRecipe":
        """A copy with some settings changed, which are given as "rows=8,rate=0.01"."""
        pairs = (change.split("=") for change in changes.split(",") if change)
        typed = {name: type(getattr(self, name))(value) for name, value in pairs}
        return replace(self, **typed)


FOR_BOOKS = {
    "lstm": NetworkRecipe(),
    "transformer": NetworkRecipe(
        hidden=512,
        layers=2,
        rows=8,
        span=64,
        inner_dropout=0.2,
        rate=0.003,
        muon_rate=0.003,
        decay=0.3,
    ),
}
# Twenty times the text and few passes over it call for wider networks and less dropout.
_LONG = NetworkRecipe(seconds=1200.0, word_dropout=0.04, rate=0.004, decay=0.1)
FOR_TREEBANK = {
    "lstm": replace(
        _LONG, width=192, hidden=384, rows=32, dropout=0.2, inner_dropout=0.15
    ),
    "transformer": replace(
        _LONG,
        width=192,
        hidden=512,
        layers=2,
        span=64,
        dropout=0.15,
        inner_dropout=0.1,
        muon_rate=0.004,
    ),
}
