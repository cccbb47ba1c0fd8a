# builds on: reference.py
def cosine_scores(query, vectors, worker):
    check_vectors(query, vectors)
    pipe = subprocess.PIPE
    with subprocess.Popen(worker, stdin=pipe, stdout=pipe, text=True) as process:
        print(*query, file=process.stdin, flush=True)
        for vector in vectors:
            print(*vector, file=process.stdin, flush=True)
        said, _ = process.communicate()
    return read_scores(subprocess.CompletedProcess(worker, process.returncode, said), len(vectors))
