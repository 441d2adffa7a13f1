import multiprocessing
import os
import time

from verify.auditing.workers import Lost, run_tasks


def work(task: str) -> str:
    if task == "die":
        os._exit(9)
    if task == "hang":
        time.sleep(600)
    return task.upper()


def test_every_task_gets_its_own_result_for_any_number_of_jobs() -> None:
    tasks = list("abcdefg")
    for jobs in (1, 3, 20):
        assert dict(run_tasks(work, tasks, jobs=jobs, timeout=60)) == {task: task.upper() for task in tasks}


def test_a_worker_that_dies_loses_only_its_task() -> None:
    results = dict(run_tasks(work, ["a", "die", "b"], jobs=1, timeout=60))
    assert results == {"a": "A", "die": Lost("its worker died with status 9"), "b": "B"}


def test_a_worker_that_hangs_is_stopped_and_replaced() -> None:
    results = dict(run_tasks(work, ["hang", "a"], jobs=1, timeout=1.5))
    assert results == {"hang": Lost("gave up after 1.5 s"), "a": "A"}


def test_no_worker_outlives_an_abandoned_run() -> None:
    others = set(multiprocessing.active_children())
    results = run_tasks(work, ["a", "hang"], jobs=2, timeout=60)
    assert next(results) == ("a", "A")
    del results
    assert set(multiprocessing.active_children()) <= others
