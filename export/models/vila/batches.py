"""All training pages as tensors on one device, and batches of varied windows drawn from them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from edgelayout.models.vila.hints import (
    BLOCK_NUMBERS,
    FIRST_PAGE_HINT,
    LABEL_HINTS,
    LEADS,
    REGION_HINTS,
    SCORE_HINT,
    STYLE_HINTS,
)
from edgelayout.models.vila.lexicon import BOUNDARY, PADDING, UNKNOWN, Lexicon
from edgelayout.models.vila.sequence import Inputs, Scheme, encode
from edgelayout.models.vila.words import BLOCK, LABELS
from edgelayout.results import Label
from export.models.vila.examples import Example
from export.models.vila.roles import ROLES
from export.models.vila.targets import ANY, allowed_roles
from export.trainer import WeightedSet, chances

# Only first pages have titles, authors and abstracts.
FIRST_PAGE_WEIGHT = 3
# A role's weight is its rarity to this power. More would trade the precision of rare roles for their recall.
RARITY_POWER, MAX_ROLE_WEIGHT = 0.25, 6
# Batches are padded to a multiple of this, so that few shapes occur.
LENGTH_STEP = 32

# Chances, for a page unless a word or a block is named.
WORD_UNKNOWN = 0.1
BLOCK_LEADS_UNKNOWN = 0.2
ALL_WORDS_UNKNOWN = 0.06  # as in a script that the tokenizer lacks
NO_STYLES = 0.1  # as under OCR
FIRST_PAGE_HIDDEN, FIRST_PAGE_FEIGNED = 0.2, 0.03  # after a cover sheet, and on a page cut from its file
# GLAM was trained on some of these pages, and is right on them more often than it will be on a user's.
NO_REGION_HINTS, BLOCK_MISLABELLED = 0.25, 0.12
# Parts of the page: how far all boxes are scaled and shifted, and each is moved.
SCALE, SHIFT, JITTER = 0.1, 0.04, 0.001


class Batch(NamedTuple):
    inputs: dict[str, Tensor]
    allowed: Tensor  # for each position, a bit for each right role
    weights: Tensor  # zero where there is nothing to learn


def position_targets(allowed: NDArray[np.int32], positions: NDArray[np.intp], count: int) -> NDArray[np.int32]:
    """The roles that most of a position's labelled words allow, and the number of those words."""
    known = allowed != ANY
    votes = np.zeros((count, len(ROLES)), np.int32)
    np.add.at(votes, positions[known], allowed[known, None] >> np.arange(len(ROLES)) & 1)
    most = votes.max(axis=1)
    return np.stack([(votes == most[:, None]) @ (1 << np.arange(len(ROLES))), most]).astype(np.int32)


class Batches:
    def __init__(
        self,
        data: Sequence[WeightedSet],
        sets: Sequence[Sequence[Example]],
        lexicon: Lexicon,
        scheme: Scheme,
        device: torch.device,
        narrow: bool = True,
    ) -> None:
        self.window, self.device = scheme.window, device
        pages = [_rows(example, lexicon, scheme, narrow) for examples in sets for example in examples]
        self.lengths = np.array([len(page["boxes"]) for page in pages])
        self.firsts = self.lengths.cumsum() - self.lengths
        is_first = np.array([example.words.is_first for examples in sets for example in examples])
        odds = np.where(is_first, FIRST_PAGE_WEIGHT, 1) * np.clip(self.lengths / self.window, 1, 3)
        self.chances = chances(data, sets, odds)

        rows = {name: np.concatenate([page.pop(name) for page in pages]) for name in list(pages[0])}
        words = rows.pop("words")
        drawn = words * np.repeat(self.chances, self.lengths)
        rows["weights"] = (np.sqrt(words) * _rarity(rows["allowed"], drawn)).astype(np.float32)
        self.rows = {name: torch.from_numpy(values).to(device) for name, values in rows.items()}

    def draw(self, size: int, random: np.random.Generator) -> Batch:
        pages = random.choice(len(self.chances), size, p=self.chances)
        lengths = self.lengths[pages]
        # The SDK cuts a long page into windows of one length, which is between a half and the whole of the most.
        cut = np.where(lengths > self.window, random.integers(self.window // 2, self.window, size) + 1, lengths)
        # As in the SDK, many windows begin or end where the page does.
        firsts = self.firsts[pages] + (random.uniform(-0.5, 1.5, size).clip(0, 1) * (lengths - cut)).astype(int)
        steps = torch.arange(min(self.window, -(-cut.max() // LENGTH_STEP) * LENGTH_STEP), device=self.device)
        first, count = torch.from_numpy(np.stack([firsts, cut])[..., None]).to(self.device, non_blocking=True)
        present, index = steps < count, first + torch.minimum(steps, count - 1)
        batch = {name: values[index] for name, values in self.rows.items()}
        allowed, weights, blocks = batch.pop("allowed"), batch.pop("weights") * present, batch.pop("blocks")
        batch["pieces"] = batch["pieces"] * _spread(present, batch["pieces"])
        return Batch(vary(batch, blocks.long()), allowed, weights)


def _rows(example: Example, lexicon: Lexicon, scheme: Scheme, narrow: bool) -> Inputs:
    inputs, positions = encode(example.words, lexicon, scheme)
    count = len(inputs["boxes"])
    allowed, words = position_targets(allowed_roles(example, narrow), positions, count)
    # A boundary belongs to the block of the word after it.
    blocks = (example.words.breaks == BLOCK).cumsum()[np.searchsorted(positions, np.arange(count))]
    halved = {name: values.astype(np.float16) for name, values in inputs.items() if name.endswith("hints")}
    return inputs | halved | {"allowed": allowed, "words": words, "blocks": (blocks % BLOCK_NUMBERS).astype(np.uint8)}


def _rarity(allowed: NDArray[np.int32], words: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each position, the weight of the commonest role that it allows."""
    kinds, kind_of = np.unique(allowed, return_inverse=True)
    members = kinds[:, None] >> np.arange(len(ROLES)) & 1
    counts = np.bincount(kind_of, words) @ (members / members.sum(axis=1, keepdims=True))
    weights = np.minimum((counts.max() / counts.clip(1e-9)) ** RARITY_POWER, MAX_ROLE_WEIGHT)
    rarity: NDArray[np.float64] = np.where(members, weights, np.inf).min(axis=1)[kind_of]
    return rarity


def _spread(values: Tensor, like: Tensor) -> Tensor:
    return values.reshape(*values.shape, *[1] * (like.ndim - values.ndim))


def vary(inputs: dict[str, Tensor], blocks: Tensor) -> dict[str, Tensor]:
    pieces, boxes = inputs["pieces"], inputs["boxes"]
    pages, device = len(boxes), boxes.device

    def chance(*shape: int) -> Tensor:
        return torch.rand(*shape, device=device)

    def block_chance() -> Tensor:
        return chance(pages, BLOCK_NUMBERS).gather(1, blocks)

    is_foreign = chance(pages) < ALL_WORDS_UNKNOWN
    is_lost = (chance(*pieces.shape[:-1]) < WORD_UNKNOWN) | _spread(is_foreign, pieces[..., 0])
    is_lost &= (pieces[..., 0] != PADDING) & (pieces[..., 0] != BOUNDARY)
    unknown = (torch.arange(pieces.shape[-1], device=device) == 0) * UNKNOWN
    varied = {"pieces": torch.where(is_lost[..., None], unknown, pieces)}
    if "context" in inputs:
        context = varied["context"] = inputs["context"].long()
        is_lost = (block_chance() < BLOCK_LEADS_UNKNOWN) | is_foreign[:, None]
        context[..., LEADS] = context[..., LEADS].masked_fill(is_lost[..., None], UNKNOWN)

    scale, shift = ((2 * chance(pages, 1, 2) - 1).repeat(1, 1, 2) * most for most in (SCALE, SHIFT))
    varied["boxes"] = (boxes + (boxes - 0.5) * scale + shift + JITTER * torch.randn_like(boxes)).clamp(0, 1)

    has_styles, first_page_chance = chance(pages) >= NO_STYLES, chance(pages)
    for name in inputs.keys() & {"hints", "word_hints"}:
        hints = varied[name] = inputs[name].float()
        hints[..., STYLE_HINTS] *= _spread(has_styles, hints)
        is_first = hints[..., FIRST_PAGE_HINT] > 0
        drawn = _spread(first_page_chance, is_first)
        hints[..., FIRST_PAGE_HINT] = torch.where(is_first, drawn >= FIRST_PAGE_HIDDEN, drawn < FIRST_PAGE_FEIGNED)

    hints = varied["hints"]
    is_wrong, as_text, other, doubt = (block_chance() for _ in range(4))
    is_wrong = is_wrong < BLOCK_MISLABELLED
    label = torch.where(as_text < 0.5, LABELS.index(Label.TEXT), (other * len(LABELS)).long() % len(LABELS))
    wrong = label[..., None] == torch.arange(len(LABELS), device=device)
    hints[..., LABEL_HINTS] = torch.where(is_wrong[..., None], wrong.float(), hints[..., LABEL_HINTS])
    hints[..., SCORE_HINT] *= 1 - doubt * torch.where(is_wrong, 0.6, 0.2)
    hints[..., REGION_HINTS] *= chance(pages, 1, 1) >= NO_REGION_HINTS
    return varied


def marginal_loss(logits: Tensor, batch: Batch, smoothing: float = 0.02) -> Tensor:
    """The cross-entropy of the allowed roles taken together."""
    is_allowed = batch.allowed[..., None] >> torch.arange(len(ROLES), device=logits.device) & 1
    logs = functional.log_softmax(logits.float(), dim=-1)
    losses = -logs.masked_fill(is_allowed == 0, -torch.inf).logsumexp(dim=-1)
    losses = (1 - smoothing) * losses - smoothing * logs.mean(dim=-1)
    return (losses * batch.weights).sum() / batch.weights.sum().clamp(min=1)
