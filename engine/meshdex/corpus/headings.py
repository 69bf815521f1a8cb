"""Takes the qualifiers and the major-topic stars off MeSH headings."""

_QUALIFIERS = frozenset(
    """abnormalities, administration & dosage, adverse effects, agonists, analogs & derivatives,
    analysis, anatomy & histology, antagonists & inhibitors, biosynthesis, blood, blood supply,
    cerebrospinal fluid, chemical synthesis, chemically induced, chemistry, classification,
    complications, congenital, contraindications, cytology, deficiency, diagnosis,
    diagnostic imaging, diagnostic use, diet therapy, drug effects, drug therapy, economics,
    education, embryology, enzymology, epidemiology, ethics, ethnology, etiology, genetics,
    growth & development, history, immunology, injuries, innervation, instrumentation,
    isolation & purification, legislation & jurisprudence, manpower, metabolism, methods,
    microbiology, mortality, nursing, organization & administration, parasitology, pathogenicity,
    pathology, pharmacokinetics, pharmacology, physiology, physiopathology, poisoning,
    prevention & control, psychology, radiation effects, radiography, radionuclide imaging,
    radiotherapy, rehabilitation, secondary, secretion, standards, statistics & numerical data,
    supply & distribution, surgery, therapeutic use, therapy, toxicity, transmission,
    transplantation, trends, ultrasonography, ultrastructure, urine, utilization, veterinary,
    virology""".replace("\n    ", " ").split(", ")
)


def medline_heading(text: str) -> str:
    """`Rectum/*surgery` is `Rectum`. In MEDLINE, whatever follows a slash is a qualifier."""
    return text.partition("/")[0].strip("* ")


def typed_heading(text: str) -> str:
    """The same for a user's label, where a slash can be part of the name, as in `HIV/AIDS`."""
    if "/" not in text:
        return text.strip("* ")
    qualifier = medline_heading(text.partition("/")[2]).lower().replace(" and ", " & ")
    return medline_heading(text) if qualifier in _QUALIFIERS else text.strip("* ")
