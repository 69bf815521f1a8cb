"""The calibrated method with a fit of format 1, which always goes over the whole corpus."""

from collections.abc import Iterator
from dataclasses import replace

from meshdex.arrays import Floats
from meshdex.block import Block
from meshdex.methods.calibrated.background import Background
from meshdex.methods.fits import static_space
from meshdex.methods.format_1.names import CorpusFeature
from meshdex.methods.format_1.scorer import OldScorer, OldScoring
from meshdex.reindex.passes import gathered
from meshdex.reindex.work import Scored, Work


def score(work: Work, scorer: OldScorer, background: Background) -> Iterator[Scored]:
    scoring = OldScoring(scorer, background, work.targets, static_space())

    def judge_all(block: Block) -> tuple[Scored, Floats, Floats]:
        pairs, evidence = scoring.first_stage(block, exhaustive=True, survey=False)
        return (block.keys, pairs), evidence.carried[CorpusFeature.FIRST_LOGIT], pairs.score

    if (share := work.settings.prevalence) is not None:
        for (keys, pairs), chances in gathered.probabilities(work, judge_all, background, share):
            yield keys, replace(pairs, score=chances)
        return
    judged, scored = work.spill(), work.spill()
    for block in work.blocks():
        found = scoring.first_stage(block, exhaustive=work.exhaustive, survey=True)
        judged.append((block.keys, *found))
    for keys, pairs, evidence in judged:
        work.advance(0)
        pairs = scoring.second_stage(pairs, evidence)
        scoring.count_for_cuts(pairs[evidence.counted])
        scored.append((keys, pairs))
    work.cut_at(scoring.cuts())
    yield from scored
