"""A Celery application that knows nothing of Belfry. Run as a program, it sends as many jobs as it is told."""

import os
import sys

from celery import Celery

app = Celery("celery_jobs", broker=os.environ["BROKER"])
app.conf.broker_transport_options = {"is_secure": os.environ["AWS_ENDPOINT_URL"].startswith("https")}


@app.task(name="work")
def work(number):
    with open(os.environ["DONE"], "a") as done:
        done.write(f"{number}\n")


if __name__ == "__main__":
    for number in range(int(sys.argv[1])):
        work.apply_async((number,), countdown=2 if number % 100 == 0 else None)
