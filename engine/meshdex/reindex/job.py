"""Carry out a planned re-index: make each pass, store its assignments, and write the report."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import asdict, replace
from importlib import import_module
from pathlib import Path

import numpy as np

from meshdex.corpus import stored_id
from meshdex.maintenance.describing import info
from meshdex.methods.registry import ASSIGNING
from meshdex.methods.targets import Pairs
from meshdex.progress import Progress
from meshdex.reindex.findings import Findings, Gatherer
from meshdex.reindex.planning import Pass, Plan
from meshdex.reindex.report import write_report
from meshdex.reindex.work import Scored, Spill, Work
from meshdex.store import assignments, descriptors, following
from meshdex.workspace import Workspace
from meshdex_client._arguments import Reindex
from meshdex_client.errors import InputError, StorageError
from meshdex_client.results import Outcome, ReindexSummary

logger = logging.getLogger(__name__)


def reindex(
    workspace: Workspace, plan: Plan, asked: Reindex, report: Path | None, progress: Progress
) -> ReindexSummary:
    """A pass whose settings can't work changes nothing. Its error is raised after the others."""
    done = 0

    def advance(more: int) -> None:
        nonlocal done
        done += more
        progress(done, plan.documents_to_score)

    gold = None if asked.gold is None else _by_document(asked.gold)
    outcomes: list[Outcome] = []
    findings: list[Findings] = []
    failures: list[InputError] = []
    for one in plan.passes:
        with workspace.catalog.read() as db:
            stored = descriptors.by_ids(db, one.ids)
        found = [stored[descriptor_id].descriptor for descriptor_id in one.ids]
        work = Work(
            workspace=workspace,
            targets=workspace.targets(found, name_only=one.settings.name_only),
            settings=one.settings,
            after=one.after,
            through=plan.through,
            states=[item.state for item in one.followed],
            gold=gold,
            exhaustive=asked.exhaustive,
            advance=advance,
        )
        gatherer = Gatherer(work) if report else None
        try:
            made = _make_pass(work, one, plan.run, gatherer)
        except InputError as error:
            with workspace.catalog.write() as db:
                following.withdraw(db, one.ids)
            named = found[0].name + (f" and {len(found) - 1:,} more" if len(found) > 1 else "")
            failures.append(InputError(f"{error} Nothing was changed for {named}."))
            continue
        outcomes += made
        findings += gatherer.findings(made) if gatherer else ()
    if failures:
        raise failures[0]

    with workspace.catalog.write() as db:
        resumes = assignments.interrupted_runs(db, plan.run) if plan.does_pending else ()
        assignments.finish_run(db, plan.run, earlier_too=plan.does_pending or asked.everything)
    outcomes.sort(key=lambda outcome: outcome.descriptor_id)
    if report:
        _report(workspace, report, findings, resumed=bool(resumes))
    return ReindexSummary(plan.run, tuple(outcomes), resumes)


def _by_document(gold: Iterable[tuple[str, str]]) -> dict[str, set[str]]:
    labels: dict[str, set[str]] = {}
    for document_id, descriptor in gold:
        labels.setdefault(stored_id(document_id), set()).add(descriptor)
    return labels


def _make_pass(work: Work, one: Pass, run: int, gatherer: Gatherer | None) -> list[Outcome]:
    method = ASSIGNING[work.settings.method]
    blocks: Iterator[Scored] = import_module(f"{__package__}.passes.{method.identifier}").score(
        work
    )
    assigned = np.zeros(len(one.followed), dtype=np.int64)
    scored = 0
    with closing(Spill(work.workspace)) as spill:
        for keys, pairs in blocks:
            scored += len(keys)
            passed = pairs[pairs.score >= work.thresholds[pairs.descriptor]]
            assigned += np.bincount(passed.descriptor, minlength=len(assigned))
            spill.append([keys, *passed.arrays()])
            if gatherer:
                gatherer.see(keys, pairs)
        with work.workspace.catalog.write() as db:
            for followed, state in zip(one.followed, work.states, strict=True):
                assignments.clear(db, followed.descriptor_id, work.after, work.through)
                done = replace(
                    followed, through_key=work.through, settings=asdict(work.settings), state=state
                )
                following.advance(db, done)
            assignments.insert(db, _rows(work, spill), method.name, run)
    return [
        Outcome(d.id, d.name, method.name, float(cut), scored, int(count), tuple(warnings))
        for d, cut, count, warnings in zip(
            work.targets.descriptors, work.thresholds, assigned, work.warnings, strict=True
        )
    ]


def _rows(work: Work, spill: Spill) -> Iterator[assignments.Row]:
    for keys, *arrays in spill:
        for pair in Pairs(*arrays).rows():
            yield assignments.Row(
                descriptor_id=work.targets.descriptors[pair.descriptor].id,
                score=pair.score,
                sentence=pair.sentence,
                term=work.targets.term(pair.term),
                heading=pair.heading,
                document_key=int(keys[pair.document]),
            )


def _report(workspace: Workspace, path: Path, findings: list[Findings], *, resumed: bool) -> None:
    if not findings and path.is_file():
        logger.info("Nothing was re-indexed, so the report %s stays as it was.", path)
        return
    try:
        write_report(path, findings, info(workspace), resumed=resumed)
    except OSError as error:
        raise StorageError(
            f"The report {path} can't be written: {error.strerror}. The assignments are stored, "
            "and `meshdex export assignments` lists them."
        ) from error
