"""The queue that the API and the workers share. A message only wakes a worker, and may be lost or repeated."""

import logging

from celery import Celery
from kombu.exceptions import OperationalError
from redis import Redis, RedisError

from db.connection import configured

QUEUE, TASK = "demandpool", "demandpool.advance"
TIMEOUTS = {"socket_timeout": 5, "socket_connect_timeout": 2}

log = logging.getLogger(__name__)


def celery_app() -> Celery:
    app = Celery("demandpool", broker=configured("DEMANDPOOL_REDIS_URL"), set_as_current=False)
    app.conf.update(
        task_default_queue=QUEUE,
        task_ignore_result=True,
        task_publish_retry=False,
        broker_transport_options=TIMEOUTS | {"max_retries": 0},
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        worker_disable_prefetch=True,
        worker_enable_remote_control=False,
    )
    return app


def announce(app: Celery) -> None:
    """Wake one worker, which passes the word on if more jobs are ready. If Redis is away, a sweep does it later."""
    try:
        app.send_task(TASK)
    except (OperationalError, RedisError):
        log.warning("Redis is away; waiting jobs will be announced when it is back")


def queue_length() -> int:
    with Redis.from_url(configured("DEMANDPOOL_REDIS_URL"), **TIMEOUTS) as redis:
        return redis.llen(QUEUE)
