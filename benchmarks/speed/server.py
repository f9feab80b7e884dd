"""Latency and soak of `unprofile serve`, which it starts on a free port of 127.0.0.1.

Every request holds a number of its own, so that an answer to another request shows.
"""

import argparse
import http.client
import itertools
import json
import random
import re
import statistics
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import psutil

from benchmarks.common.figures import report
from benchmarks.common.rows import column, read_rows
from unprofile.options import STRENGTHS

POST_WORDS = 150
FLAT_GROWTH = 0.05
SENTENCES = [
    "My husband and I finally tried the little bakery by the station and it was sooo lovely!",
    "Honestly the queue was a bit long, but the staff kept everybody cheerful.",
    "I can't believe how gorgeous the cinnamon buns looked in the window.",
    "We grabbed a table outside and watched the trains for almost an hour.",
    "The coffee was absolutely amazing, although the cups are pretty small tbh.",
    "My sister reckons their sourdough is the best in town and she's never wrong.",
    "Parking is a total nightmare on weekends so walk if you possibly can.",
    "They were super sweet about my allergy and checked every label twice.",
    "Prices have crept up since the summer, which is kinda annoying.",
    "Dude, the bacon roll alone is worth getting out of bed for.",
    "Next time I'm gonna bring the kids and order the huge chocolate cake.",
    "The music was far too loud indoors and nobody seemed to notice.",
]


@contextmanager
def running_server(arguments: list[str]) -> Iterator[tuple[int, psutil.Process]]:
    command = [sys.executable, "-m", "unprofile", "serve", "--port", "0", *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr
        try:
            for line in process.stderr:
                print(line, end="", file=sys.stderr)
                if address := re.search(r"http://127\.0\.0\.1:(\d+)", line):
                    break
            else:
                sys.exit("The server did not start.")
            threading.Thread(target=sys.stderr.writelines, args=[process.stderr]).start()
            yield int(address[1]), psutil.Process(process.pid)
        finally:
            process.terminate()
            process.wait()


def make_posts(data: Path | None) -> Iterator[str]:
    """Posts of 150 words. Only real posts are unlike enough to defeat a cache of sentences."""
    if data:
        texts = (text.split() for text in column(read_rows(data / "blog/train.jsonl")))
        posts = [" ".join(words[:POST_WORDS]) for words in texts if len(words) >= POST_WORDS]
    else:
        draws = (random.Random(seed).sample(SENTENCES, 12) for seed in range(1000))
        posts = [" ".join(" ".join(draw).split()[:POST_WORDS]) for draw in draws]
    return itertools.cycle(posts)


def connect(port: int) -> closing[http.client.HTTPConnection]:
    return closing(http.client.HTTPConnection("127.0.0.1", port, timeout=120))


def ask(link: http.client.HTTPConnection, path: str, body: Any = None) -> tuple[int, Any, float]:
    start = time.perf_counter()
    headers = {"Content-Type": "application/json"}
    link.request("POST" if body else "GET", path, body and json.dumps(body), headers)
    response = link.getresponse()
    answer = json.loads(response.read())
    return response.status, answer, time.perf_counter() - start


def belongs(text: str, marker: str, result: dict[str, Any]) -> bool:
    """The result holds this request's marker, and is this request's text with its edits."""
    for edit in reversed(result["edits"]):
        text = text[: edit["start"]] + edit["after"] + text[edit["end"] :]
    return text == result["text"] and marker in text


def measure_latency(port: int, posts: Iterator[str], count: int) -> dict[str, float]:
    """What the editor waits for: the rewrite, with its facts in their places."""
    seconds = []
    with connect(port) as link:
        for post in itertools.islice(posts, count + 1):
            status, _, taken = ask(link, "/editor/draft", {"text": post})
            if status != 200:
                sys.exit("A request was refused.")
            seconds.append(taken)
    del seconds[0]
    return {"median_s": statistics.median(seconds), "max_s": max(seconds)}


def soak(
    port: int, server: psutil.Process, posts: Iterator[str], clients: int, seconds: float
) -> dict[str, Any]:
    deadline = time.monotonic() + seconds
    numbers = itertools.count(1)

    def client(index: int) -> Counter[str]:
        tally: Counter[str] = Counter()
        with connect(port) as link:
            while time.monotonic() < deadline:
                marker = f"`request {next(numbers)}`"
                text = f"{next(posts)}\n{marker}"
                body = {"texts": [text], "strength": STRENGTHS[index % len(STRENGTHS)]}
                status, answer, _ = ask(link, "/v1/rewrite", body)
                tally[str(status)] += 1
                if status == 200:
                    results = answer["results"]
                    tally["wrong"] += len(results) != 1 or not belongs(text, marker, results[0])
        return tally

    memory, health = [], []
    with ThreadPoolExecutor(clients) as pool, connect(port) as link:
        tallies = [pool.submit(client, index) for index in range(clients)]
        while time.monotonic() < deadline:
            memory.append(server.memory_info().rss / 2**20)
            health.append(ask(link, "/health")[2])
            time.sleep(0.25)
    tally = sum((future.result() for future in tallies), Counter())
    wrong = tally.pop("wrong", 0)
    # The first quarter is left to the allocator, which grows to fit the largest batch.
    quarter = max(1, len(memory) // 4)
    return {
        "statuses": dict(tally),
        "server_errors": sum(n for status, n in tally.items() if status.startswith("5")),
        "wrong_answers": wrong,
        "second_quarter_mib": statistics.median(memory[quarter : 2 * quarter] or memory),
        "last_quarter_mib": statistics.median(memory[-quarter:]),
        "health_max_s": max(health),
    }


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--method")
    parser.add_argument("--profile")


def main(arguments: argparse.Namespace) -> None:
    count, seconds, clients = (5, 4, 16) if arguments.trial else (40, 60, 16)
    chosen = {name: value for name in ("method", "profile") if (value := getattr(arguments, name))}

    posts = make_posts(arguments.data)
    with running_server([f"--{name}={value}" for name, value in chosen.items()]) as (port, server):
        with connect(port) as link:
            method = ",".join(ask(link, "/v1/options")[1]["defaults"]["method"])
        latency = measure_latency(port, posts, count)
        load = soak(port, server, posts, clients, seconds)

    print(f"{method}; {clients} clients for {seconds} s got the statuses {load['statuses']}")
    report(f"150 words and their facts: median seconds of {count}", latency["median_s"], high=0.5)
    report("150 words: most seconds", latency["max_s"])
    report("answers", load["statuses"].get("200", 0), low=1)
    report("server errors", load["server_errors"], high=0)
    report("answers to the wrong request", load["wrong_answers"], high=0)
    report("MiB in the second quarter", early := load["second_quarter_mib"])
    report("MiB in the last quarter", load["last_quarter_mib"], high=early * (1 + FLAT_GROWTH))
    report("slowest answer of /health, seconds", load["health_max_s"])
