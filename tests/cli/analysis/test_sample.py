from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import sarcflow


def test_the_workbook_shows_the_posts_and_a_list_but_no_score(scored, run):
    scored.assign(parent="what was said", author="ann").to_csv("scored.csv", index=False)
    assert run("sample", "scored.csv", "-n", 50, "-o", "to-label.xlsx").status == 0
    sheet = openpyxl.load_workbook("to-label.xlsx").active
    shown = [cell for cell in sheet[1] if not sheet.column_dimensions[cell.column_letter].hidden]
    assert [cell.value for cell in shown] == ["id", "parent", "text", "sarcastic"]
    assert sheet.max_row == 51
    assert sheet["C2"].alignment.wrap_text
    (answers,) = sheet.data_validations.dataValidation
    letter = shown[-1].column_letter
    assert (answers.formula1, str(answers.sqref)) == ('"yes,no"', f"{letter}2:{letter}51")
    assert not {"truth", "sarcasm_score"} & {cell.value for cell in sheet[1]}


def test_the_order_does_not_give_the_score_away(scored):
    drawn = sarcflow.sample(scored, n=1000).merge(scored, on="text")
    assert abs(np.corrcoef(drawn.index, drawn["sarcasm_score"].rank())[0, 1]) < 0.1


def test_high_scorers_are_drawn_more_and_the_weights_undo_that(scored):
    drawn = pd.concat(sarcflow.sample(scored, seed=seed) for seed in range(20))
    drawn = drawn.merge(scored, on="text")
    flagged = scored["predicted_sarcastic"]
    assert drawn["predicted_sarcastic"].mean() > 1.8 * flagged.mean()
    assert drawn["sample_weight"].sum() / 20 == pytest.approx(3000, rel=0.05)
    weighed = drawn.loc[drawn["predicted_sarcastic"], "sample_weight"].sum() / 20
    assert weighed == pytest.approx(flagged.sum(), rel=0.12)


def test_a_file_of_many_batches_gives_the_sample_that_its_table_does(scored):
    many = pd.concat([scored] * 8, ignore_index=True)
    many.to_parquet("many.parquet")
    pd.testing.assert_frame_equal(sarcflow.sample("many.parquet"), sarcflow.sample(many))
    assert set(sarcflow.sample(many, seed=1)["id"]) != set(sarcflow.sample(many)["id"])


def test_a_small_file_is_drawn_whole_but_for_its_unscored_rows(scored):
    few = scored[:6].assign(sarcasm_score=[0, 0.2, None, 0.5, 0.9, 1])
    drawn = sarcflow.sample(few)
    assert sorted(drawn["id"]) == ["1", "2", "4", "5", "6"]
    assert set(drawn["sample_weight"]) == {1}


def test_awkward_texts_stay_text_and_are_found_again(scored, run):
    texts = ["=1+1", "#N/A", "007", "bell\x07", "two\nlines", "word " * 9000, "a\x07" * 9000]
    scored[:7].assign(text=texts).to_parquet("scored.parquet")
    assert run("sample", "scored.parquet", "-o", "labels.xlsx").status == 0
    book = openpyxl.load_workbook("labels.xlsx")
    assert {cell.data_type for cell in book.active["B"]} == {"s"}
    for row in list(book.active.rows)[1:]:
        row[-1].value = "yes" if row[1].value == "=1+1" else "no"
    book.save("labels.xlsx")
    found = sarcflow.summary("scored.parquet", labels="labels.xlsx")
    assert found["sarcastic_share"].item() == pytest.approx(1 / 7, abs=1e-6)


@pytest.mark.parametrize("cells", [{"F2": "yes"}, {"F2": "not sure"}, {"G1": "Ann", "G2": "no"}])
def test_answers_are_never_written_over(scored, run, refused, cells):
    for _ in range(2):
        assert run("sample", "scored.csv", "-o", "labels.xlsx").status == 0
    book = openpyxl.load_workbook("labels.xlsx")
    for place, value in cells.items():
        book.active[place] = value
    book.save("labels.xlsx")
    before = Path("labels.xlsx").read_bytes()
    assert "may hold answers" in refused("sample", "scored.csv", "-o", "labels.xlsx")
    assert Path("labels.xlsx").read_bytes() == before


def test_bad_input_is_refused_with_its_cause(scored, refused):
    def message(table, *options):
        table.to_csv("bad.csv", index=False)
        return refused("sample", "bad.csv", "-o", "out.xlsx", *options)

    assert "sarcflow predict" in message(scored[["text"]])
    assert "no scored posts" in message(scored[:0])
    assert "row 2: sarcasm_score is '1.5'" in message(scored[:2].assign(sarcasm_score=[0.5, 1.5]))
    assert "not 0" in message(scored, "-n", 0)
    assert "input itself" in refused("sample", "scored.csv", "-o", "scored.csv")
    assert not Path("out.xlsx").exists()
