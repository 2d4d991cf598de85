import threading

from bedside.speech.scheduler import Priority, Scheduler


def test_finals_go_before_drafts_and_beds_take_turns():
    scheduler, done = Scheduler(workers=1), []
    busy, finished = threading.Event(), threading.Event()
    scheduler.submit(Priority.LISTEN, busy.wait)
    scheduler.submit(Priority.BACKGROUND, finished.set)
    for priority in (Priority.SPARE, Priority.FINAL):
        for bed in (3, 1, 2):
            scheduler.submit(priority, lambda task=(priority.name, bed): done.append(task))
    busy.set()
    assert finished.wait(30)
    scheduler.close()
    assert done == [(kind, bed) for kind in ("FINAL", "SPARE") for bed in (3, 1, 2)]


def test_a_task_that_fails_does_not_take_its_worker_with_it():
    scheduler, finished = Scheduler(workers=1), threading.Event()
    scheduler.submit(Priority.FINAL, lambda: 1 / 0)
    scheduler.submit(Priority.FINAL, finished.set)
    assert finished.wait(30)
    scheduler.close()
