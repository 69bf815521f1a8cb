"""The calibrated method: score each pair, then correct by what the whole corpus showed."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import fields

from meshdex.arrays import Ints
from meshdex.methods.calibrated.corpus import Evidence
from meshdex.methods.calibrated.names import CARRIED
from meshdex.methods.calibrated.prevalence import PROBABILITIES, count_into, cuts
from meshdex.methods.calibrated.profiles import Profiles
from meshdex.methods.calibrated.scorer import Scoring
from meshdex.methods.columns import Columns
from meshdex.methods.targets import Pairs
from meshdex.reindex.work import Scored, Spill, Work
from meshdex_client.errors import StorageError

_PAIR_ARRAYS = len(fields(Pairs))
_ENRICHED = (
    "Much of this corpus is close to it, so it is taken to be one of the corpus's subjects and "
    "weaker evidence counts. If it is narrower than that subject, raise the threshold."
)


def score(work: Work) -> Iterator[Scored]:
    fit = work.workspace.fit
    if fit.warning:
        work.warn_all(fit.warning)
    scoring = Scoring(fit.scorer, fit.background, work.targets)
    survey = scoring.survey
    for row, state in zip(survey.sums, work.states, strict=True):
        if work.after and state is not None:
            if len(state) != len(row):
                raise StorageError(
                    "A descriptor's saved sums are damaged. `reindex --all` redoes it."
                )
            row += state

    with closing(Spill(work.workspace)) as scored:
        for keys, pairs, evidence in _first_stage(work, scoring):
            pairs, counted = scoring.second_stage(pairs, evidence), evidence.counted
            count_into(
                survey.probabilities, pairs.descriptor[counted], pairs.score[counted], PROBABILITIES
            )
            scored.append([keys, *pairs.arrays()])
        given = work.settings.threshold
        work.thresholds[:] = cuts(survey.probabilities) if given is None else given
        work.states = list(survey.sums)
        for column in scoring.enriched_shares().nonzero()[0]:
            work.warnings[column].append(_ENRICHED)
        for keys, *arrays in scored:
            yield keys, Pairs(*arrays)


def _first_stage(work: Work, scoring: Scoring) -> Iterator[tuple[Ints, Pairs, Evidence]]:
    """Yields nothing until every document has been surveyed."""
    with closing(Spill(work.workspace)) as spill:
        for block in work.blocks():
            pairs, evidence = scoring.first_stage(block, exhaustive=work.exhaustive, survey=True)
            head = (block.keys, evidence.carried.matrix, evidence.counted)
            spill.append([*head, *pairs.arrays(), *evidence.profiles.arrays()])
        for keys, values, counted, *rest in spill:
            work.advance(0)
            pairs, profiles = Pairs(*rest[:_PAIR_ARRAYS]), Profiles.from_arrays(rest[_PAIR_ARRAYS:])
            carried = Columns(CARRIED, values)
            yield (
                keys,
                pairs,
                Evidence(pairs.document, pairs.descriptor, carried, counted, profiles),
            )
