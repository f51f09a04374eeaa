"""The sentences in the source. Run as a module, it brings the Vietnamese catalogue up to date."""

from pathlib import Path

from babel.messages import Catalog, extract, pofile

from satpred.i18n import LOCALE_FOLDER

ROOT = Path(__file__).resolve().parents[1]
VIETNAMESE = LOCALE_FOLDER / "vi.po"
KEYWORDS = {"_": None, "later": None, "ngettext": (1, 2), "nlater": (1, 2)}


def source_files():
    return sorted([*ROOT.glob("pages/*.py"), *ROOT.glob("satpred/**/*.py")])


def in_source():
    catalogue = Catalog(locale="vi", project="satpred", fuzzy=False)
    for path in source_files():
        for _line, message, *_rest in extract.extract_from_file("python", path, KEYWORDS):
            catalogue.add(message, locations=[(path.relative_to(ROOT).as_posix(), None)])
    return catalogue


def translated():
    with VIETNAMESE.open("rb") as file:
        return pofile.read_po(file)


def save(catalogue):
    with VIETNAMESE.open("wb") as file:
        pofile.write_po(file, catalogue, width=0, ignore_obsolete=True, include_lineno=False)


if __name__ == "__main__":
    updated = translated()
    updated.update(in_source(), no_fuzzy_matching=True, update_creation_date=False)
    save(updated)
