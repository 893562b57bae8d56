"""Label texts with the teacher. Needs torch and transformers, and resumes where it stopped."""

import json
from pathlib import Path

TEACHER = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
PIECES = 64
BATCH = 32
# Texts between two checkpoints.
BLOCK = 1024


def read_labels(work: Path) -> dict[str, float]:
    """The teacher's log odds that each text labelled so far is positive."""
    path = work / "teacher.jsonl"
    return dict(map(json.loads, path.read_text().splitlines())) if path.exists() else {}


def label(work: Path) -> None:
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(TEACHER)
    model = AutoModelForSequenceClassification.from_pretrained(TEACHER).eval()
    by_channel = {torch.nn.Linear: torch.ao.quantization.per_channel_dynamic_qconfig}
    model = torch.ao.quantization.quantize_dynamic(model, by_channel)
    done = read_labels(work)
    texts = [text for text in json.loads((work / "ask.json").read_text()) if text not in done]
    for start in range(0, len(texts), BLOCK):
        block, odds = sorted(texts[start : start + BLOCK], key=len), []
        for at in range(0, len(block), BATCH):
            inputs = tokenizer(
                block[at : at + BATCH],
                padding=True,
                truncation=True,
                max_length=PIECES,
                return_tensors="pt",
                return_token_type_ids=False,
            )
            with torch.inference_mode():
                negative, positive = model(**inputs).logits.T
            odds += (positive - negative).tolist()
        with (work / "teacher.jsonl").open("a") as file:
            file.writelines(json.dumps(row) + "\n" for row in zip(block, odds, strict=True))
        print(start + len(block), "of", len(texts), flush=True)
