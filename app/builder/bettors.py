"""The sample bettors for the page's menu, and the pars that they set."""

import json
from typing import Any

import agora
from agora.bettors import from_file
from agora.core.progress import finish
from builder import APP, CACHE, ROOT, BuildError
from builder.stamps import market_files, refresh
from tour.beat.challenges import CHALLENGES, PLACES, SAMPLES, Challenge
from tour.beat.scoring import read_alone

FILES = {name: ROOT / "examples" / f"{name}.py" for name in SAMPLES}


def par(challenge: Challenge) -> float:
    """What the challenge's sample saves, scored as the page would score it."""
    opponent = challenge.opponent
    house = finish(read_alone(agora.corpus(opponent.book), opponent.settings))
    account, _ = finish(house.score(from_file(FILES[challenge.sample])))
    if (saved := round(account.bits_per_word_saved, PLACES)) <= 0:
        raise BuildError(f"{challenge.sample}.py saves nothing, so it sets no par.")
    return saved


def samples_and_pars() -> dict[str, Any]:
    path = CACHE / "pars.json"

    def write() -> None:
        print("Scoring the sample bettors", flush=True)
        path.write_text(json.dumps({each.sample: par(each) for each in CHALLENGES}))

    code = (APP / "tour/beat" / name for name in ("challenges.py", "scoring.py"))
    refresh(path, [*market_files(), *code, *FILES.values()], write)
    sources = {name: file.read_text("utf-8") for name, file in FILES.items()}
    return {"samples": sources, "pars": json.loads(path.read_bytes())}
