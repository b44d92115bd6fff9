"""Throwaway PostgreSQL and Redis servers on loopback."""

import itertools
import json
import os
import random
import shutil
import socket
import subprocess
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psycopg
import pytest
from django.db import connection

# A server takes seconds to bind its port. So each worker has ports of its own, below those that the system hands out.
_FIRST_PORT = 10_000 + int(os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:]) % 20 * 1000
_ports = itertools.cycle(random.sample(range(_FIRST_PORT, _FIRST_PORT + 1000), 1000))

# Caddy must not take ports 80 and 2019, nor put its certificate authority into this machine's trust store.
LOCAL_ONLY = "{\n admin off\n skip_install_trust\n auto_https disable_redirects\n default_bind 127.0.0.1\n}\n"


def is_a_setting(variable):
    return variable.startswith(("UNO_", "CELERY_", "AWS_")) or variable in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL")


def free_port():
    for port in itertools.islice(_ports, 1000):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise OSError(f"No port is free from {_FIRST_PORT} on.")


def wait_for(probe, seconds=30):
    """The probe's first true answer. For real processes, whose clock cannot be moved."""
    deadline = time.monotonic() + seconds
    while not (answer := probe()):
        assert time.monotonic() < deadline, f"waited {seconds} s in vain"
        time.sleep(0.03)
    return answer


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Postgres:
    def __init__(self, *, durable=False):
        self.durable = durable

    @staticmethod
    def programs():
        found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
        return Path(found).resolve().parent if found else None

    def __enter__(self):
        self.port, self.names = free_port(), itertools.count()
        self.folder = tempfile.mkdtemp(prefix="uno-postgres-")
        # PostgreSQL refuses to run as root.
        self.user = "nobody" if os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)
        self._run("initdb", "--username=uno", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
        self.start()
        return self

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder} -c max_connections=200"
        options += "" if self.durable else " -c fsync=off"
        self._run("pg_ctl", "start", "--wait", "--log", f"{self.folder}/log", "--options", options)

    @property
    def pid(self):
        return int(Path(self.folder, "data/postmaster.pid").read_text().split()[0])

    def crash(self):
        self._run("pg_ctl", "stop", "--mode=immediate")

    def __exit__(self, *error):
        self.crash()
        shutil.rmtree(self.folder)

    def new_database(self, like="template1"):
        name, server = f"uno{next(self.names)}", f"postgres://uno@127.0.0.1:{self.port}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {like.rpartition('/')[2]}")
        return f"{server}/{name}"

    def _run(self, program, *arguments):
        command = [self.programs() / program, "--pgdata", f"{self.folder}/data", *arguments]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)


class Redis:
    def __enter__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.start()
        return self

    def __exit__(self, *error):
        self.crash()

    def start(self):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        wait_for(lambda: is_listening(self.port))

    def crash(self):
        self.process.kill()
        self.process.wait()


class S3:
    """SeaweedFS, with one key and the bucket `uno`."""

    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        key = {"AWS_ACCESS_KEY_ID": "uno", "AWS_SECRET_ACCESS_KEY": "a/secret+key"}
        self.variables = {**key, "AWS_ENDPOINT_URL": f"http://127.0.0.1:{self.port}"}

    def __enter__(self):
        import boto3
        from botocore.config import Config
        from botocore.exceptions import BotoCoreError, ClientError

        name, secret, url = self.variables.values()
        identity = {"name": name, "credentials": [{"accessKey": name, "secretKey": secret}], "actions": ["Admin"]}
        (self.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        ports = [
            f"-{part}.port{kind}={free_port()}" for part in ("master", "volume", "filer") for kind in ("", ".grpc")
        ]
        ports += [f"-s3.port={self.port}", f"-s3.port.grpc={free_port()}", "-s3.port.iceberg=0"]
        options = ["-ip=127.0.0.1", "-dir=.", "-master.telemetry=false", "-master.peers=none", "-s3.config=s3.json"]
        options += ["-master.volumeSizeLimitMB=64", "-volume.max=50", "-volume.minFreeSpace=100MiB"]
        command = [needs("weed", "SeaweedFS"), "server", "-s3", *options, *ports]
        self.process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        login = {"aws_access_key_id": name, "aws_secret_access_key": secret, "region_name": "us-east-1"}
        self.client = boto3.client("s3", endpoint_url=url, config=Config(retries={"total_max_attempts": 1}), **login)

        def takes_a_file():
            with suppress(BotoCoreError, ClientError):
                if not self.client.list_buckets()["Buckets"]:
                    self.client.create_bucket(Bucket="uno")
                return self.client.put_object(Bucket="uno", Key="notes.txt", Body=b"someone else's" * 100)

        try:
            wait_for(takes_a_file, 120)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait()

    def names(self, prefix):
        found = self.client.list_objects_v2(Bucket="uno", Prefix=prefix).get("Contents", [])
        return sorted(each["Key"].removeprefix(prefix) for each in found)


def needs(program, name):
    return shutil.which(program) or pytest.skip(f"{name} is not installed")


def race(*racers):
    start = threading.Barrier(len(racers))

    def run(racer):
        start.wait()
        try:
            return racer()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(racers)) as threads:
        return list(threads.map(run, racers))
