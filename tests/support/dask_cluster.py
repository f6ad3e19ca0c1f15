"""A real `dask scheduler` and `dask worker` processes, on loopback alone."""

import datetime
import ipaddress
import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

PROJECT = Path(__file__).parents[2]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


class DaskCluster:
    def __init__(self, folder, protocol="tcp", options=()):
        self.folder = folder
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.address = f"{protocol}://127.0.0.1:{self.port}"
        self.processes = {}
        self._options = [*LOOPBACK, "--protocol", protocol, *options]

    def start_scheduler(self):
        self._start("scheduler", ["scheduler", "--port", str(self.port)], PROJECT)

    def start_worker(self, name, code=PROJECT):
        self._start(name, ["worker", self.address, "--nthreads", "1", "--no-nanny"], code)

    def staff(self, *names):
        """Have the scheduler and just these workers running."""
        for name in self.processes.keys() - {"scheduler", *names}:
            self.kill(name)
        if "scheduler" not in self.processes:
            self.start_scheduler()
        for name in set(names) - self.processes.keys():
            self.start_worker(name)
        self.wait_for("scheduler", *names)

    def wait_for(self, *names):
        for name in names:
            sign = "Scheduler at" if name == "scheduler" else "Registered to"
            until(lambda name=name, sign=sign: sign in (self.folder / f"{name}.log").read_text())

    def kill(self, name):
        process = self.processes.pop(name)
        process.kill()
        process.wait()

    def close(self):
        for name in list(self.processes):
            self.kill(name)

    def files_of(self, name):
        return [file for file in (self.folder / name).rglob("*") if file.is_file()]

    def _start(self, name, arguments, code):
        (home := self.folder / name).mkdir(exist_ok=True)
        own = {"IBID_HOME": home, "TMPDIR": home, "IBID_TEST_WORKER": name, "PYTHONPATH": code}
        with (self.folder / f"{name}.log").open("w") as log:
            self.processes[name] = subprocess.Popen(
                [
                    shutil.which("dask", path=Path(sys.executable).parent),
                    *arguments,
                    *self._options,
                ],
                cwd=home,
                env=os.environ | {key: str(value) for key, value in own.items()},
                stdout=log,
                stderr=log,
            )


def certificate(file):
    """Write a key and a certificate that is its own authority, in one file."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, file.stem)])
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    host = x509.IPAddress(ipaddress.ip_address("127.0.0.1"))
    signed = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([host]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    file.write_bytes(secret + signed.public_bytes(pem))
    return str(file)
