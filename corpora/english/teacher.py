"""A transformer fine-tuned on the treebank, to label far more text than people have."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer

ENCODER = "FacebookAI/roberta-base"
EPOCHS, RATE, HEAD_RATE = 2, 6e-5, 2e-3
TRAINING_PIECES, LABELLING_PIECES = 512, 2048  # in a batch

Words = Sequence[str]


class Teacher(torch.nn.Module):
    """Predicts a word's state from its first and last piece."""

    def __init__(self, states: Sequence[str]) -> None:
        super().__init__()
        self.states = list(states)
        self.pieces = AutoTokenizer.from_pretrained(ENCODER, add_prefix_space=True)
        no_dropout = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}
        self.encoder = AutoModel.from_pretrained(ENCODER, add_pooling_layer=False, **no_dropout)
        self.encoder.embeddings.requires_grad_(False)
        self.head = torch.nn.Linear(2 * self.encoder.config.hidden_size, len(states))

    @classmethod
    def load(cls, path: Path) -> "Teacher":
        states, weights = torch.load(path)
        teacher = cls(states)
        teacher.load_state_dict(weights)
        return teacher

    def save(self, path: Path) -> None:
        torch.save((self.states, self.state_dict()), path)

    def forward(self, sentences: Sequence[Words]) -> torch.Tensor:
        """Scores, as a (words of all the sentences, states) array."""
        batch = self.pieces(
            list(map(list, sentences)), is_split_into_words=True, padding=True, return_tensors="pt"
        )
        hidden = self.encoder(**batch).last_hidden_state
        rows, firsts, lasts = [], [], []
        for row, words in enumerate(sentences):
            for word in range(len(words)):
                start, end = batch.word_to_tokens(row, word)
                rows.append(row)
                firsts.append(start)
                lasts.append(end - 1)
        return self.head(torch.cat((hidden[rows, firsts], hidden[rows, lasts]), dim=1))

    def learn(self, sentences: Sequence[Words], states: Sequence[Words]) -> None:
        """AdamW, with a short warm-up and then linear decay."""
        batches = list(self._batches(sentences, TRAINING_PIECES)) * EPOCHS
        random.Random(0).shuffle(batches)
        groups = [{"params": self.encoder.encoder.parameters()}]
        groups.append({"params": self.head.parameters(), "lr": HEAD_RATE})
        optimiser = torch.optim.AdamW(groups, lr=RATE, fused=True)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / 40, 1 - step / len(batches))
        )
        for step, batch in enumerate(batches):
            gold = torch.tensor([self.states.index(state) for i in batch for state in states[i]])
            with torch.autocast("cpu", torch.bfloat16):
                scores = self([sentences[i] for i in batch])
            loss = torch.nn.functional.cross_entropy(scores.float(), gold)
            loss.backward()
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
            if step % 50 == 0:
                print(f"Step {step} of {len(batches)}: loss {loss.item():.3f}", flush=True)

    @torch.inference_mode()
    def label(self, sentences: Sequence[Words]) -> Iterator[tuple[Words, Words]]:
        """Each sentence with its states, shortest first."""
        self.eval().to(torch.bfloat16)
        for batch in self._batches(sentences, LABELLING_PIECES):
            chosen = iter(self([sentences[i] for i in batch]).argmax(dim=1).tolist())
            for i in batch:
                yield sentences[i], [self.states[next(chosen)] for _ in sentences[i]]

    def _batches(self, sentences: Sequence[Words], pieces: int) -> Iterator[list[int]]:
        """Sentences of like length go together, so that little of a batch is padding."""
        encoded = self.pieces(list(map(list, sentences)), is_split_into_words=True)
        sizes = list(map(len, encoded["input_ids"]))
        batch: list[int] = []
        for i in sorted(range(len(sizes)), key=sizes.__getitem__):
            if batch and (len(batch) + 1) * sizes[i] > pieces:
                yield batch
                batch = []
            if sizes[i] <= self.pieces.model_max_length:
                batch.append(i)
        if batch:
            yield batch
