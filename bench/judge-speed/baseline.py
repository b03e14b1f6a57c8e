"""Classifies pairs with PyTorch, in fp32 and in batches of similar length. One JSON line in, one out."""

import json
import sys
import time

import torch
from tokenizers import Tokenizer
from transformers import AutoModelForSequenceClassification

BATCH = 8

folder, threads = sys.argv[1:]
torch.set_num_threads(int(threads))
model = AutoModelForSequenceClassification.from_pretrained(folder, dtype=torch.float32).eval()
tokenizer = Tokenizer.from_file(f"{folder}/tokenizer.json")
tokenizer.no_padding()
tokenizer.enable_truncation(512)

for line in sys.stdin:
    start = time.perf_counter()
    ids = [tokenizer.encode(first, second).ids for first, second in json.loads(line)]
    order = sorted(range(len(ids)), key=lambda index: len(ids[index]))
    logits = [None] * len(ids)
    for at in range(0, len(order), BATCH):
        batch = order[at : at + BATCH]
        padded = torch.nn.utils.rnn.pad_sequence([torch.tensor(ids[index]) for index in batch], batch_first=True)
        with torch.inference_mode():
            rows = model(input_ids=padded, attention_mask=padded != 0).logits.tolist()
        for index, row in zip(batch, rows):
            logits[index] = row
    print(json.dumps({"seconds": time.perf_counter() - start, "logits": logits}), flush=True)
