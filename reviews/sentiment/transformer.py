"""A pretrained text classifier. Only `transformer_process` imports this, in its own process."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from transformers import AutoConfig, AutoModelForSequenceClassification, AutoTokenizer

from core.arrays import Floats
from reviews.sentiment.label_sets import as_evidence, classes_of

_MOST_TOKENS = 128
_TAIL_SHARE = 3 / 8
_TOKENS_AT_ONCE = {"cpu": 1024, "cuda": 8192, "mps": 4096}


def best_device() -> tuple[str, torch.dtype]:
    """bfloat16 is three times faster where the hardware has it, and slower where it does not."""
    if torch.cuda.is_available():
        is_native = torch.cuda.is_bf16_supported(including_emulation=False)
        return "cuda", torch.bfloat16 if is_native else torch.float32
    if torch.backends.mps.is_available():
        return "mps", torch.float32
    abilities = torch.cpu.get_capabilities()
    is_native = bool(abilities.get("avx512_bf16") or abilities.get("amx_bf16"))
    return "cpu", torch.bfloat16 if is_native else torch.float32


def head_and_tail(tokens: list[int], most: int) -> list[int]:
    """A long review tends to give its verdict first or last."""
    tail = int(most * _TAIL_SHARE)
    return tokens if len(tokens) <= most else tokens[: most - tail] + tokens[-tail:]


class Transformer:
    def __init__(self, name: str, *, may_download: bool) -> None:
        options: dict[str, Any] = {"trust_remote_code": False, "local_files_only": not may_download}
        config = AutoConfig.from_pretrained(name, **options)
        labels: Any = config.id2label
        self._classes = classes_of([labels[at] for at in range(len(labels))])
        self._device, dtype = best_device()
        self.description = f"{self._device}, {str(dtype).removeprefix('torch.')}"
        model, loading = AutoModelForSequenceClassification.from_pretrained(
            name, use_safetensors=True, dtype=dtype, output_loading_info=True, **options
        )
        # The library would fill either gap by itself, and then answer at random.
        if loading["missing_keys"]:
            raise ValueError(f"Its weights lack {min(loading['missing_keys'])}.")
        self._tokenizer: Any = AutoTokenizer.from_pretrained(name, **options)
        if len(self._tokenizer) <= len(self._tokenizer.all_special_tokens):
            raise FileNotFoundError("Its tokenizer's files are missing.")
        self._model = model.to(self._device).eval()

    @torch.inference_mode()
    def evidence(self, texts: Sequence[str]) -> Floats:
        most = min(_MOST_TOKENS, self._tokenizer.model_max_length)
        tokens = [head_and_tail(each, most) for each in self._tokenizer(list(texts))["input_ids"]]
        chances = np.zeros((len(texts), len(self._classes)))
        # Texts of like length go together, which wastes little on padding.
        left = sorted(range(len(texts)), key=lambda at: -len(tokens[at]))
        while left:
            count = _TOKENS_AT_ONCE[self._device] // max(len(tokens[left[0]]), 1)
            rows, left = left[:count], left[count:]
            batch = {"input_ids": [tokens[at] for at in rows]}
            inputs = self._tokenizer.pad(batch, return_tensors="pt").to(self._device)
            chances[rows] = self._model(**inputs).logits.float().softmax(1).cpu().numpy()
        if not np.isfinite(chances).all():
            raise ValueError("Its answers are not numbers.")
        return as_evidence(chances, self._classes)
