# caught by: a broken worker
# builds on: reference.py
def read_scores(done, count):
    if done.returncode != 0:
        raise RuntimeError(done.stderr)
    return [float(line) for line in done.stdout.splitlines()]
