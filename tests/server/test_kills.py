"""A server that is killed, and one whose tables are played on a cluster."""

import random
import signal
import threading
import time
from collections import Counter
from contextlib import ExitStack, suppress
from http.client import HTTPException

import pytest
from commanding import FIRST_MOVE, family, is_alive, wait_for
from running.test_cluster import Farm
from serving import Server, contest_file
from web.browsing import embedded

from arena.api.contest import stored_sets

KILLS = 20
SIGNED = "print('I am {}')\n" + FIRST_MOVE


class Uploader(threading.Thread):
    """Sends an upload at each of the `moments`, and notes those that are acknowledged."""

    def __init__(self, server, keys, moments, life):
        super().__init__()
        self._server, self._keys, self._moments, self._life = server, keys, moments, life
        self.acknowledged = []

    def run(self):
        began = time.monotonic()
        for turn, (moment, name) in enumerate(self._moments):
            time.sleep(max(0, began + moment - time.monotonic()))
            mark = f"upload_{self._life}_{turn}"
            with suppress(OSError, HTTPException):
                answer = self._server.upload(self._keys[name], SIGNED.format(mark), f"{mark}.py")
                self.acknowledged.append((name, answer, mark))


def wait_for_more_sets(server, than):
    wait_for(lambda: len(list(stored_sets(server.out))) > than, 180)


def settled(server):
    """The standings and the stored sets, once play has paused and they agree."""

    def agreeing():
        ladder, sets = server.get("/api/standings").json, list(stored_sets(server.out))
        return ladder["matches"] == sum(len(each.sides) for each in sets) and (ladder, sets)

    server.organise("pause")
    wait_for(lambda: "<small>for " not in server.get("/organiser", server.organiser_key).text, 60)
    return wait_for(agreeing)


@pytest.mark.slow
def test_twenty_kills_lose_no_acknowledged_upload_and_count_no_match_twice(here):
    contest_file(here, table_sets=1)
    chance, acknowledged, played, orphans = random.Random(16), [], {}, []
    with Server(here, "--jobs", 1) as server:
        keys = server.start().invite("ada", "grace", "linus")
        server.enter(keys["ada"], FIRST_MOVE)
        for life in range(KILLS):
            if life % 5 == 4:  # while it starts
                server.launch()
                time.sleep(chance.uniform(0.2, 1))
                assert server.stop(signal.SIGKILL) == -signal.SIGKILL, server.log
                continue
            if life:
                server.start()
            if life % 5 == 3:  # with sets stored, and others in play
                wait_for_more_sets(server, len(played))
            end = chance.uniform(0.05, 1.2)
            moments = [(end - chance.uniform(0, 0.03), chance.choice(sorted(keys)))]
            moments[:0] = [(chance.uniform(0, end / 2), "grace")] * (life % 2 == 0)
            uploader = Uploader(server, keys, moments, life)
            uploader.start()
            orphans += family(server.process)
            time.sleep(end)
            assert server.stop(signal.SIGKILL) == -signal.SIGKILL, server.log
            uploader.join()
            acknowledged += uploader.acknowledged
            stored = {each.id: each for each in stored_sets(server.out)}
            assert played.items() <= stored.items()
            played = stored
        wait_for(lambda: not any(map(is_alive, orphans)))

        server.start()
        assert len(acknowledged) >= 5
        for name, answer, mark in acknowledged:
            assert answer.status == 202, answer.text
            report = server.verdict(keys[name], answer.json["number"])
            assert report["status"] in ("playing", "retired"), report
            assert (report["filename"], report["log"].strip()) == (f"{mark}.py", f"I am {mark}")

        _, sets = settled(server)
        assert played.items() <= {each.id: each for each in sets}.items()
        results = Counter()
        for side in (side for each in sets for side in each.sides):
            for kind in ("wins", "draws", "losses", "faults"):
                results[side.name, side.version, kind] += getattr(side, kind)
        for name, key in keys.items():
            uploads = server.get("/api/submissions", key).json["uploads"]
            assert len({each["filename"] for each in uploads}) == len(uploads)
            for each in uploads:
                for kind in ("wins", "draws", "losses"):
                    assert each[kind] == results[name, each["number"], kind], (name, each)
                assert results[name, each["number"], "faults"] == 0
        # A set that was stored twice would have an id of its own, but the same cards and moves.
        stories = set()
        for each in sets:
            visitor = {"X-Forwarded-For": f"127.1.0.{each.id % 250 + 1}"}
            page = server.get(f"/replays/{each.id}", headers=visitor).text
            stories.add(str(embedded(page)["matches"][0] | {"name": ""}))
        assert len(stories) == len(sets) >= 4
    assert "Traceback" not in server.log


@pytest.mark.slow
def test_a_cluster_checks_the_uploads_and_plays_the_ladder_and_the_final(here):
    contest_file(here)
    with ExitStack() as stack:
        farm = Farm(stack, here)
        worker = farm.worker("one")
        server = stack.enter_context(Server(here, "--scheduler", farm.address)).start()
        (key,) = server.invite("ada").values()
        assert server.enter(key, FIRST_MOVE)["status"] == "playing"
        wait_for(lambda: family(worker, "launch"), 120)
        wait_for(lambda: server.rated("ada"), 120)
        assert family(server.process, "launch") == []
        server.organise("close")
        wait_for(lambda: server.phase() == "published", 120)
        assert server.stop(signal.SIGTERM) == 0
    assert "Traceback" not in server.log
