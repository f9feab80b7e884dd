"""What a column is taken to hold, and what `rewrite` then does with it."""

import csv

import pytest

from unprofile import InputError, Options
from unprofile.run import rewrite_file
from unprofile.tables.classifier import classify_contents
from unprofile.tables.contents import Contents

NONE = Options(method="none", seed=0)
COLUMNS = """
NAME | name | Hope | Will
NAME | user | 17 | 23
NAME | v1 | Olu Bankole <olu@example.org> | Hattie Crowe <h@example.org>
ACCOUNT | v1 | LR19 XKD | YT68 PLM
EMPLOYER | Which school does your child attend? | Holme Lane | Highfield
TEXT | input | Name: Saoirse Quill, DOB: 2/2/91, Tel: 5 | db.get(user='squill', a=1, b=2)
NAME | author | r0775 | r0796
NAME | Name of your GP | Smith | Brown
NAME | Interviewed by | jp | hb
NAME | v1 | Joan Pike | Tamsin Okoro
NAME | Which doctor did you see? | Dr Patel | Dr Okafor | Dr Lewis
NAME | RecipientLastName | Pike | Sparrow
NAME | v1 | Kofi Mensah
NAME | doctor | Brown | Green
NAME | pt_lname | Do | Long
NAME | What should we call you? | Ife | Sky
NAME | Your Instagram | ife.draws | skyhigh_k
NAME | tweet.in_reply_to_screen_name | quiet_heron
NAME | v1 | Rose Hill | Joy Park
SHORT | title | Letter for Oksana Hrytsenko
BIRTH | Born | 1980-02-03 | 1975-06-07
BIRTH | column 3 | 14/02/1981 | 03/11/1967
ACCOUNT | Participant id | 5f8a1b2c3d4e5f0011223344
ROW_ID | record_id | 1 | 2
CLOSED | product_name | Dyson V11 | Tommy Hilfiger Polo
CLOSED | version | 1.2.3.4 | 1.2.4.0
CLOSED | Q3 Location | Excellent | Poor | Fair
EMAIL | v1 | ann@example.org | N/A
PHONE | v1 | +44 7700 900123 | 555-123-4567
PHONE | Mobile (optional) | 7700900123 | 7700900456
IP | v1 | 192.0.2.7 | 2001:db8::1
COORDINATES | v1 | 51.5072, -0.1276 | 48.85, 2.35
COORDINATES | LocationLatitude | 51.5 | 48.85
POSTCODE | v1 | SY8 4QX | LS6 9ZT
ADDRESS | Home address | 12 Mill Lane, Ludlow, Shropshire | Flat 2, 9 High St
TOWN | v1 | Leeds | York | Bristol
TOWN | Where do you live? | Clun | Reading
REGION | v1 | France | Kenya | Peru
BIRTH | D.O.B. | 14/02/1981 | 03/11/1967
ACCOUNT | WorkerId | A1B2C3D4E5F6G7 | A9B8C7D6E5F4G3
ACCOUNT | NHS number | 943 476 5919 | 401 023 2137
ACCOUNT | v1 | 5c1f7a92-3be4-4d07-9a68-e20b74c1d500
LINK | v1 | https://example.org/u/joan | https://example.org/u/tom
SECRET | password | hunter2 | swordfish
ROW_ID | id | 1 | 2
ROW_ID | id | train_0001 | t3_qwzxkv | abcd-efab-12
ACCOUNT | id | joan_pike_01 | imogen-thackeray-2
ROW_ID | ResponseId | R_1a2B3c4D5e6F7g8 | R_9z8Y7x6W5v4U3t2
ROW_ID | participant | P01 | P02
AGE | How old are you? | 34 | 61
AGE | Q3. What is your age? | 25-34 | 55-64
JOB | v1 | Nurse | Teacher | Welder
JOB | Job title | Head of People | Analyst
GENDER | v1 | Female | Male | Prefer not to say
GENDER | v1 | Mr | Mrs | Ms
HEALTH | v1 | diabetes | asthma | none
HEALTH | Do you have a disability? | Yes | No
IDENTITY | v1 | Catholic | Muslim | Hindu
IDENTITY | v1 | White British | Black African | Asian
IDENTITY | v1 | Gay | Straight | Bisexual
TIME | v1 | 2024-03-01T10:02:11Z | 1/3/24 10:02
TIME | Valid from | 2024-03-01 | 2024-04-01
NUMBER | students | 31 | 250
NUMBER | Number of participants | 12 | 40
NUMBER | Rate your teacher | 4 | 5
NUMBER | deprivation index | 3 | 7
NUMBER | How long | 120 | 240
NUMBER | score | 0.12345 | 0.98765
CLOSED | Contact by email | Yes | No
CLOSED | Satisfaction with doctor | Excellent | Fair | Very poor
CLOSED | How satisfied are you with your job? | Very Satisfied | Neutral
SHORT | phone | iPhone | Android
CLOSED | speaker | Interviewer | Participant
CLOSED | product name | Kettle | Toaster
CLOSED | Water source | Borehole | Standpipe | Rainwater
CLOSED | label | positive | negative
CLOSED | Referred to | Housing | Benefits
TEXT | v1 | ok | we left before the end of it
TEXT | Other (please specify) | bus and train | my wife drives
TEXT | What is your job? | I look after the boats at the marina in summer
"""


def held(heading, cells):
    contents = Contents()
    for cell in cells:
        contents.see(cell)
    return classify_contents({heading: contents})[heading].name


@pytest.mark.parametrize("line", COLUMNS.strip().splitlines())
def test_what_a_column_holds(line):
    expected, heading, *cells = line.split(" | ")
    assert held(heading, cells) == expected


def test_wordy_options_that_recur_are_closed_answers():
    options = ["I strongly agree with this statement", "Neither agree nor disagree at all"]
    assert held("q1", options * 5) == "CLOSED"
    assert held("q1", [*options * 5, "only when the bus is on time"]) == "TEXT"


@pytest.fixture
def run(tmp_path):
    def rewrite(content, options=NONE, **settings):
        (tmp_path / "in.csv").write_text(content)
        summary = rewrite_file(
            tmp_path / "in.csv", tmp_path / "out.csv", options, force=True, **settings
        )
        with (tmp_path / "out.csv").open(newline="") as stream:
            return list(csv.DictReader(stream)), summary

    return rewrite


TABLE = (
    "id,name,email,age,text,more\n1,Joan Pike,joan@example.org,34,It was late.,\n"
    "2,joan pike ,,35,It was cold.,Please ask my wife about it.\n"
)


def test_each_column_is_treated_by_what_it_holds(run):
    (one, two), summary = run(TABLE)
    assert one["name"] == two["name"] != "Joan Pike" and "joan" not in one["email"]
    assert (one["id"], one["age"], two["email"]) == ("1", "34", "")
    assert (summary.columns, summary.pseudonymised) == (["text", "more"], ["name", "email"])
    assert "'age' (ages)" in summary.warnings[0] and "`release`" in summary.warnings[0]
    assert run(TABLE, Options(method="none"))[0][0]["name"] != one["name"]


@pytest.mark.parametrize(
    "settings",
    [
        {"keep_columns": ["name"]},
        {"columns": ["text"]},
        {"options": Options(method="none", mask="email")},
    ],
)
def test_a_column_stays_by_the_users_word(run, settings):
    rows, summary = run(TABLE + "3,Ann Lee,,36,Ask Joan Pike about it.,\n", **settings)
    assert rows[0]["name"] == "Joan Pike" and "'name' (names)" in summary.warnings[0]


def test_a_table_in_which_nothing_would_change_is_refused(run):
    with pytest.raises(InputError, match="looks like text"):
        run("a,b\n1,2\n3,4\n")


def test_a_name_that_is_found_late_goes_from_earlier_rows_and_other_columns(run):
    rows = ["ward,text", *["okonjo2,the okonjo bay was cold", "east,It was fine."] * 3]
    content = "\n".join([*rows, "okonjo,Please ask Mr Desmond Okonjo.", ""])
    assert "okonjo" in run(content.replace("Desmond Okonjo", "Brown"))[0][0]["text"]
    rows, _ = run(content, chunk_size=1)
    assert (rows[0]["text"], rows[-1]["ward"]) == ("the [name] bay was cold", "[name]")


def test_a_folders_file_names_name_nobody(saved, tmp_path):
    names = [
        "Imogen Thackeray/notes.txt",
        "interview_okonjo_2.txt",
        "wave 1.txt",
        "kobo-export.txt",
    ]
    for name in names:
        saved(f"in/{name}", "Please ask Mr Desmond Okonjo.\n")
    for _ in range(2):
        summary = rewrite_file(tmp_path / "in", tmp_path / "out", NONE, force=True)
    found = sorted(
        path.relative_to(tmp_path / "out").as_posix() for path in (tmp_path / "out").rglob("*.txt")
    )
    assert found == sorted([*names[2:], *summary.renamed.values()]) and len(found) == 4
    assert not [word for word in ("imogen", "thackeray", "okonjo") if word in str(found).lower()]
