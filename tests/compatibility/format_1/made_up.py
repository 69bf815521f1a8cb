"""The made-up records behind the pinned files, and the scores that are pinned for them."""

import random
from itertools import product

from meshdex import Descriptor, Document

ORGANS = ["Knee", "Liver", "Kidney", "Skin", "Lung", "Heart", "Retina", "Colon"]
TROUBLES = {"Injury": "Trauma", "Infection": "Sepsis", "Fibrosis": "Scarring", "Tumor": "Growth"}
PEOPLE = ["children", "older adults", "athletes", "nurses", "mice", "pregnant women"]
CARE = ["surgery", "exercise", "aspirin", "a low-salt diet", "radiotherapy", "counselling"]


def vocabulary():
    for organ_number, organ in enumerate(ORGANS):
        tree = f"{'AC'[organ_number % 2]}{organ_number:02}"
        yield Descriptor(f"{organ} Diseases", f"M{organ_number}", (), (tree,), year=1990)
        for number, (trouble, other_word) in enumerate(TROUBLES.items()):
            yield Descriptor(
                f"{organ} {trouble}",
                f"M{organ_number}{number}",
                (f"{other_word}, {organ}", f"{organ[:2]}{trouble[0]}".upper()),
                (f"{tree}.{number:03}",),
                previous_indexing=(f"{organ} Diseases",) * (number % 2),
                year=2000 + number,
            )


def articles(prefix, count):
    generator = random.Random(prefix)
    subjects = list(product(ORGANS, TROUBLES))
    for number in range(count):
        (organ, trouble), aside = generator.sample(subjects, 2)
        named = f"{organ} {generator.choice([trouble, TROUBLES[trouble], 'problems'])}".lower()
        short = f"{organ[:2]}{trouble[0]}".upper()
        people, care = generator.choice(PEOPLE), generator.choice(CARE)
        sections = [
            f"BACKGROUND: Little is known of {named} ({short}) in {people}.",
            f"METHODS: We gave {care} and left out those with {' '.join(aside).lower()}.",
            f"RESULTS: {short} fell by {generator.randrange(5, 60)}%. Sleep did not change.",
        ]
        headings = [f"{organ} {trouble}", f"{organ} Diseases", " ".join(aside)]
        yield Document(
            f"{prefix}-{number}",
            f"Made up: {care} for {named}" if number % 7 else "",
            "\n".join(generator.sample(sections, generator.randint(1, 3))),
            year=2001 + number % 20,
            labels=tuple(h for h in headings if generator.random() < 0.6),
        )


def scores(index):
    """Each way of scoring with the index's fit, as {way: {"document descriptor": score}}."""

    def table(matches):
        shown = (m for m in matches if m.document_id.endswith("7"))
        return {f"{m.document_id} {m.descriptor_id}": round(m.score, 6) for m in shown}

    def reindexed(ids, **options):
        run = index.reindex(ids, method="calibrated", **options).run
        return table(index.assignments(run=run))

    def matches(rankings):
        return table(match for ranking in rankings for match in ranking.matches)

    many = [d.id for d in vocabulary()][:15]
    return {
        "reindex": reindexed(many),
        "reindex, every pair": reindexed(many, threshold=0, exhaustive=True),
        "reindex, few descriptors": reindexed(many[1:3], threshold=0),
        "rank": matches(index.rank(candidates=many, limit=4)),
        "suggest": matches(index.suggest(threshold=0, limit=4)),
    }
