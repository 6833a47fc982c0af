import csv
import dataclasses
import gzip
import io
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sarcflow
from sarcflow.ingest.batching import BATCH_ROWS
from sarcflow.preprocess.language import in_another_language, languages_of

ADDED = ["sarcasm_score", "self_tagged", "predicted_sarcastic"]


def table(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


def test_marks_settle_the_prediction_but_never_reach_the_score(saved):
    texts = ["great idea", "great idea #Sarcasm", "great idea /s", "great idea #notsarcasm"]
    scored = sarcflow.load(saved).predict(texts, threshold=1)
    assert scored["sarcasm_score"].tolist() == pytest.approx([scored["sarcasm_score"][0]] * 4)
    assert scored["self_tagged"].tolist() == [False, True, True, False]
    assert scored["predicted_sarcastic"].tolist() == [False, True, True, False]


def test_an_empty_text_gets_an_empty_score(saved):
    scored = sarcflow.load(saved).predict(["", "fine", None, " \n"], threshold=0)
    assert scored["sarcasm_score"].between(0, 1).tolist() == [False, True, False, False]
    assert scored["sarcasm_score"].isna().tolist() == [True, False, True, True]
    assert scored["predicted_sarcastic"].tolist() == [False, True, False, False]


@pytest.mark.parametrize(
    ("text", "is_tagged"),
    [
        ("read example.org/faq#sarcasm", False),
        ("try https://example.org/?next=/s", False),
        ("it peaks at 3.5 Gbit /s", False),
        ("now <s>free</s>", False),
        ("honestly, this isn't #sarcasm", False),
        ("is that #sarcasm?", False),
        ("there is so much #sarcasm here", False),
        ("only waited 3 hours /s", True),
        ("great plan </s>", True),
        ("love it #not #sarcasm", True),
        ("love it #sarcasm https://example.org", True),
        ("https://example.org lovely. #sarcasm but true", True),
    ],
)
def test_only_a_real_mark_is_a_self_tag(saved, text, is_tagged):
    assert sarcflow.load(saved).predict(text)["self_tagged"].item() is is_tagged


SPANISH = [
    "Qué maravilla, otra vez llega tarde el tren de la mañana",
    "Muchas gracias por la ayuda, el pedido llegó muy rápido",
]
OTHERS = ["Vielen Dank, das Essen war wirklich sehr gut", "Спасибо, поезд опять опоздал на час"]
ENGLISH = [
    "Lovely, the morning train is late again",
    "lol ok",
    "🙄🙄",
    "bruh fr no cap",
    "¯\\_(ツ)_/¯",
]


def knowing(detector, languages):
    trained_on = {key: value for key, value in detector.trained_on.items() if key != "languages"}
    trained_on |= {"languages": languages} if languages else {}
    return sarcflow.Predictor(dataclasses.replace(detector, trained_on=trained_on))


def test_rows_that_get_no_score_are_counted_by_reason(trained, caplog):
    texts = [*ENGLISH, *SPANISH, *OTHERS, "[deleted]", " [removed]", "word " * 20_001]
    scores = knowing(trained("cbow"), ["en"]).predict(texts)["sarcasm_score"]
    assert scores.notna().tolist() == [True] * 5 + [False] * 7
    assert caplog.messages == [
        "Rows with no score: 2 (no text), 1 (over 100,000 characters), "
        "4 (in a language other than en)."
    ]


def test_a_detector_scores_the_language_that_it_learned():
    posts = pd.DataFrame({"text": [f"{text} {'ja' * n}" for n in range(1, 21) for text in SPANISH]})
    predictor = sarcflow.train(posts.assign(label=[1, 0] * 20))
    scores = predictor.predict([*SPANISH, ENGLISH[0], *OTHERS])["sarcasm_score"]
    assert scores.notna().tolist() == [True, True, False, False, False]


def test_a_stray_post_does_not_teach_a_language():
    assert languages_of(pd.Series(ENGLISH[:1] * 80 + SPANISH * 10 + OTHERS[:1])) == ["en", "es"]


def test_a_detector_that_records_no_language_scores_every_one(trained, caplog):
    assert knowing(trained("cbow"), None).predict(SPANISH)["sarcasm_score"].notna().all()
    assert "not in English: 2" in caplog.text


@given(st.text(st.characters(codec="utf-8")))
def test_no_characters_make_a_long_english_post_foreign(noise):
    post = f"{ENGLISH[0]}, and nobody at the station could tell us why. " * 8 + noise[:40]
    assert not in_another_language(pd.Series([post]), ["en"]).item()


def test_the_share_flagged_is_of_the_posts_that_were_judged(run, detector):
    status, out, err = run("predict", detector, "--threshold", 0, stdin=b"fine\n[deleted]\n")
    assert (status, len(table(out))) == (0, 2)
    assert err.startswith("Read 2 rows from standard input: text from 'text'.\n")
    assert "Flagged 1 of 1 posts" in err


def test_a_string_a_list_and_a_frame_score_alike(saved):
    predict = sarcflow.load(saved).predict
    frame = pd.DataFrame({"Review": ["oh great", "thanks"], "label": ["odd", "?"]}, index=[7, 7])
    scored = predict(frame, text_column="Review")
    pd.testing.assert_frame_equal(scored.drop(columns=ADDED), frame)
    assert scored["sarcasm_score"].tolist() == predict(["oh great", "thanks"])[ADDED[0]].tolist()
    assert predict("thanks")["sarcasm_score"].item() == pytest.approx(scored[ADDED[0]].iloc[1])
    assert list(predict([])) == ["text", *ADDED]


def test_it_ends_with_the_training_data_and_the_share_flagged(run, detector):
    status, out, err = run("predict", detector, "--text", "a /s", "--text", "b", "--threshold", 1)
    assert status == 0
    assert [row["predicted_sarcastic"] for row in table(out)] == ["true", "false"]
    assert err.splitlines()[-1].startswith(
        "Flagged 1 of 2 posts (50.0%) at threshold 1 with cbow, trained on "
    )
    assert err.endswith(" posts from sample.\n")


@pytest.mark.parametrize(
    "piped",
    [
        b"one, two\nthree\n",
        b'text\n"one, two"\nthree\n',
        b"id;Tweet\n1;one, two\n2;three\n",
        gzip.compress(b'{"body": "one, two"}\n{"body": "three"}\n', mtime=0),
    ],
)
def test_standard_input(run, detector, piped):
    rows = map(json.loads, run("predict", detector, "--to", "jsonl", stdin=piped).out.splitlines())
    assert [list(row.values())[-4] for row in rows] == ["one, two", "three"]


def test_rows_keep_their_order_across_batches(run, detector):
    numbers = [str(number) for number in range(BATCH_ROWS + 5)]
    Path("in.csv").write_text("n,text\n" + "".join(f"{number},ok\n" for number in numbers))
    assert [row["n"] for row in table(run("predict", detector, "in.csv").out)] == numbers


def test_a_file_with_no_rows_gives_its_header(run, detector):
    Path("in.csv").write_text("id,text\n")
    assert next(csv.reader([run("predict", detector, "in.csv").out])) == ["id", "text", *ADDED]


def test_scores_already_there_are_kept(run, refused, detector):
    run("predict", detector, "--text", "fine", "-o", "first.csv")
    assert "set --prefix" in refused("predict", detector, "first.csv")
    [row] = table(run("predict", detector, "first.csv", "--prefix", "new_").out)
    assert row["sarcasm_score"] == row["new_sarcasm_score"]


@pytest.mark.parametrize("output", ["in.csv", "detector/../in.csv", "soft.csv", "hard.csv"])
def test_the_input_is_never_overwritten(refused, detector, output):
    Path("in.csv").write_text("text\nfine\n")
    Path("soft.csv").symlink_to("in.csv")
    Path("hard.csv").hardlink_to("in.csv")
    assert "is the input itself" in refused("predict", detector, "in.csv", "-o", output)
    assert Path("in.csv").read_text() == "text\nfine\n"


@pytest.mark.parametrize("output", ["out.csv", "out.jsonl", "out.parquet", "out.xlsx"])
def test_a_late_failure_leaves_the_old_output(refused, detector, output):
    Path("in.csv").write_text("id,text\n" + "1,\n" * BATCH_ROWS + "2,too,many\n")
    Path(output).write_text("old")
    assert f"line {BATCH_ROWS + 2}" in refused("predict", detector, "in.csv", "-o", output)
    assert Path(output).read_text() == "old"
    assert {path.name for path in Path().iterdir()} == {"detector", "in.csv", output}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["in.csv"], "no text column among 'id', 'words'; set --text-column"),
        (["absent.csv"], "absent.csv does not exist"),
        ([], "Error: standard input is empty"),
        (["in.csv", "--text", "a"], "choose one"),
        (["in.csv", "--author", "a"], "set --author-column"),
        (["--text", "a", "--threshold", "50"], "from 0 to 1"),
        (["--text", "a", "-o", "out.pdf"], ".csv, .tsv, .jsonl, .parquet, .xlsx"),
        (["--text", "a", "--to", "csv", "-o", "detector"], "is a folder"),
        (["--text", "a", "-o", "in.csv/out.csv"], "in.csv"),
    ],
)
def test_mistakes_get_one_line(refused, detector, arguments, message):
    Path("in.csv").write_text("id,words\n1,fine\n")
    assert message in refused("predict", detector, *arguments)


def test_a_damaged_or_newer_detector_is_refused(refused, detector):
    predict, manifest = ("predict", detector, "--text", "a"), detector / "manifest.json"
    (detector / "cbow" / "weights.safetensors").unlink()
    assert "weights.safetensors is missing" in refused(*predict)
    manifest.write_text('{"format": 99}')
    assert "upgrade sarcflow" in refused(*predict)
    manifest.write_text('{"format": 1}')
    assert "is not a detector" in refused(*predict)


def test_progress_shows_on_a_terminal(run, detector, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "scoring" in run("predict", detector, "--text", "a").err


@pytest.fixture
def start(trained):
    """Starts `predict` as a process of its own, with the detector that loads fastest."""
    trained("majority").save(Path("majority"))
    Path("in.csv").write_text("text\n" + "fine\n" * 50 * BATCH_ROWS)
    command = [sys.executable, "-m", "sarcflow", "predict", "majority"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return lambda *arguments, **more: subprocess.Popen([*command, *arguments], **pipes, **more)


def test_it_streams_and_stops_quietly_when_the_reader_leaves(start):
    with Path("in.csv").open("a") as file:
        file.write('"never reached')
    with start("in.csv") as process:
        assert process.stdout.readline().startswith(b'"text"')
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_nothing_behind(start, stop):
    # A shell's background jobs, as in CI, are born ignoring Ctrl-C.
    listen = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with start("in.csv", "-o", "out.csv", **listen) as process:
        while process.poll() is None and not any(
            draft.stat().st_size for draft in Path().glob(".partial-*/out.csv")
        ):
            time.sleep(0.01)
        process.send_signal(stop)
        assert (process.stderr.read(), process.wait()) == (b"Interrupted.\n", 130)
    assert {path.name for path in Path().iterdir()} == {"in.csv", "majority"}


def test_a_file_on_standard_input_is_not_overwritten(start):
    with Path("in.csv").open() as file, start("-o", "in.csv", stdin=file) as process:
        assert b"is the input itself" in process.stderr.read()


def test_a_named_pipe_is_read(run, detector):
    reader, writer = os.pipe()
    os.write(writer, b"one\ntwo\n")
    os.close(writer)
    out = run("predict", detector, f"/dev/fd/{reader}").out
    os.close(reader)
    assert [row["text"] for row in table(out)] == ["one", "two"]
