"""LiteRT in another Python, which runs under QEMU. That Python runs this file, and has only NumPy and LiteRT."""

import os
import pickle
import resource
import signal
import subprocess
import sys

SECONDS_FOR_A_MODEL = 120


class NoAnswer(Exception):
    """LiteRT refused the model, or crashed on it."""


class Emulated:
    """A context manager. One process serves all models, since QEMU takes seconds to start Python."""

    def __init__(self, *python):
        self._process = subprocess.Popen([*python, "-P", __file__], stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.communicate()

    def run(self, model, samples, resolver="AUTO"):
        """The outputs of consecutive runs of one interpreter. Each sample is a list of inputs."""
        pickle.dump((bytes(model), samples, resolver), self._process.stdin)
        self._process.stdin.flush()
        answer = pickle.load(self._process.stdout)
        if isinstance(answer, str):
            raise NoAnswer(answer)
        return answer


def _outputs(library, model, samples, resolver):
    kernels = library.OpResolverType[resolver]
    interpreter = library.Interpreter(model_content=model, experimental_op_resolver_type=kernels)
    interpreter.allocate_tensors()
    sources, sinks = interpreter._interpreter.InputIndices(), interpreter._interpreter.OutputIndices()
    for inputs in samples:
        for index, value in zip(sources, inputs, strict=True):
            interpreter.set_tensor(index, value)
        interpreter.invoke()
        yield [interpreter.get_tensor(index) for index in sinks]


def _serve():
    """A fork answers until it crashes, and then the next takes over."""
    from ai_edge_litert import interpreter as library

    answers = os.dup(1)
    for chatter in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), chatter)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    def send(answer):
        with open(answers, "wb", closefd=False) as pipe:
            pipe.write(pickle.dumps(answer))

    while os.fork():
        if not (status := os.waitstatus_to_exitcode(os.wait()[1])):
            return
        send(f"it crashed with the status {status}")
    while sys.stdin.buffer.peek(1):
        request = pickle.load(sys.stdin.buffer)
        signal.alarm(SECONDS_FOR_A_MODEL)
        try:
            answer = list(_outputs(library, *request))
        except (RuntimeError, ValueError) as error:
            answer = str(error)
        signal.alarm(0)
        send(answer)


if __name__ == "__main__":
    _serve()
