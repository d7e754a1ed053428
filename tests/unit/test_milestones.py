"""A reformed run tastes and sits the exam at milestones, in slices."""

import json
import zipfile
from io import BytesIO

import pytest
from pytest import approx

from agora import Run, saved
from agora.bookmark import Bookmark

SMALL = {"rules": "reformed", "page_words": 100, "exam_words": 40, "taste_words": 10}


def new_run(words, **changes):
    return Run(words[:3000], **SMALL | changes)


def test_a_point_has_the_latest_sitting_and_says_if_that_was_its_own(shakespeare):
    sparing, every = (
        new_run(shakespeare, order="page", milestones=on).finish()
        for on in (True, False)
    )
    assert all(point.exam_sat for point in every.curve)
    pages = list(zip(sparing.curve, every.curve, strict=True))
    before, latest = 0, None
    for point, exact in pages:
        doubled = point.words_read.bit_length() > before.bit_length()
        assert point.exam_sat == (doubled or point is sparing.curve[-1])
        before = point.words_read
        latest = exact.exam_bits_per_word if point.exam_sat else latest
        assert point.exam_bits_per_word == approx(latest)
    assert sparing.bits_per_word == approx(latest) == approx(every.bits_per_word)


def test_a_taste_is_the_price_at_the_first_choice_since_a_milestone(shakespeare):
    run, size, fresh = new_run(shakespeare), None, None
    tops = [page[:10] for page in run.pages]
    while not run.done:
        if size != (size := run.market.words_read.bit_length()):
            fresh = [run.market.price_pages([top]).mean() for top in tops]
        run.step()
        tastes = run.last_choice.tastes
        assert tastes == approx({page: fresh[page] for page in tastes})


def test_the_exam_follows_added_pages_and_sleeps_and_ends_a_run_left_with_noise(
    shakespeare,
):
    run = new_run(shakespeare, sleep_every=1600)
    run.plant_noise(1, letters=(9, 9))
    for _ in range(7):
        run.step()
    run.add(shakespeare[5000:5050])
    assert run.step().exam_sat
    result = run.finish()
    slept = next(at for at, point in enumerate(run.curve) if point.words_read >= 1600)
    assert [point.exam_sat for point in run.curve[slept - 1 : slept + 2]] == [1, 1, 0]
    assert result.noise_pages == 1
    assert result.curve[-1].exam_bits_per_word == approx(result.bits_per_word)


def test_a_step_may_be_dropped_after_any_slice(shakespeare, monkeypatch):
    monkeypatch.setattr("agora.reading.repricing.SLICE_WORDS", 100)
    whole, sliced, stages = new_run(shakespeare), new_run(shakespeare), set()
    while not sliced.done:
        if progress := next(sliced.stepping(), None):
            stages.add(progress.stage)
    assert stages == {"Tasting", "Reading", "Sitting the exam"}
    assert sliced.finish() == whole.finish()


@pytest.mark.parametrize("version", [2, 3])
def test_a_bookmark_between_milestones_resumes(shakespeare, version):
    first = new_run(shakespeare)
    for _ in range(13):
        first.step()
    data = saved.to_bytes(first.market, Bookmark.of(first))
    later = Run(shakespeare[:3000], market=saved.from_bytes(data))
    if version == 2:  # which kept no tastes, and sat the exam after every page
        header = json.loads(zipfile.ZipFile(BytesIO(data)).read(saved.HEADER))
        del header["bookmark"]["tastes"], header["bookmark"]["tasted_at"]
        for point in header["bookmark"]["curve"]:
            del point["exam_sat"]
        with zipfile.ZipFile(packed := BytesIO(), "w") as archive:
            archive.writestr(saved.HEADER, json.dumps(header | {"version": 2}))
        data = packed.getvalue()
    assert saved.bookmark_from_bytes(data, "the file").resume(later)
    assert later.finish().words_read == first.finish().words_read
    assert (later.curve == first.curve) == (version == 3)
