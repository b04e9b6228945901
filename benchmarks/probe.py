"""The process that `fresh.first_call` starts. It reads a job and prints the fields of a Timing, both as JSON."""

import gc
import json
import resource
import signal
import sys
from pathlib import Path
from time import thread_time


def main() -> None:
    job = json.load(sys.stdin)
    variables: dict[str, object] = {}
    exec(job["setup"], variables)
    code = compile(job["code"], "<timed>", "exec")
    before = _peak_memory()
    # Otherwise whichever code comes next may pay for collecting the garbage of the imports.
    gc.collect()
    signal.setitimer(signal.ITIMER_PROF, job["timeout"])
    # While that timer runs, Linux moves the process's clock only at each tick, but the thread's clock stays exact.
    start = thread_time()
    exec(code, variables)
    seconds = thread_time() - start
    signal.setitimer(signal.ITIMER_PROF, 0)
    peak = _peak_memory()
    print("\n" + json.dumps([seconds, peak, peak - before, eval(job["after"], variables)]))


def _peak_memory() -> int:
    if sys.platform == "linux":
        # There getrusage would give the parent's peak, if that is higher.
        return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


if __name__ == "__main__":
    main()
