"""Classifies pairs with PyTorch, in fp32 and in batches of similar length. One JSON line in, one out."""

import json
import sys
import time

import torch
from tokenizers import Tokenizer
from transformers import AutoModelForSequenceClassification

BATCH = 16


def batches(lengths):
    """Groups indices so that padding adds at most a tenth, which is PyTorch's best case on a CPU."""
    batch = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) == BATCH or lengths[index] > 1.1 * lengths[batch[0]]):
            yield batch
            batch = []
        batch.append(index)
    yield batch


folder, threads = sys.argv[1:]
torch.set_num_threads(int(threads))
model = AutoModelForSequenceClassification.from_pretrained(folder, dtype=torch.float32).eval()
tokenizer = Tokenizer.from_file(f"{folder}/tokenizer.json")
tokenizer.no_padding()
tokenizer.enable_truncation(512)

for line in sys.stdin:
    start = time.perf_counter()
    ids = [tokenizer.encode(first, second).ids for first, second in json.loads(line)]
    logits = [None] * len(ids)
    for batch in batches([len(one) for one in ids]):
        padded = torch.nn.utils.rnn.pad_sequence([torch.tensor(ids[index]) for index in batch], batch_first=True)
        with torch.inference_mode():
            rows = model(input_ids=padded, attention_mask=padded != 0).logits.tolist()
        for index, row in zip(batch, rows):
            logits[index] = row
    print(json.dumps({"seconds": time.perf_counter() - start, "logits": logits}), flush=True)
