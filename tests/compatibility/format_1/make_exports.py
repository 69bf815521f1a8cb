"""Run with commit e8a3694 on the path. It writes exports.tar.xz: made-up exports, and their index.

That release read each of them wrongly, or under another id than today's.
"""

import tarfile
import tempfile
from pathlib import Path

from meshdex import Index

FILES = {
    "pubmed.nbib": "PMID- 101\nTI  - Moss on slate roofs.\nAB  - Moss grows. Roofs leak.\n"
    "FAU - Doe, Ann\nMH  - Bryophyta/*growth & development\nMH  - Housing\nSO  - J Moss. 2019.\n",
    "cochrane.csv": "Title,Abstract,PubMed ID\nFern spores,Ferns spread like moss.,PUBMED 102\n",
    "europe.csv": "SOURCE,EXTERNAL_ID,PUBLICATION_YEAR,TITLE\nMED,103,2019,Editorial\n",
    "ovid.ris": "TY  - JOUR\nTI  - Lichen\nAB  - Lichen is no moss. Copyright © 2020 Nobody.\n"
    "KW  - Asthma/*therapy\nKW  - Humans\nDB  - Ovid MEDLINE(R)\n"
    "L2  - http://ovid.example/x?T=JS&D=medl&AN=104\nER  - \n",
    "science.txt": "PT\tTI\tID\tAB\tPY\tPM\nJ\tGout in kings\tHEALTH\tKings ache.\t2010\t105\n"
    "J\tTile dust\tHEALTH\tDust settles.\t2011\t106\n",
    "zeros.csv": "pubmed id,title\n0,Whale song\n0,Otter play\n",
    "refworks.tsv": "Title Primary\tPub Year\tAbstract\nGutters\t2019\tGutters fill with leaves.\n",
}

with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    (folder / "files").mkdir()
    for file, text in FILES.items():
        (folder / "files" / file).write_text(text, "utf-8")
    with Index(folder / "index") as index:
        index.ingest(folder / "files", strict=True)
        index.reindex(["Moss"], method="occurrence")
    with tarfile.open(Path(__file__).with_name("exports.tar.xz"), "w:xz") as archive:
        for part in ("files", "index/catalog.sqlite"):
            archive.add(folder / part, f"exports/{part}")
