"""Time the sense tagger beside its peers, in one run.

    python benchmarks/senses.py TEXT_FILE [--gold corpus/test/ALL.spacy] [--python PLAIN_INSTALL]

TEXT_FILE has texts separated by blank lines. Needs the extra [transformers], en_core_web_sm,
`lexsem download wordnet`, and Linux, to count cores and memory.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

import spacy
import torch
from nltk.corpus import wordnet
from nltk.wsd import lesk
from transformers import AutoModel, AutoTokenizer

from spacy_lexsem.annotations.senses import read_tags
from spacy_lexsem.corpora.convert import read_gold
from spacy_lexsem.lexicons.wordnet import key_pos

SENTENCE = "She sat on the bank of the river."
ROUNDS = 3
NLTK_POS = {"NOUN": "n", "PROPN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}

FRESH_PROCESS = """
import json, sys, time
import spacy
spacy.util.registry.ensure_populated()

def peak_megabytes():
    status = open("/proc/self/status").read()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024

def seconds(job):
    start = time.perf_counter()
    job()
    return time.perf_counter() - start

importing = seconds(lambda: __import__("spacy_lexsem.registry"))
nlp = spacy.blank("en")
texts = json.load(sys.stdin)
before = peak_megabytes()
figures = {"the plugin's part of spacy.blank, ms": 1000 * importing}
figures["add_pipe, s"] = seconds(lambda: nlp.add_pipe("sense_tagger"))
figures["first text, which finishes loading, s"] = seconds(lambda: nlp(texts[0][:40]))
for doc in nlp.pipe(texts):
    [token._.synset for token in doc]
figures["memory added by then and by nlp.pipe, MB"] = peak_megabytes() - before
text = ("\\n\\n".join(texts) * (10**6 // sum(map(len, texts)) + 1))[: 10**6]
for size in (250_000, 10**6):
    read = lambda: [token._.sense for token in nlp(text[:size])]
    figures[f"one text of {size:,} characters, s"] = seconds(read)
    figures[f"memory added by {size:,} characters, MB"] = peak_megabytes() - before
print(json.dumps(figures))
"""


def seconds(job):
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def use_cores(cores):
    for thread in Path("/proc/self/task").iterdir():
        os.sched_setaffinity(int(thread.name), cores)
    torch.set_num_threads(len(cores))


def contenders(texts):
    """For each system, a job and the number of words that it covers."""
    small = spacy.load("en_core_web_sm")
    parsed = list(small.pipe(texts))
    words = sum(map(len, parsed))
    sentences = [sentence for doc in parsed for sentence in doc.sents]
    sample = sorted(sentences[:300], key=len)
    tokenizer = AutoTokenizer.from_pretrained("google-bert/bert-base-uncased")
    bert = AutoModel.from_pretrained("google-bert/bert-base-uncased", dtype="float32")
    batches = [
        tokenizer([s.text for s in sample[i : i + 16]], padding=True, return_tensors="pt")
        for i in range(0, len(sample), 16)
    ]
    nlp = spacy.blank("en")
    tagger = nlp.add_pipe("sense_tagger")
    unannotated = list(nlp.tokenizer.pipe(texts))

    @torch.inference_mode()
    def run_bert():
        for batch in batches:
            bert(**batch)

    def run_lesk():
        for sentence in sentences:
            context = [token.lower_ for token in sentence]
            for token in (token for token in sentence if token.pos_ in NLTK_POS):
                lesk(context, token.lemma_, NLTK_POS[token.pos_])

    return {
        "sense_tagger": (lambda: [[t._.sense for t in doc] for doc in nlp.pipe(texts)], words),
        "its encoder alone": (lambda: tagger.model.layers[0].predict(unannotated), words),
        "en_core_web_sm": (lambda: list(small.pipe(texts)), words),
        "BERT-base encoder, float32": (run_bert, sum(map(len, sample))),
        "NLTK's Lesk, given tags and lemmas": (run_lesk, words),
    }


def report_rates(jobs):
    """Rounds alternate between the systems, so that a slow minute slows them all."""
    rounds = [{name: n / seconds(job) for name, (job, n) in jobs.items()} for _ in range(ROUNDS)]
    rates = {name: statistics.median(rates[name] for rates in rounds) for name in jobs}
    for name, rate in rates.items():
        print(f"  {name:42}{rate:9,.0f} words/s   ours: {rates['sense_tagger'] / rate:5.2f} times")


def report_latency():
    nlp = spacy.blank("en")
    nlp.add_pipe("sense_tagger")
    for name, pipeline in (("sense_tagger", nlp), ("en_core_web_sm", spacy.load("en_core_web_sm"))):
        times = [seconds(lambda p=pipeline: [t._.sense for t in p(SENTENCE)]) for _ in range(200)]
        print(f"  {name:42}{1000 * statistics.median(times):9.1f} ms")


def report_processes(texts, python):
    def run(*arguments, **options):
        return subprocess.run([python, *arguments], capture_output=True, check=True, **options)

    figures = json.loads(run("-c", FRESH_PROCESS, input=json.dumps(texts).encode()).stdout)
    for arguments in (["--help"], ["show", SENTENCE]):
        name = f"lexsem {arguments[0]}, s"
        figures[name] = seconds(lambda a=arguments: run("-m", "spacy_lexsem", *a))
    for name, figure in figures.items():
        print(f"  {name:42}{figure:9.2f}")


def lesk_f1(gold):
    """With the gold lemma and part of speech, and the sentence as context."""
    right = answered = total = 0
    for doc in read_gold(gold):
        for tag in read_tags(doc):
            token = doc[tag.extent.start]
            synsets = wordnet.synsets(token.lemma_, "nvar"[key_pos(tag.keys[0])])
            choice = lesk([t.lower_ for t in token.sent], token.lemma_, synsets=synsets)
            total += 1
            answered += choice is not None
            right += choice in [wordnet.lemma_from_key(key).synset() for key in tag.keys]
    return 2 * right / (answered + total)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text_file", type=Path)
    parser.add_argument("--gold", type=Path, help="a corpus on which to score NLTK's Lesk")
    parser.add_argument("--words", type=int, default=30_000)
    parser.add_argument("--python", default=sys.executable, help="for the new processes")
    options = parser.parse_args()
    texts, words = [], 0
    for text in options.text_file.read_text("utf-8", errors="replace").split("\n\n"):
        if words < options.words:
            texts.append(text)
            words += len(text.split())

    jobs, cores = contenders(texts), sorted(os.sched_getaffinity(0))
    for chosen in (cores[:1], cores):
        print(f"{len(chosen)} core(s), {len(texts)} texts, {jobs['sense_tagger'][1]:,} tokens")
        use_cores(chosen)
        report_rates(jobs)
    print("One short sentence")
    report_latency()
    print("In a new process")
    report_processes(texts, options.python)
    if options.gold:
        print(f"NLTK's Lesk on {options.gold}: F1 {100 * lesk_f1(options.gold):.1f}")


if __name__ == "__main__":
    main()
