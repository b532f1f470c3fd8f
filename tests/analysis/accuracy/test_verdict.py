import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from dectree.analysis.accuracy.chance import lead_over_chance, noise_margin, within_noise
from dectree.analysis.accuracy.folds import later_folds, make_folds
from dectree.analysis.accuracy.scoring import Predictions, Tally, share_range
from dectree.analysis.accuracy.verdict import Band, Verdict, judge
from dectree.analysis.flags import default_flags, flag


def predictions(risk, risky, fold=None, student=None):
    risk, rows = np.asarray(risk, float), np.arange(len(risk))
    fold, student = rows * 0 if fold is None else fold, rows if student is None else student
    return Predictions(risk, flag(risk), np.asarray(risky, bool), fold, student)


def calibrated(n, seed):
    rng = np.random.default_rng(seed)
    risk = rng.beta(0.6, 1.6, n).round(2)
    return predictions(risk, rng.random(n) < risk, np.arange(n) % 5)


def test_figures_agree_with_scikit_learn():
    made = calibrated(300, 0)
    tally, truth, said = made.tally, made.risky, made.flagged
    assert (tally.precision, tally.recall, tally.f1) == pytest.approx(
        metrics.precision_recall_fscore_support(truth, said, average="binary")[:3]
    )
    assert tally.accuracy == pytest.approx(metrics.accuracy_score(truth, said))
    assert predictions(made.risk, truth).auc == pytest.approx(metrics.roc_auc_score(truth, made.risk))
    assert tally.always_pass.accuracy == pytest.approx(1 - truth.mean())
    assert np.isnan(Tally(10, 2).precision)


@pytest.mark.parametrize(("part", "whole"), [(0, 12), (14, 20), (300, 301)])
def test_ranges_are_wilsons(part, whole):
    expected = stats.binomtest(part, whole).proportion_ci(method="wilson")
    assert share_range(part, whole) == pytest.approx(tuple(expected), abs=1e-4)


def test_a_level_that_differs_between_folds_is_no_signal():
    fold = np.arange(200) // 40
    risky = np.arange(200) % 40 < 4 + 6 * fold
    made = predictions(0.1 + 0.1 * fold, risky, fold)
    assert metrics.roc_auc_score(risky, made.risk) > 0.7
    assert (made.auc, judge(made).kind) == (0.5, "chance")


def test_the_lead_is_mann_whitneys_for_even_classes():
    rng = np.random.default_rng(0)
    risky = np.arange(80) % 2 == 0
    risk = (rng.random(80) + 0.3 * risky).round(1)
    test = stats.mannwhitneyu(risk[risky], risk[~risky], use_continuity=False, alternative="greater")
    assert lead_over_chance(predictions(risk, risky)) == pytest.approx(stats.norm.isf(test.pvalue))


def test_copies_of_a_student_add_no_evidence():
    once = calibrated(60, 1)
    rows = np.repeat(np.arange(60), 6)
    copied = predictions(once.risk[rows], once.risky[rows], once.fold[rows], rows)
    strangers = predictions(once.risk[rows], once.risky[rows], once.fold[rows])
    assert lead_over_chance(copied) == pytest.approx(lead_over_chance(once), rel=0.12)
    assert lead_over_chance(strangers) > 2 * lead_over_chance(once)


def test_one_lucky_hit_on_a_rare_result_is_no_signal():
    risk, risky = np.zeros(400), np.zeros(400, bool)
    risk[:2], risky[1:11] = 1, True
    assert stats.mannwhitneyu(risk[risky], risk[~risky]).pvalue < 0.001
    assert not judge(predictions(risk, risky)).useful


def test_the_sentence_scales_to_the_list_in_hand():
    verdict = Verdict("useful", 2000, 440, bands=(Band(0.5, 400, 280), Band(0, 1600, 160)), event="fail")
    risk = np.array([0.99] * 20 + [0.01] * 60)
    assert verdict.expect(risk, risk > 0.5).text == (
        "Of 20 students flagged, expect about 14 to fail (likely 10 to 18); "
        "about 6 who fail will be missed (likely 1 to 11)."
    )
    assert verdict.expect(risk, np.arange(80) < 10).missed == pytest.approx(13)
    assert verdict.expect(risk, risk > 1).text.startswith("With nobody flagged, about 20 who fail")


def test_without_a_list_in_hand_the_outlook_is_for_twenty():
    outlook = Verdict("useful", 1000, 200, 200, 140, event="drop out").outlook
    assert outlook.startswith(
        "For example, of 20 students flagged, expect about 14 to drop out (likely 10 to 18); about 6 who"
    )


def test_expected_ranges_hold_what_then_happens():
    held = []
    for seed in range(60):
        now = calibrated(120, 1000 + seed)
        expected, tally = judge(calibrated(200, seed)).expect(now.risk, now.flagged), now.tally
        held.append(expected.hits_range.low <= tally.hits <= expected.hits_range.high)
        held.append(expected.missed_range.low <= tally.missed <= expected.missed_range.high)
    assert np.mean(held) >= 0.9


@pytest.mark.parametrize("n", [20, 47, 3000])
def test_bands_cover_everybody_and_single_nobody_out(n):
    verdict = judge(calibrated(n, 3))
    shares = [band.at_risk / band.students for band in verdict.bands]
    assert sum(band.students for band in verdict.bands) == n
    assert min(band.students for band in verdict.bands) >= 15
    assert shares == sorted(shares, reverse=True)


def test_noise_is_a_paired_t_test_with_nadeau_and_bengios_correction():
    first, second = np.random.default_rng(0).normal(0.8, 0.03, (2, 10))
    plain = stats.ttest_rel(first, second).confidence_interval()
    widened = (plain.high - plain.low) / 2 * (1 + 10 / 4) ** 0.5
    assert noise_margin(np.column_stack([first, second]), 5) == pytest.approx(widened)
    assert within_noise(first, first, 5)
    assert not within_noise(first + 0.2, second, 5)


def test_folds_keep_students_whole_and_results_even():
    students = np.random.default_rng(0).integers(0, 90, 300)
    risky = students < 11
    folds = make_folds(risky, students)
    assert sorted(np.concatenate([fold.test for fold in folds])) == list(range(300))
    for fold in folds:
        assert not set(students[fold.learn]) & set(students[fold.test])
        assert len(set(students[fold.test][risky[fold.test]])) in (2, 3)


@pytest.mark.parametrize(("returning", "parts"), [(5, 1), (100, 5)])
def test_a_later_term_shares_no_student_with_the_earlier(returning, parts):
    students = np.concatenate([np.arange(100), np.arange(100) + 100 - returning])
    earlier = np.arange(200) < 100
    folds = later_folds(earlier, ~earlier, students)
    assert len(folds) == parts
    assert sorted(np.concatenate([fold.test for fold in folds])) == list(range(100, 200))
    for fold in folds:
        assert earlier[fold.learn].all()
        assert len(fold.learn) >= 80
        assert not set(students[fold.learn]) & set(students[fold.test])


def test_models_that_tell_nobody_apart_flag_nobody():
    model = np.arange(100) // 20
    assert not default_flags(0.3 + model / 1000, np.zeros(100, bool), model).any()
