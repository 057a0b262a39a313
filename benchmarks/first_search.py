"""python -m benchmarks.first_search TITLE: the CPU seconds of a new web process's first search.

That request indexes whatever an import has left to the web processes.
"""

import sys
import time

import django
from django.test import Client

from marketplace.runtime import prepare_process


def main(title: str) -> None:
    prepare_process()
    django.setup()
    client = Client()
    client.get("/healthz")  # loads the pages' code, as a running server has
    started = time.process_time()
    results = client.get("/api/v1/search/", {"q": title}).json()["results"]
    spent = time.process_time() - started
    if title.split() not in [result["title"].split() for result in results]:
        sys.exit(f"Search does not find {title!r}.")
    print(spent)


if __name__ == "__main__":
    main(sys.argv[1])
