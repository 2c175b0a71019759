import pytest

from kettleon.adapters.labels_file import read_labels
from kettleon.home.activities import Label
from kettleon.home.config import Home, Resident
from kettleon.home.errors import InputError
from support.logs import utc

HOME = Home(timezone="Europe/London", residents={"mum": Resident(), "r2": Resident(name="Dad")})
HEADER = "resident,activity,start,end\n"
ROWS = "r2,watching_tv,2024-01-13 18:00,2024-01-13 19:30\n,cleaning,2024-01-14 09:00,2024-01-14 10:00\n"
LABELS = [
    Label("r2", "watching_tv", utc("2024-01-13 18:00"), utc("2024-01-13 19:30")),
    Label(None, "cleaning", utc("2024-01-14 09:00"), utc("2024-01-14 10:00")),
]
SAVED = {
    "as it is": HEADER + ROWS,
    "by a spreadsheet": "\ufeffsep=;\r\n" + (HEADER + ROWS + ",,,\n").replace(",", ";").replace("\n", "\r\n"),
    "under a title": "Diary, week 2\n\n" + (HEADER.upper() + ROWS).replace(",", "\t"),
    "two files joined": HEADER + ROWS + HEADER + ROWS,
    "two spreadsheets joined": ("\ufeff" + HEADER + ROWS) * 2,
    "by R": HEADER + "1," + ROWS.replace("\n,", "\n2,NA,"),
    "by pandas": "," + HEADER + "0," + ROWS.replace("\n,", "\n1,,"),
    "with whole rows in quotes": "".join(f'"{line}"\n' for line in (HEADER + ROWS).splitlines()),
    "numbered with #": "no," + HEADER + "#1," + ROWS.replace("\n,", "\n# checked\n#2,,"),
    "with a formula that found nobody": HEADER + ROWS.replace("\n,", "\n#N/A,"),
    "with a row commented out": HEADER + "#mum,nap,2024-01-13 13:00,2024-01-13 14:00\n" + ROWS,
    "typed": "Notes, To, From, Who, Activity\n,14/1/2024 10:00, 14/1/2024 9:00,, Cleaning\n"
    '"dozed,\ntwice", 13/1/2024 7:30 pm, 13/1/2024 6:00 pm, DAD, Watching TV',
}


def read(folder, content, home=HOME, **options):
    path = folder / "labels.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_labels(path, home, **options)


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_however_it_was_saved_it_gives_the_same_labels(tmp_path, content):
    assert read(tmp_path, content) == LABELS


def test_a_home_with_no_residents_takes_any(tmp_path):
    assert read(tmp_path, HEADER + ROWS.replace("r2", "R2"), Home()) == LABELS


def test_a_header_alone_is_no_labels(tmp_path):
    assert read(tmp_path, HEADER) == []


def test_a_resident_called_nan_is_not_an_empty_cell(tmp_path):
    for home in (Home(), Home(residents={"nan": Resident()})):
        assert read(tmp_path, HEADER + ROWS.replace("r2", "Nan"), home)[0].resident == "nan"


def test_every_row_that_is_not_kept_as_written_is_named(tmp_path):
    rows = "mum,pills,2024-01-15 08:00,2024-01-15 08:00\nmum,NA,2024-01-15 09:00,2024-01-15 10:00\n"
    notes = []
    labels = read(tmp_path, HEADER + ROWS + rows + ROWS, on_note=notes.append)
    assert labels == [*LABELS, Label("mum", "pills", utc("2024-01-15 08:00"), utc("2024-01-15 08:00:01"))]
    assert [note.partition("rows that ")[2] for note in notes] == [
        "name no activity, and give no label: line 5",
        "end as they start, and were taken to last a second: line 4",
        "repeat an earlier one: lines 6, 7",
    ]


@pytest.mark.parametrize("notes", [('"dozed', "", ""), ('"dozed', "", 'a 5" cake'), ('"', '"', "")])
@pytest.mark.parametrize("template", ["{0},{1}\n", "{1},{0}\n"])
def test_a_stray_quote_in_a_note_swallows_no_rows(tmp_path, notes, template):
    rows = [template.format(f"mum,nap,2024-01-1{day} 13:00,2024-01-1{day} 14:00", notes[day]) for day in range(3)]
    with pytest.raises(InputError, match="line 2: a quote is not closed"):
        read(tmp_path, template.format(HEADER.strip(), "notes") + "".join(rows))


def test_a_label_may_end_after_the_clocks_go_back(tmp_path):
    (label,) = read(tmp_path, HEADER + "mum,bathroom,2024-10-27 01:55,2024-10-27 01:05")
    assert label.end - label.start == 600


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (ROWS, "has no header"),
        ("resident,start,end\n", "line 1: no column 'activity'"),
        ("resident,activity,start,start,end\n", "two columns stand for 'start'"),
        (HEADER + ROWS + "mumm,nap,2024-01-13 13:00,2024-01-13 14:00", "line 4: 'mumm' .* did you mean 'mum'"),
        (HEADER + "mum,sleep,2024-01-13 23:00,2024-01-13 07:00", "line 2: it ends before it starts"),
        (HEADER + "mum,,2024-01-13 13:00,2024-01-13 14:00", "line 2: the activity needs a name"),
        (HEADER + ROWS + "mum,nap,2024-01-13 13:00,14:00", "line 4: cannot read '14:00'"),
        (HEADER + "mum,nap,01/02/2024 13:00,01/02/2024 14:00", "line 2: the date is ambiguous"),
        (HEADER + "mum,nap,1/13/24 13:00,1/13/24 14:00", "line 2: the year .* has two digits; give --date-order"),
        (HEADER + "mum,nap,1970-01-01 00:00,2024-01-13 14:00", "line 2: a date is not within"),
        (HEADER + 'mum,"nap,2024-01-13 13:00,2024-01-13 14:00\n' + ROWS, "line 2: a quote is not closed"),
        ((HEADER + ROWS.replace("cleaning", "café")).encode("cp1252"), "line 3: this is not plain utf-8 .* --encoding"),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)
