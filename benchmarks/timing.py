"""Time and memory, and the tables they go in."""

import json
import subprocess
import sys
import time

import numpy as np


def timed(work, budget=3.0, most=7):
    """The best of several runs after a warm-up, and the result. A slow `work` runs only once."""
    times = []
    while len(times) < 2 or (sum(times) < budget and len(times) < most):
        started = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - started)
        if times[0] > 20:
            break
    return min(times), result


def seconds(work, **limits):
    return timed(work, **limits)[0]


def in_new_process(setup, work):
    """The seconds that `work` takes, the process's peak GiB (Linux), and its `result`."""
    code = (
        f"import json, re, time\nresult = None\n{setup}\nstarted = time.perf_counter()\n{work}\n"
        "seconds = time.perf_counter() - started\n"
        "peak = int(re.search(r'VmHWM:\\s*(\\d+)', open('/proc/self/status').read())[1]) / 2**20\n"
        "print(json.dumps([seconds, peak, result]))"
    )
    done = subprocess.run(
        [sys.executable, "-c", code], stdout=subprocess.PIPE, text=True, check=True
    )
    return json.loads(done.stdout.splitlines()[-1])


def heading(title, *columns):
    columns = columns or ("input", "peer", "ours", "ratio", "")
    print(f"\n### {title}\n\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}", flush=True)


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def duration(value):
    return f"{value:.2f} s" if value >= 1 else f"{value * 1000:.3g} ms"


def race(name, theirs, ours, note=""):
    """Time two callables, or take their times. Print and return the ratio."""
    theirs, ours = (seconds(work) if callable(work) else work for work in (theirs, ours))
    row(name, duration(theirs), duration(ours), f"{theirs / ours:.1f}×", note)
    return theirs / ours


def geometric_mean(ratios):
    row(
        "geometric mean",
        "",
        "",
        f"{np.exp(np.log(ratios).mean()):.1f}×",
        f"least {min(ratios):.1f}×",
    )
