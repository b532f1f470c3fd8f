import csv
import gzip
import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dectree.errors import InputError
from dectree.tables import read
from dectree.tables.options import ReadOptions
from dectree.tables.read import read_table, table_from_frame
from dectree.tables.reading import delimited, limits
from dectree.tables.table import NOT_DONE, PRESENT, UNKNOWN

ROWS = [
    ["Name", "ID", "Mark", "Remark"],
    ["Peña, José", "007", "8.5", 'said "hi"; left'],
    ["Müller, Zoë", "012", "", "two\nlines"],
]


def written(rows, delimiter=",", end="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\r\n").writerows(rows)
    return text.getvalue().replace("\r\n", end)


def archive(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, content in parts.items():
            zipped.writestr(name, content)
    return data.getvalue()


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_same_table_however_it_is_saved(delimiter, end, encoding):
    table = read_table(written(ROWS, delimiter, end).encode(encoding))
    assert table.frame.loc[2].tolist() == ["Peña, José", "007", 8.5, 'said "hi"; left']
    assert table.frame.loc[3, ["Name", "Remark"]].tolist() == ["Müller, Zoë", "two lines"]
    assert table.source.encoding == encoding


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("gbk", "姓名,成绩\n王伟,80\n李娜,55\n"),
        ("big5", "姓名,成績\n陳怡君,80\n林志豪,55\n"),
        ("cp932", "氏名,成績\n高橋さくら,80\n佐藤太郎,55\n"),
        ("cp949", "이름,성적\n김민준,80\n이서연,55\n"),
        ("cp1251", "Имя,Оценка\nИванов Пётр,80\nСмирнова Анна,55\n"),
    ],
)
def test_encodings(encoding, text):
    assert read_table(text.encode(encoding)).frame.equals(read_table(text.encode()).frame)


def test_the_user_chooses_an_encoding():
    data = "Name,Mark\nŁukasz,5\n".encode("cp1250")
    assert read_table(data, ReadOptions(encoding="cp1250")).frame.iloc[0, 0] == "Łukasz"
    with pytest.raises(InputError, match="not utf-8 text"):
        read_table(data, ReadOptions(encoding="utf-8"))


def test_an_accent_in_the_last_row_of_a_long_file():
    text = "Name,Mark\n" + "Ann,5\n" * 60_000 + "Zoë Müller,6\n"
    assert read_table(text.encode()).frame.iloc[-1, 0] == "Zoë Müller"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("note", ["late", "très tard", ' "a, b"', '"two\nlines"'])
def test_a_file_that_is_taken_for_large_and_read_on_threads_gives_the_same_table(
    encoding, line_end, note, tmp_path, monkeypatch
):
    lines = ['"ID","Note","Mark"', *(f"S{row:03},{note},{row % 10}" for row in range(200))]
    (path := tmp_path / "marks.csv").write_bytes(line_end.join(lines).encode(encoding))
    monkeypatch.setattr(read, "_LARGE_FILE", 1)
    monkeypatch.setattr(delimited, "THREADED_BYTES", 1)
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 101)
    frame = read_table(path).frame
    assert frame["Mark"].tolist() == [row % 10 for row in range(200)]
    assert set(frame["Note"]) == {" ".join(note.strip(' "').split())}


def test_spaces_before_quoted_cells():
    assert read_table(b'ID, Name, Mark\n1, "Lee, Ann", 5\n').frame.iloc[0].tolist() == ["1", "Lee, Ann", 5]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (b",,\n,,\n", "empty"),
        (b"Name,Mark\n", "no rows"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR" + bytes(range(256)), "a picture"),
        (b"\xff\xd8\xff\xe0\x00\x10JFIF\x00" + bytes(range(256)), "a picture"),
        (b"%PDF-1.7\n1 0 obj\n<< /Type /Catalog >>\n", "a PDF"),
        (archive({"marks.csv": "a,b\n1,2\n"}), "zip archive"),
        (gzip.compress(b"a,b\n1,2\n", mtime=0), "archive"),
        (archive({"[Content_Types].xml": "", "word/document.xml": ""}), "a document"),
        (
            b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600) + "EncryptedPackage".encode("utf-16-le"),
            "password",
        ),
        (b"<!DOCTYPE html><html><body>Please log in</body></html>", "web page"),
        (b"Name,Quiz,Essay\nAnn,8,70\nBo,3", "cut off in the middle of row 3"),
        (b'Name,Quiz\nAnn,8\n"Lee, B', "Row 3 has a quotation mark"),
        (b'Name,Note\nAnn,"late\nBo,ok\nCy,ok\n', "Row 2 has a quotation mark"),
        (b'Name,"Note\nAnn,late\nBo,ok\n', "Row 1 has a quotation mark"),
        (b'a;"b,";c\n1,2\n3,4\n5,6\n', "Row 1 has a quotation mark"),
        (b'Size 5","Note\nAnn,late\nBo,ok\n', "Row 1 has a quotation mark"),
        (b"Name,Quiz\nAnn,8\nLee, Bo,3\nCy,5\n", "Row 3 has more cells"),
        (b"Name,Quiz\nAnn,8,5\nBo,3,5\nCy,5,0\n", "Row 2 has more cells"),
    ],
    ids=lambda case: case if isinstance(case, str) else "",
)
def test_a_bad_file_gets_one_plain_sentence(data, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        read_table(data)
    assert str(refusal.value).count(". ") == 0


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match="cannot be opened"):
        read_table(tmp_path / "absent.csv")


@given(
    st.sampled_from([b"", b"a,b\n", b"PK\x03\x04", b"\xff\xfe", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"]),
    st.binary(max_size=80),
)
@settings(derandomize=True, max_examples=200, deadline=None)
def test_any_bytes_give_a_table_or_a_plain_error(start, rest):
    try:
        assert read_table(start + rest).frame.size
    except InputError as error:
        assert str(error).endswith(".")


@pytest.mark.parametrize(
    ("limit", "cause"),
    [("MAX_BYTES", "MB"), ("MAX_ROWS", "4 rows"), ("MAX_COLUMNS", "3 columns"), ("MAX_CELLS", "12 cells")],
)
def test_limits(monkeypatch, limit, cause):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(InputError, match=f"{cause}, over the limit"):
        read_table(b"a,b,c\n" + b"1,2,3\n" * 3)


def test_the_unpacked_size_of_a_workbook_is_limited(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", limits.MEGABYTE)
    with pytest.raises(InputError, match="unpacks to 2 MB"):
        read_table(archive({"xl/workbook.xml": " " * 2 * limits.MEGABYTE}))


def test_a_file_of_many_blocks_agrees_with_pandas(monkeypatch):
    monkeypatch.setattr("dectree.tables.reading.delimited.BLOCK_BYTES", 4096)
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"user": random.integers(0, 9000, 30_000).astype(str), "clicks": random.normal(size=30_000)}
    )
    frame["kind"] = random.choice(["page", "forum", "quiz"], len(frame))
    shares = []
    data = b"A title\n" + frame.to_csv(index=False).encode()
    table = read_table(data, progress=lambda share, _: shares.append(share))
    pd.testing.assert_frame_equal(table.frame, frame.set_axis(range(3, 30_003)))
    assert shares == sorted(shares) and shares[-1] == 1


def test_the_frame_can_be_edited():
    frame = read_table(b"Name,Mark,Day\nAnn,5,2024-01-02\n").frame
    frame.loc[2, "Mark"], frame.loc[2, "Day"] = 6, pd.Timestamp("2024-01-03")
    assert frame.loc[2].tolist() == ["Ann", 6, pd.Timestamp("2024-01-03")]


def test_public_files_agree_with_pandas(shared):
    paths = [*(shared / "data" / "education").rglob("*.csv"), *(shared / "data" / "uci").glob("*.csv")]
    for path in paths:
        delimiter = ";" if path.stem in ("student-mat", "dropout") else ","
        skipped = [1, 2] if path.stem == "canvas_gradebook" else None
        theirs, ours = pd.read_csv(path, sep=delimiter, skiprows=skipped), read_table(path)
        assert ours.frame.shape == theirs.shape, path.name
        for (name, cells), (_, expected) in zip(ours.frame.items(), theirs.items(), strict=True):
            if expected.dtype.kind in "if":
                padded = name in ("section", "A14")  # Digits with leading zeros stay text.
                assert ours.columns[name].kind == "number" or "id" in name or padded, name
                np.testing.assert_allclose(cells.astype(float), expected, err_msg=name)
            elif name != "ESE":  # Marks with one `Absent`
                assert cells.nunique() == expected.astype("str").str.lower().nunique(), name


def test_table_from_frame():
    frame = pd.DataFrame(
        {
            "student_id": [43146.0, 7.0, None],
            "Total": pd.array([1, None, 3], dtype="Int64"),
            "Ratio": [0.5, np.inf, 1],
            "Paid": [True, False, True],
            "Effort": pd.Categorical(["hi", "lo", None], ["lo", "hi"], ordered=True),
            "Seen": pd.to_datetime(["2024-04-03", None, None], utc=True),
            5: ["1", "2", None],
        },
        index=[9, 9, 2],
    )
    table = table_from_frame(frame)
    assert [column.kind for column in table.columns.values()] == [
        "id",
        "number",
        "number",
        "text",
        "grade",
        "date",
        "text",
    ]
    assert table.frame.loc[1].tolist() == ["43146", 1, 0.5, "True", "hi", pd.Timestamp("2024-04-03"), "1"]
    assert table.states.loc[2].tolist() == [PRESENT, NOT_DONE, UNKNOWN, PRESENT, PRESENT, NOT_DONE, PRESENT]
    assert table.columns["Total"].gives_away
    assert table_from_frame(frame[:0]).frame.shape == (0, 7)


@pytest.mark.parametrize("title", [[], [["Marks for the spring term"]]], ids=["even", "with an odd line"])
def test_a_file_large_enough_for_threads_reads_the_same(monkeypatch, title):
    rows = [[f"Lee, {n}", f"{n:04}", ["7.5", "", "absent"][n % 3], "two\nlines"] for n in range(900)]
    data = written([*title, ROWS[0], *rows]).encode()
    alone = read_table(data)
    monkeypatch.setattr("dectree.tables.reading.delimited.BLOCK_BYTES", 4096)
    monkeypatch.setattr("dectree.tables.reading.convert._CELLS_WORTH_A_THREAD", 1)
    monkeypatch.setattr("dectree.tables.reading.convert.CELLS_A_BATCH", 1)
    monkeypatch.setattr("dectree.tables.reading.delimited.THREADED_BYTES", 4096)
    threaded = read_table(data)
    assert threaded.frame["ID"].tolist() == [row[1] for row in rows]
    pd.testing.assert_frame_equal(threaded.frame, alone.frame)
    pd.testing.assert_frame_equal(threaded.states, alone.states)
    assert threaded.notes == alone.notes
