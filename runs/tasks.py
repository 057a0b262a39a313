from celery import shared_task

from runs import jobs, schedule

perform = shared_task(name="runs.perform")(jobs.perform)
tick = shared_task(name="runs.tick")(schedule.tick)
