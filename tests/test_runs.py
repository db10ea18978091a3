"""Many posts: workers, interruptions and Ray all give what one undisturbed process does."""

import json
import multiprocessing
import os
import random
import signal
import socket
import subprocess
import sys
import time
from functools import partial
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

import objsent
from objsent.aggregation.marks import Marks
from objsent.cli.analyze import analyze
from objsent.cli.outputs import open_outputs
from objsent.runs import analyser as analysing
from objsent.runs import chunks
from objsent.runs.analyser import Analyser
from objsent.runs.cluster import _work, private_start
from objsent.runs.draft import resumed
from objsent.runs.workers import local_runner
from objsent.sources.posts import Post

psutil = pytest.importorskip("psutil")
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
OPTIONS = ["--fast", "--by", "shop", "--out"]
SMALL_CHUNK = 5_000  # about 30 posts, so that a small file is a long run
SLOW_RUN = f"""
import signal, time
from objsent.aggregation.aggregate import Aggregator
from objsent.cli.app import main
from objsent.runs import chunks

signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits it ignored
chunks.CHUNK_SIZE, add = {SMALL_CHUNK}, Aggregator.add
Aggregator.add = lambda *post: (time.sleep(0.002), add(*post))  # so it can be caught midway
main()
"""
# Each worker signs with its node's id, and the first to get a job from mid-file is killed.
RAY_RUN = f"""
import contextlib, json, os, pathlib, signal
from objsent.cli.app import main
from objsent.runs import chunks, cluster

folder = pathlib.Path.cwd()

def work(analyser, fingerprint, row):
    import ray
    from objsent.runs.cluster import _work

    (folder / (ray.get_runtime_context().get_node_id() + ".node")).touch()
    if json.loads(row["job"])[0][0] > 500:
        with contextlib.suppress(FileExistsError):
            (folder / "killed").touch(exist_ok=False)
            os.kill(os.getpid(), signal.SIGKILL)
    return _work(analyser, fingerprint, row)

chunks.CHUNK_SIZE, cluster._MOST_JOBS, cluster._work = {SMALL_CHUNK}, 32, work
main()
"""
LEXICON = partial(objsent.load, method="lexicon")


def start(*arguments, **settings):
    command = [sys.executable, "-c", SLOW_RUN, "analyze", *map(str, arguments)]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, text=True, **pipes, **settings)


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def analyze_here(posts, out, workers=None):
    with patch.object(chunks, "CHUNK_SIZE", SMALL_CHUNK):
        analyze([posts], fast=True, by="shop", out=out, workers=workers)
    return files(out)


def wait_for_progress(run, out):
    while not any(path.stat().st_size for path in out.glob(".objsent-unfinished/*.jsonl")):
        assert run.poll() is None, run.stderr.read()
        time.sleep(0.03)


@pytest.fixture(scope="module")
def posts(tmp_path_factory):
    pick = random.Random(0).choice
    lines = [
        {
            "text": f"{pick(['', '', 'RT @u1: '])}I {pick(['love', 'hate'])} the "
            f"{pick(['tea', 'cake', 'wifi', 'staff'])}"
            f"{pick(['!', ' here, as on each of my last 9 visits'])}",
            "author": f"u{pick(range(300))}",
            "date": f"2024-0{pick('123')}-1{pick('123')}",
            "shop": pick("AB"),
            "lang": pick(["en"] * 9 + ["fr"]),
        }
        for _ in range(1_500)
    ]
    (path := tmp_path_factory.mktemp("posts") / "posts.json").write_text(json.dumps(lines))
    return path


@pytest.fixture(scope="module")
def expected(posts):
    return analyze_here(posts, posts.parent / "out", workers=1)


def test_workers_give_the_same_bytes(posts, expected, tmp_path):
    assert analyze_here(posts, tmp_path, workers=3) == expected
    assert not multiprocessing.active_children()
    assert len(list(tmp_path.iterdir())) == len(expected) == 5


@pytest.mark.parametrize("stop", ["kill", "ctrl-c", "kill a worker"])
def test_a_stopped_run_leaves_no_damage_and_resumes(posts, expected, tmp_path, capsys, stop):
    for name in expected:
        (tmp_path / name).write_text("earlier")
    run = start(posts, "--workers", 2, *OPTIONS, tmp_path, start_new_session=True)
    wait_for_progress(run, tmp_path)
    workers = psutil.Process(run.pid).children()
    if stop == "ctrl-c":
        os.killpg(run.pid, signal.SIGINT)
    else:
        (run if stop == "kill" else workers[0]).kill()
    messages = run.communicate(timeout=60)[1]  # ends once no process holds the pipe
    assert len(workers) >= 2
    assert run.returncode
    assert "Traceback" not in messages
    assert stop == "kill" or "resume" in messages
    assert set(files(tmp_path).values()) == {b"earlier"}

    assert analyze_here(posts, tmp_path) == expected
    assert "Resuming after" in capsys.readouterr().err


def test_two_runs_do_not_share_a_folder(cli, tmp_path):
    with open_outputs(tmp_path, "other"):
        status, _ = cli("analyze", "--text", "Good", "--method", "tom", "--out", tmp_path)
    assert "Another run is writing" in status


@pytest.fixture(scope="module")
def lexicon():
    return Analyser(LEXICON)


@given(cut=st.integers(0, 1_500), changed=st.integers(0, 20), count=st.integers(1, 20))
def test_a_draft_is_reused_only_as_far_as_it_fits(tmp_path_factory, lexicon, cut, changed, count):
    def run(texts, draft):
        cut_up = (
            [Post(n, text) for n, text in enumerate(texts)][n : n + 3]
            for n in range(0, len(texts), 3)
        )
        return list(resumed(cut_up, lexicon.run, draft, lexicon, print)), draft.read_bytes()

    folder = tmp_path_factory.mktemp("drafts")
    (folder / "old").write_bytes(run(["good"] * 15, folder / "old")[1][:cut])
    texts = ["bad" if n == changed else "good" for n in range(count)]
    assert run(texts, folder / "old") == run(texts, folder / "new")


def test_another_pipeline_does_not_resume_a_draft():
    choices = [{"method": "tom"}, {"fast": True}, {"fast": True, "targets": ["tea"]}]
    marks = [Analyser(partial(objsent.load, **choice)).fingerprint() for choice in choices * 2]
    assert marks[:3] == marks[3:]
    assert len(set(marks)) == 3


def test_spawned_workers_load_their_own_pipeline(lexicon):
    jobs = [[(number, text, "")] for number, text in enumerate(["good", "", "bad"])]
    assert list(local_runner(lexicon, 3, 2, is_shipped=False)(jobs)) == list(lexicon.run(jobs))


def test_a_small_input_or_a_sliding_window_keeps_to_one_process(lexicon):
    assert local_runner(lexicon, 1, None, is_shipped=True) == lexicon.run
    ordered = Analyser(LEXICON)
    ordered.nlp.pipeline[-1][1].depends_on_order = True
    assert local_runner(ordered, 100, 4, is_shipped=True) == ordered.run


def test_the_vocabulary_does_not_grow_without_end(monkeypatch, lexicon):
    monkeypatch.setattr(analysing, "_MAX_STRINGS", 3_000)
    posts = [Post(number, f"good w{number}") for number in range(6_000)]
    jobs = list(map(chunks.job_of, chunks.chunks_of(posts)))
    renewed = Analyser(LEXICON)
    assert list(renewed.run(jobs)) == list(lexicon.run(jobs))
    assert len(renewed.nlp.vocab.strings) < len(lexicon.nlp.vocab.strings) - 3_000


@given(st.lists(st.text("abé", max_size=3)))
def test_marks_behave_as_a_set(texts):
    marks = Marks()
    for index, text in enumerate(texts):
        assert (text in marks) == marks.add(text) == (text in texts[:index])


def test_ray_on_two_nodes_with_a_worker_killed(posts, expected, tmp_path, monkeypatch):
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # keeps to loopback
    monkeypatch.setenv("RAY_worker_niceness", "0")  # or a busy machine starves the workers
    cluster_utils = pytest.importorskip("ray.cluster_utils")
    node = {"num_cpus": 1, "object_store_memory": 100_000_000}
    command = [sys.executable, "-c", RAY_RUN, "analyze", posts, *OPTIONS, "out", "--ray"]
    with private_start():
        cluster = cluster_utils.Cluster()
        try:
            cluster.add_node(**node, include_dashboard=False)
            cluster.add_node(**node)
            assert cluster.address.startswith("127.0.0.1:")
            subprocess.run([*command, cluster.address], cwd=tmp_path, check=True, timeout=600)
        finally:
            cluster.shutdown()
    assert (tmp_path / "killed").exists()
    assert len(list(tmp_path.glob("*.node"))) == 2
    assert files(tmp_path / "out") == expected


def test_a_node_with_another_pipeline_refuses_its_job(lexicon):
    assert "differs" in _work(lexicon, "another", {"job": b"[]"})["error"]


def test_a_cluster_that_does_not_answer_is_reported_at_once(cli, posts):
    pytest.importorskip("ray")
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        status, _ = cli("analyze", "--ray", f"127.0.0.1:{ours.getsockname()[1]}", posts, "--fast")
    assert "No Ray cluster answers" in status
