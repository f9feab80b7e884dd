"""A study of several files: who is who, review by entity, and nothing lost."""

import csv
import json
import random
import re
import shutil
from collections import Counter
from pathlib import Path

import openpyxl
import pytest

from unprofile import InputError
from unprofile.facts.headings import Holds
from unprofile.release import release
from unprofile.release.groups import band
from unprofile.release.plan import plan_release
from unprofile.release.statement import wilson_interval

ROOT = Path(__file__).parents[2]
STUDY = ROOT / "examples/study"
QUICK = {"method": "none", "neural": False}
ANSWER = "How did the change to the bus service affect you?"


def rows_of(path, delimiter=","):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def files_in(folder):
    paths = sorted(filter(Path.is_file, folder.rglob("*")))
    return {path.relative_to(folder).as_posix(): path.read_text() for path in paths}


def everything_in(folder):
    return "\n".join(f"{name}\n{text}" for name, text in files_in(folder).items())


def pseudonyms(folder):
    return {
        r["participant_id"]: r["participant_id pseudonym"] for r in rows_of(folder / "rows.csv")
    }


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    return release(STUDY, tmp_path_factory.mktemp("study") / "out", seed=0, **QUICK)


@pytest.fixture
def out(first, tmp_path):
    return Path(shutil.copytree(first.public.parent, tmp_path / "out"))


class Sheet:
    """A copy of the review workbook, to be corrected as a person would."""

    def __init__(self, out, name="mine.xlsx"):
        self.out, self.path = out, out.parent / name
        self.book = openpyxl.load_workbook(out / "private/review.xlsx")

    def lines(self, tab, **wanted):
        header, *rows = self.book[tab].iter_rows()
        lines = [{name.value: cell for name, cell in zip(header, row, strict=True)} for row in rows]
        return [line for line in lines if all(line[k].value == v for k, v in wanted.items())]

    def write(self, tab, wanted, **values):
        lines = self.lines(tab, **wanted)
        assert lines
        for line in lines:
            for name, value in values.items():
                line[name].value = value

    def hand_in(self):
        self.book.save(self.path)
        return everything_in(release(STUDY, self.out, review=self.path).public)


def test_each_file_comes_out_in_its_own_form_and_names_nobody(first):
    published = everything_in(first.public)
    people = rows_of(STUDY / "wave1.csv", ";")
    names = {word for row in people for word in (*row["name"].split(), row["participant_id"])}
    names |= {
        "Okafor",
        "Harriet",
        "Rob",
        "Ivy",
        "Catholic",
        "Clun",
        "900123",
        "example.org",
        "dernier",
    }
    assert [name for name in names if re.search(rf"\b{name}\b", published)] == []
    rows = rows_of(first.public / "wave1.csv", ";")
    assert list(rows[0]) == [
        "participant_id",
        "age",
        "town",
        "journeys a week",
        "satisfaction",
        ANSWER,
    ]
    assert min(Counter((row["age"], row["town"]) for row in rows).values()) >= 5
    assert {"30 to 39", "60 to 69"} <= {row["age"] for row in rows}
    assert "00:00:04.500 --> 00:00:09.000" in published and "[laughs]" in published


def test_a_participant_has_one_pseudonym_and_others_are_numbered_apart(first):
    called, files = pseudonyms(first.private), files_in(first.public)
    joan, anita = called["P01"], called["P03"]
    assert f"{joan} and I wrote" in files["wave2.csv"]
    assert f"<v {joan}>[name 1] drove me" in files[f"interviews/{joan}.vtt"]
    interview = files[f"interviews/{anita}.txt"]
    assert f"coming in, {anita}." in interview and f"so did {called['P07']}" in interview
    # Her husband is neither she nor her friend, and has the same number in her survey.
    assert (
        re.search(rf"{anita}: .*\[name 1\] comes along", interview)
        and "friend [name 2]" in interview
    )
    assert re.search(rf"{anita};.*;\[name 1\] finds", files["wave1.csv"])
    assert re.search(rf"{called['P07']};.*neighbour \[name 1\]", files["wave1.csv"])


def test_a_couple_are_two_people_and_a_rows_own_values_leave_its_text(tmp_path):
    (path := tmp_path / "in.csv").write_text(
        "user,ward,employer,text\n"
        "hope,4,Bright Side,Mr and Mrs Patel came. Mrs Patel spoke and Mr Patel left.\n"
        "ann7,5,Bright Side,the soup at bright side is good\n"
    )
    texts = [row["text"] for row in rows_of(release(path, tmp_path / "out", **QUICK).files[0])]
    assert "[name 1] and [name 2] came. [name 2] spoke and [name 1] left." in texts
    assert not [text for text in texts if "bright" in text]


def test_the_statement_claims_only_what_was_checked(first, out):
    for name in ("statement.md", "report.html"):
        said = (first.public / name).read_text()
        assert (
            "39 of 40 rows" in said and "1 not in English" in said and "Nobody has checked" in said
        )
        assert not re.search(r"METEOR|GAR\b|P_Mean|[0-9a-f]{32}", said)
    lines = (sheet := Sheet(out)).lines("Sample")
    assert len(lines) == 40
    for number, line in enumerate(lines[:20]):
        line["tells"].value = "Yes" if number < 2 else "no"
    assert "read 20 texts from a random sample, and found that 2 (10%)" in sheet.hand_in()
    assert wilson_interval(2, 20) == pytest.approx((0.0279, 0.3010), abs=1e-4)


def test_the_changes_are_recorded(first):
    changes = [list(row.values()) for row in rows_of(first.private / "changes.csv")]
    assert ["wave1.csv", "3", "4", ANSWER, "name", "Mr Patel", "[name 1]"] in changes
    assert ["wave1.csv", "13", "14", "", "row withheld: not in English", "", ""] in changes


def test_review_by_entity_rewrites_nothing_again(out, monkeypatch):
    monkeypatch.delattr("unprofile.run.executors.Rewriter")
    tab, sheet, called = "Who is who", Sheet(out), pseudonyms(out / "private")
    sheet.write(tab, {"kind": "well-known"}, action="keep")
    sheet.write(tab, {"words": "Rob"}, replacement="[her partner]")
    sheet.write(tab, {"words": "Ludlow"}, action="keep")
    sheet.write(tab, {"words": "Ivy", "where": "P03"}, who="P11")
    sheet.write(tab, {"words": "Harriet", "kind": "participant"}, who="The other Harriet")
    sheet.book[tab].append(["place", "the library", None, None, None, None, "a public building"])
    sheet.book[tab].append([None, r"/market \w+/"])
    published = sheet.hand_in()
    for words in ("Barack Obama", "[her partner] drove", "taxi from Ludlow", "on [term]."):
        assert words in published
    assert f"friend {called['P11']} fell" in published and "library" not in published
    assert "near a public building" in published and "Clun" not in published
    interviewers = re.findall(r"(person-\w+)[:>] ?(?:Was there|Did you tell)", published)
    assert len(set(interviewers)) == 2


def test_a_second_sheet_adds_to_the_first(out):
    one, two = Sheet(out), Sheet(out, "two.xlsx")
    one.write("Texts", {"row": 13}, text="The last bus leaves too early.")
    one.write("Sample", {"row": 6}, action="drop")
    two.write("Sample", {"row": 4}, text="No change.")
    one.hand_in()
    published = two.hand_in()
    assert "leaves too early" in published and "No change." in published
    assert "timetable" not in published


@pytest.mark.parametrize("fault", ["renamed", "text", "id", "words"])
def test_a_sheet_that_may_have_lost_a_decision_is_refused(out, fault):
    sheet = Sheet(out)
    if fault == "renamed":
        sheet.book["Texts"]["F1"] = "decision"
    else:
        a, b = sheet.lines("Who is who" if fault == "words" else "Sample")[3:5]
        a[fault].value, b[fault].value = b[fault].value, a[fault].value
    with pytest.raises(InputError, match=r"no column 'action'|Sort only whole lines"):
        sheet.hand_in()


def test_a_later_wave_gets_the_same_pseudonyms(first, tmp_path):
    (tmp_path / "Tom Whitlock.txt").write_text("Interviewer: Well?\nTom Whitlock: It is late.\n")
    later = [STUDY / "wave2.csv", tmp_path / "Tom Whitlock.txt"]
    done = release(later, tmp_path / "out", key=first.private / "key.json", **QUICK)
    called = pseudonyms(first.private)
    assert {row["participant_id"] for row in rows_of(done.files[0])} < set(called.values())
    assert f"{called['P02']}: It is late." in files_in(done.public)[f"{called['P02']}.txt"]


def test_substitute_names(tmp_path):
    done = release(STUDY, tmp_path / "out", pseudonyms="names", **QUICK)
    called = pseudonyms(done.private)
    assert len(set(called.values())) == 16 and re.fullmatch(r"[A-Z]\w+ [A-Z]\w+", called["P03"])
    interview = files_in(done.public)[f"interviews/{called['P03'].replace(' ', '-')}.txt"]
    assert re.search(rf"{called['P03']}: .*My friend (\w+) fell.* \1 would", interview)
    later = release(STUDY / "wave2.csv", tmp_path / "later", key=done.private / "key.json", **QUICK)
    assert called["P03"] in later.files[0].read_text()


def test_what_cannot_be_read_is_listed_and_hidden_rows_are_withheld(first, tmp_path, caplog):
    (study := tmp_path / "study").mkdir()
    (study / "consent.pdf").write_bytes(b"%PDF-1.7 Joan")
    shutil.copytree(first.private, study / "wave 1/private")
    (study / "broken.jsonl").write_text('{"text": "Joan')
    (study / "sums.csv").write_text('"=1+1",text\n2,The lift is out of order.\n')
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet("Autumn")):
        for row in (["text"], ["The soup was cold again today."], ["She has withdrawn from it."]):
            sheet.append(row)
        sheet.row_dimensions[3].hidden = True
    book.save(study / "waves.xlsx")
    done = release(study, tmp_path / "out", **QUICK)
    assert [path.name for path in done.files] == ["sums.csv", "waves.xlsx"]
    assert "consent.pdf" in caplog.text and "broken.jsonl" in caplog.text
    assert "2 hidden in their file" in str(done) and "'=1+1" in done.files[0].read_text()
    sheets = {sheet.title: sheet.max_row for sheet in openpyxl.load_workbook(done.files[1])}
    assert sheets == {"Sheet": 2, "Autumn": 2}


def test_going_on_keeps_the_settings_and_the_users_own_files(tmp_path):
    release(STUDY, out := tmp_path / "out", drop="satisfaction", min_group=3, **QUICK)
    before = files_in(out / "public")
    (out / "public/codebook.txt").write_text("mine")
    assert files_in(release(STUDY, out, resume=True).public) == before | {"codebook.txt": "mine"}
    key = (out / "private/key.json").read_text()
    assert "codebook.txt" in files_in(release(STUDY / "wave2.csv", out, force=True, **QUICK).public)
    assert not (out / "public/wave1.csv").exists()
    assert [path.read_text() for path in (out / "private").glob("earlier-*-key.json")] == [key]


@pytest.mark.parametrize("step", ["write_files", "write_review", "rename"])
def test_a_run_that_is_stopped_loses_no_release(out, monkeypatch, step):
    before, key = files_in(out / "public"), (out / "private/key.json").read_text()
    rename = Path.rename

    def stop(*arguments):
        if step != "rename" or arguments[1] == out / "public":
            raise KeyboardInterrupt
        return rename(*arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(
            "pathlib.Path.rename" if step == "rename" else f"unprofile.release.draft.{step}", stop
        )
        release(STUDY, out, force=True, drop="satisfaction", **QUICK)
    if step != "rename":
        assert (files_in(out / "public"), (out / "private/key.json").read_text()) == (before, key)
    done = release(STUDY, out, resume=True)
    assert "satisfaction" not in rows_of(out / "public/wave2.csv")[0]
    assert pseudonyms(done.private)["P01"] in everything_in(done.public)


def test_a_folder_and_a_key_of_the_first_format_still_open(tmp_path):
    study = Path(shutil.copytree(ROOT / "tests/promise/stored/study", tmp_path / "study"))
    table, folder = study / "answers.csv", study / "release"
    before = sorted(rows_of(folder / "public/answers.csv"), key=lambda row: row["id"])
    later = release(table, tmp_path / "later", key=folder / "private/key.json", **QUICK)
    assert {row["user"] for row in rows_of(later.files[0])} > {row["user"] for row in before}
    for _ in range(2):
        done = release(table, folder, author="user", resume=True, method="plain", neural=False)
        assert sorted(rows_of(done.files[0]), key=lambda row: row["id"]) == before
    assert json.loads((folder / "private/key.json").read_text())["format"] == 2


def test_a_column_is_published_only_for_a_reason(tmp_path):
    draws, rows = random.Random(0), []
    for number in range(60):
        gender = draws.choice(["f", "m"])
        rows.append(
            {
                "gender": gender,
                "form": {"f": "pink", "m": "blue"}[gender],
                "steps": number * 397 + 12,
                "students": number + 3,
                "serial": 8_100_000 + number * 7,
                "q4": draws.choice(["Dr Okafor", "Dr Lindqvist", "Dr Brannigan"]),
                "q5": draws.choice(["diabetes", "asthma", "epilepsy", "none"]),
                "q6": draws.choice(["Catholic", "Muslim", "Hindu"]),
                "q7": f"{draws.uniform(50, 55):.5f}",
                "q8": f"{draws.uniform(-3, -1):.5f}",
                "q9": draws.choice(["Agree", "Neither agree nor disagree", "Disagree"]),
                "more": "Ask my wife about the stairs." * (number == 50),
                "text": f"The bus was late on day {number} of the trial.",
            }
        )
    with (path := tmp_path / "in.csv").open("w", newline="") as stream:
        csv.writer(stream).writerows([rows[0], *map(dict.values, rows)])
    (file,) = plan_release(path, attribute="gender").files
    assert all(fate.reason for fate in file.fates.values())
    assert {c: fate.action for c, fate in file.fates.items() if fate.action != "drop"} == {
        **dict.fromkeys(["steps", "students", "q9"], "keep"),
        **dict.fromkeys(["more", "text"], "rewrite"),
        "serial": "pseudonym",
    }


@pytest.mark.parametrize("seed", range(12))
def test_every_combination_holds_enough_people(seed):
    draws = random.Random(seed)
    count, least = draws.choice([3, 20, 300]), draws.choice([2, 5, 10])
    values = {
        Holds.AGE: [*map(str, range(18, 90)), "", "old"],
        Holds.TOWN: ["Leeds", "leeds ", "York", "Ludlow", "Clun", "Bristol"],
        Holds.JOB: ["nurse", "midwife", "teacher", "tutor", "welder", "astronaut"],
    }
    people = [draws.randrange(count) for _ in range(count)]
    columns = {kind.name: draws.choices(each, k=count) for kind, each in values.items()}
    cells = band(columns, {kind.name: kind for kind in values}, people, least).cells
    groups = Counter(row[:-1] for row in set(zip(*cells.values(), people, strict=True)))
    assert min(groups.values()) >= least or set(groups) == {("", "", "")}
    for old, new in zip(columns["AGE"], cells["AGE"], strict=True):
        low, _, high = new.replace("under", "0 to").replace("and over", "to 200").partition(" to ")
        assert new in ("", old) or int(low) <= int(old) <= int(high)
    if count == 300 and least <= 5:
        assert sum(bool(cell) for column in cells.values() for cell in column) > 450


def test_a_participant_is_known_by_their_code_and_initials_too(tmp_path):
    files = {
        "a.csv": "participant,name,illness,text\nP1,Niamh Doyle,type 2 diabetes,My diabetes.\n",
        "b.csv": "code,text\nP1,It is better now.\n",
        "P1.txt": "Participant: Niamh Doyle\nInterviewer: Moira Tennant\n\n"
        "MT: Well?\nND: Fine.\nMT: Oh.\n",
    }
    (study := tmp_path / "study").mkdir()
    for name, content in files.items():
        (study / name).write_text(content)
    done = release(study, tmp_path / "out", **QUICK)
    called, files = rows_of(done.public / "a.csv")[0]["participant"], files_in(done.public)
    assert files["b.csv"] == f"code,text\n{called},It is better now.\n"
    assert f"{called}: Fine." in files[f"{called}.txt"] and "diabetes" not in files["a.csv"]


@pytest.mark.parametrize(("heading", "codes"), [("author", "r07 r08"), ("participant", "fox wren")])
def test_a_column_of_authors_is_found_by_its_heading(tmp_path, heading, codes):
    rows = "".join(f"{code},The bus was late again today.\n" for code in codes.split() * 3)
    (path := tmp_path / "in.csv").write_text(f"{heading},text\n{rows}")
    assert plan_release(path).files[0].fates[heading] == ("pseudonym", "the author")


def test_a_name_beside_the_authors_code_is_theirs_in_every_file_and_tab(tmp_path):
    (study := tmp_path / "study").mkdir()
    (study / "a.csv").write_text(
        "Tenant ref,Tenant,text\nT101,Vincent Khan,The boiler broke.\nT102,Amy Khan,\n"
    )
    (study / "Khan_T101.txt").write_text("Interviewer: How is it?\nVincent Khan: Fine.\n")
    book = openpyxl.Workbook()
    book.active.title = "Priya"
    for row in (["Tenant ref", "text"], ["T101", "It is warm in here now."]):
        book.active.append(row)
    book.save(study / "b.xlsx")
    done = release(study, tmp_path / "out", author="Tenant ref", **QUICK)
    (called,) = [row["Tenant ref"] for row in rows_of(done.public / "a.csv") if row["text"]]
    assert f"{called}: Fine." in (done.public / f"{called}.txt").read_text()
    assert openpyxl.load_workbook(done.public / "b.xlsx").sheetnames == ["name 1"]
