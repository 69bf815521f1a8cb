"""Fit the calibrated scorer and the suggester on an index's own documents."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
from scipy.special import expit

from meshdex.arrays import Bools, batched
from meshdex.block import Block
from meshdex.encoding.presets import same_model
from meshdex.methods.calibrated import fitting
from meshdex.methods.calibrated.background import measure_background
from meshdex.methods.calibrated.examples import TrainingSet
from meshdex.methods.calibrated.network import fit_network
from meshdex.methods.fit_file import MOST_BYTES, Calibration, read_calibration
from meshdex.methods.suggestion import Features, SuggestionModel, model_input
from meshdex.methods.thresholds import best_f1
from meshdex.progress import Progress
from meshdex.store import documents, fits, following
from meshdex.suggest.suggester import Suggester
from meshdex.workspace import Workspace
from meshdex_client.errors import EncoderMismatchError, InputError

_MOST_DOCUMENTS = 20_000
_MOST_FOR_SUGGESTION = 3_000
# How many documents each block in turn may take its neighbours from; None is all of them. The
# model must also work in an index that is small or empty.
_POOLS = (None, None, 0, None, 400, None, None, 30)


def fit(workspace: Workspace, progress: Progress) -> bytes:
    with workspace.catalog.read() as db:
        # An article counts only for descriptors that existed in its year, so new ones teach most.
        keys = documents.newest_labelled_keys(db, _MOST_DOCUMENTS)
        batches = batched(sorted(keys), documents.BLOCK_DOCUMENTS)
        blocks = [Block(documents.by_keys(db, batch)) for batch in batches]
    if not blocks:
        raise InputError("Fitting needs documents with known headings, and this index has none.")
    training = TrainingSet(
        blocks, workspace.term_vectors, workspace.resolve, workspace.encoder.trained_descriptors
    )
    done = 0

    def step() -> None:
        nonlocal done
        done += 1
        progress(done, 2 * fitting.STEPS + 1)

    background = measure_background(blocks, workspace.resolve)
    scorer, any_encoder_scorer = [
        fitting.fit_scorer(training, background, vectors=v, step=step) for v in (True, False)
    ]
    suggestions = _fit_suggestions(Suggester(workspace, background), blocks, step)
    name, fingerprint = workspace.identity.name, workspace.fingerprint
    return Calibration(
        name, fingerprint, len(keys), background, scorer, any_encoder_scorer, *suggestions
    ).to_bytes()


def install_file(workspace: Workspace, file: Path | None) -> None:
    data = None
    if file is not None:
        try:
            with file.open("rb") as stream:
                data = stream.read(MOST_BYTES)
        except OSError as error:
            raise InputError(f"{file}: {error.strerror}.") from error
    install(workspace, data, str(file))


def install(workspace: Workspace, data: bytes | None, source: str) -> None:
    """Score with this fit from now on or, given None, with the shipped one."""
    if data is not None:
        calibration = read_calibration(data, source)
        if not same_model(calibration.fingerprint, workspace.fingerprint):
            raise EncoderMismatchError(
                f"{source} was fitted for the encoder {calibration.encoder}, and this index "
                f"has {workspace.identity.name}."
            )
    with workspace.catalog.write() as db:
        fits.replace(db, data)
        followed = following.everything(db).values()
        stale = [f for f in followed if f.settings and f.settings["method"] == "calibrated"]
        following.follow_afresh(db, (f.descriptor_id for f in stale))


def _fit_suggestions(
    suggester: Suggester, blocks: Sequence[Block], step: Callable[[], None]
) -> tuple[SuggestionModel, SuggestionModel]:
    features, relevant, usual, truths = zip(*_suggestion_examples(suggester, blocks), strict=True)
    targets, is_usual = np.concatenate(relevant), np.concatenate(usual)

    def model(*, vectors: bool) -> SuggestionModel:
        rows = np.concatenate([model_input(own, vectors=vectors) for own in features])
        network = fit_network(rows, targets)
        scores = expit(network.logits(rows[is_usual]))
        missed = sum(truths) - int(targets[is_usual].sum())
        threshold, _ = best_f1(scores, targets[is_usual], unscored_relevant=missed)
        return SuggestionModel(network, round(threshold, 2), vectors)

    models = model(vectors=True), model(vectors=False)
    step()
    return models


def _suggestion_examples(
    suggester: Suggester, blocks: Sequence[Block]
) -> Iterator[tuple[Features, Bools, Bools, int]]:
    """Per article: features, relevance, whether it had all neighbours, its headings."""
    random = np.random.default_rng(0)
    entries = [entry for block in blocks for entry in block.entries]
    # The newest articles were indexed the most like those to come.
    entries.sort(key=lambda entry: (-(entry.document.year or 0), entry.document.id))
    chosen = [entries[i] for i in random.permutation(min(len(entries), _MOST_FOR_SUGGESTION))]
    introduced = np.array([d.year or 0 for d in suggester.vocabulary.descriptors])
    suggester.neighbourhood.refresh()
    for number, batch in enumerate(batched(chosen, 32)):
        size = _POOLS[number % len(_POOLS)]
        pool = (
            None if size is None else random.permutation(len(suggester.neighbourhood.keys))[:size]
        )
        for entry, found in zip(batch, suggester.candidates(Block(batch), pool), strict=True):
            pairs, features = found
            truth = suggester.headings_of(entry)
            judged = introduced[pairs.descriptor] <= (entry.document.year or 0)
            relevant = np.isin(pairs.descriptor[judged], list(truth))
            usual = np.full(len(relevant), size is None)
            kept = {name: column[judged] for name, column in features.items()}
            yield kept, relevant, usual, len(truth) * (size is None)
