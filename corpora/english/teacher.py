"""A transformer fine-tuned on the treebank, to label far more text than people have.

The transformer cuts each word into one or more *pieces*, and gives a vector for each piece. One
linear layer, the *head*, turns the vectors of a word's first and last piece into a score for each
state.
"""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer

ENCODER = "FacebookAI/roberta-base"
EPOCHS = 2  # passes over the treebank
RATE = 6e-5  # the learning rate of the encoder, which is trained already
HEAD_RATE = 2e-3  # and of the head, which starts from nothing
WARM_UP_STEPS = 40  # over which the rates rise to those values
TRAINING_PIECES = 512  # the most in a batch, padding included
LABELLING_PIECES = 2048  # and in a batch that needs no gradients
STEPS_PER_REPORT = 50  # how often the loss is printed
# bfloat16 is faster than float32 if the processor has instructions for it, and far slower if not.
HAS_BFLOAT16 = any(has for name, has in torch.cpu.get_capabilities().items() if "bf16" in name)

Words = Sequence[str]


class Teacher(torch.nn.Module):
    """Predicts the state of each word of a sentence."""

    def __init__(self, states: Sequence[str]) -> None:
        """Start from the pretrained encoder, with an untrained head for these states."""
        super().__init__()
        self.states = list(states)
        self.tokeniser = AutoTokenizer.from_pretrained(ENCODER, add_prefix_space=True)
        self.encoder = AutoModel.from_pretrained(
            ENCODER,
            add_pooling_layer=False,
            hidden_dropout_prob=0.0,
            attention_probs_dropout_prob=0.0,
        )
        self.encoder.embeddings.requires_grad_(False)
        self.head = torch.nn.Linear(2 * self.encoder.config.hidden_size, len(states))

    @classmethod
    def load(cls, path: Path) -> Teacher:
        """Read a teacher from a file that `save` wrote."""
        states, weights = torch.load(path)
        teacher = cls(states)
        teacher.load_state_dict(weights)
        return teacher

    def save(self, path: Path) -> None:
        """Write the states and the weights to a file."""
        torch.save((self.states, self.state_dict()), path)

    def forward(self, sentences: Sequence[Words]) -> torch.Tensor:
        """Score every state for all the words of some sentences, as a (words, states) array."""
        batch = self.tokeniser(
            list(map(list, sentences)), is_split_into_words=True, padding=True, return_tensors="pt"
        )
        vectors = self.encoder(**batch).last_hidden_state  # (sentences, pieces, hidden size)
        owners = []
        first_pieces = []
        last_pieces = []
        for sentence, words in enumerate(sentences):
            for position in range(len(words)):
                start, end = batch.word_to_tokens(sentence, position)
                owners.append(sentence)
                first_pieces.append(start)
                last_pieces.append(end - 1)
        ends = (vectors[owners, first_pieces], vectors[owners, last_pieces])
        return self.head(torch.cat(ends, dim=1))

    def learn(self, sentences: Sequence[Words], states: Sequence[Words]) -> None:
        """Fine-tune on sentences and each one's states, by AdamW, printing the loss as it goes."""
        batches = list(self._batches(sentences, TRAINING_PIECES)) * EPOCHS
        random.Random(0).shuffle(batches)
        groups = [
            {"params": self.encoder.encoder.parameters()},
            {"params": self.head.parameters(), "lr": HEAD_RATE},
        ]
        optimiser = torch.optim.AdamW(groups, lr=RATE, fused=True)

        def share_of_rate(step: int) -> float:
            """How much of the learning rate a step has: it rises quickly, then falls towards 0."""
            return min((step + 1) / WARM_UP_STEPS, 1 - step / len(batches))

        schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, share_of_rate)
        for step, batch in enumerate(batches):
            gold = torch.tensor([self.states.index(state) for i in batch for state in states[i]])
            with torch.autocast("cpu", torch.bfloat16, enabled=HAS_BFLOAT16):
                scores = self([sentences[i] for i in batch])
            loss = torch.nn.functional.cross_entropy(scores.float(), gold)
            loss.backward()
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
            if step % STEPS_PER_REPORT == 0:
                print(f"Step {step} of {len(batches)}: loss {loss.item():.3f}", flush=True)

    @torch.inference_mode()
    def label(self, sentences: Sequence[Words]) -> Iterator[tuple[Words, list[str]]]:
        """Give each sentence with its states, shortest first. Any that is too long is left out."""
        self.eval().to(torch.bfloat16 if HAS_BFLOAT16 else torch.float32)
        for batch in self._batches(sentences, LABELLING_PIECES):
            batch_sentences = [sentences[i] for i in batch]
            best_states = iter(self(batch_sentences).argmax(dim=1).tolist())
            for words in batch_sentences:
                yield words, [self.states[next(best_states)] for _ in words]

    def _batches(self, sentences: Sequence[Words], most_pieces: int) -> Iterator[list[int]]:
        """Group the numbers of some sentences into batches of at most `most_pieces` pieces.

        Sentences of like length go together, so that little of a batch is padding. One that has
        more pieces than the encoder can take is left out.
        """
        encoded = self.tokeniser(list(map(list, sentences)), is_split_into_words=True)
        sizes = list(map(len, encoded["input_ids"]))
        batch: list[int] = []
        for sentence in sorted(range(len(sizes)), key=lambda i: sizes[i]):
            padded_size = (len(batch) + 1) * sizes[sentence]
            if batch and padded_size > most_pieces:
                yield batch
                batch = []
            if sizes[sentence] <= self.tokeniser.model_max_length:
                batch.append(sentence)
        if batch:
            yield batch
