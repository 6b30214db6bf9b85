import os

import pytest
from support import python

FORK = """
import multiprocessing, sys, threading, time
from numba.core.compiler_lock import global_compiler_lock
import spacy_it_ctxtagger

nlp = spacy_it_ctxtagger.load()
nlp("Una prova.")
is_busy = threading.Event()

def linger(*args):
    is_busy.set()
    time.sleep(0.5)

def compile_slowly():
    with global_compiler_lock:
        linger()

def child():
    with global_compiler_lock:
        print(nlp("casa rossa")[1].tag_, flush=True)

for work in (lambda: nlp.get_pipe("ctx_tagger")._run(linger), compile_slowly):
    is_busy.clear()
    threading.Thread(target=work).start()
    is_busy.wait()
    process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
    process.start()
    process.join(60)
child()
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system does not fork")
def test_a_child_forked_while_a_thread_tags_or_compiles_can_tag():
    assert python("-c", FORK).stdout.split() == [b"A"] * 3
