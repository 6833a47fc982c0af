import pytest

from sarcflow.errors import SarcflowError
from sarcflow.ingest.source import Source


def test_a_folder_of_like_files_is_one_table(save, said, tmp_path):
    save("1 May.csv", "n,text\n1,a\n")
    save("2 June.csv", "text;n\nb;2\n")
    save("README.md", "About")
    save(".DS_Store", b"\0")
    batches = list(Source(source=str(tmp_path)).batches())
    assert [rows.to_numpy().tolist() for rows, _ in batches] == [[["1", "a"]], [["2", "b"]]]
    assert f"Read 2 rows from {tmp_path}, in 2 files" in said()


def test_files_that_are_named_for_a_split_keep_it(save, read, tmp_path):
    for name in ("train", "dev", "test_2024"):
        save(f"{name}.jsonl", f'{{"text": "{name}"}}')
    assert read(tmp_path)["split"] == ["validation", "test", "train"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("b.csv", "does not have the columns of"), ("b.pdf", "b.pdf"), ("sub/b.csv", "sub")],
)
def test_no_file_of_a_folder_is_left_out_in_silence(save, read, tmp_path, name, cause):
    save("a.csv", "n,text\n1,a\n")
    save(name, "text,stars\nb,5\n")
    with pytest.raises(SarcflowError, match=cause):
        read(tmp_path)


def test_kaggles_sarc_folder(save, read, tmp_path):
    save("train-balanced-sarcasm.csv", "label,comment,parent_comment\n1,Sure,It will hold\n")
    save("test-balanced.csv", "a|b c|0 1\n")
    assert read(tmp_path)["parent"] == ["It will hold"]


def test_a_file_of_posts_about_licences_is_not_the_folders_licence(save, read, tmp_path):
    save("LICENSE", "MIT")
    save("licence complaints.csv", "text\na\n")
    save("parking.csv", "text\nb\n")
    assert read(tmp_path)["text"] == ["a", "b"]
