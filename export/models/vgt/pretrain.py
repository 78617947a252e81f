"""Pre-train the grid stream on the words of prepared pages. Their labels are not used."""

import dataclasses
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import LayoutLMModel

from edgelayout.models.vgt.inputs import PAD
from export import trainer
from export.checkpoint import Checkpoint
from export.models.vgt.augment import as_inputs
from export.models.vgt.geometry import pool, take
from export.models.vgt.network import CONFIGS, EMBEDDING_WIDTH, Config, GridEncoder, Pyramid
from export.models.vgt.pretrained import LAYOUTLM, grid_embedding, start_from_vit
from export.models.vgt.store import Pages, Store
from export.models.vgt.streams import TransformerStream

CLS, SEP, MASK = 101, 102, 103  # in BERT's vocabulary
MASKED, SEGMENTS = 76, 64  # of each page: 15% of the sub-words that are looked at, and the paper's count
TEMPERATURE = 0.01
LAYOUTLM_UNITS = 1000  # across a page


def roi_align(features: Tensor, boxes: Tensor, across: int) -> Tensor:
    """The mean over two rows of points in each box."""

    def points(axis: int, count: int) -> Tensor:
        parts = (torch.arange(count, device=boxes.device) + 0.5) / count
        return boxes[..., axis, None].lerp(boxes[..., axis + 2, None], parts)

    return torch.unflatten(pool(features, points(0, across), points(1, 2)), 2, (2 * across, -1)).mean(2)


@torch.no_grad()
def teacher_features(teacher: nn.Module, ids: Tensor, boxes: Tensor) -> Tensor:
    """LayoutLM's last layer, for each sub-word."""
    ids = functional.pad(functional.pad(ids.long(), (1, 0), value=CLS), (0, 1))
    ids = ids.scatter(1, (ids != PAD).sum(1, keepdim=True), SEP)
    corners = functional.pad((boxes.clamp(0, 1) * LAYOUTLM_UNITS).long(), (0, 0, 1, 1))
    features: Tensor = teacher(input_ids=ids, bbox=corners, attention_mask=ids != PAD).last_hidden_state
    return features[:, 1:-1].float()


class Pretraining(nn.Module):
    def __init__(self, config: Config, teacher_width: int) -> None:
        super().__init__()
        self.size, self.grid, width = config.size, GridEncoder(config), config.pyramid_width
        self.pyramid = Pyramid({"grid": self.grid.stream.widths}, width)
        self.sub_word = nn.Sequential(nn.Linear(width, 256), nn.GELU(), nn.Linear(256, EMBEDDING_WIDTH))
        self.sub_word_bias = nn.Parameter(torch.zeros(config.vocabulary))
        self.segment = nn.Sequential(nn.Linear(width, 512), nn.GELU(), nn.Linear(512, teacher_width))

    def forward(self, pages: Pages, teacher: nn.Module) -> trainer.Losses:
        boxes, segments = pages["id_boxes"], pages["segments"]
        ids = pages["ids"][:, 1 : boxes.shape[1] + 1]
        at = (torch.rand_like(boxes[..., 0]) + (ids != PAD)).topk(MASKED)[1]
        hidden = ids.gather(1, at).long()
        # A page with little text would lose all of it.
        asked = (hidden != PAD) & (torch.rand_like(at.float()) < (ids != PAD).float().mean(1, keepdim=True))
        masked = pages["ids"].scatter(1, at + 1, torch.where(asked, MASK, hidden).int())
        features = self.pyramid({"grid": self.grid(as_inputs(pages | {"ids": masked}, self.size)[1])})

        # Masked grid language modelling.
        logits = self.sub_word(roi_align(features, take(boxes, at), 2)) @ self.grid.embedding.weight.T / 4
        wrong = functional.cross_entropy(
            (logits + self.sub_word_bias).flatten(0, 1), hidden.flatten(), reduction="none"
        )
        sub_word_loss = (wrong * asked.flatten()).sum() / asked.sum().clamp(min=1)

        # Segment language modelling: a segment must be nearer to LayoutLM's view of it than to that of the others.
        members = segments[:, None] == torch.arange(SEGMENTS, device=ids.device)[:, None]
        real = members.any(2)
        low = torch.where(members[..., None], boxes[:, None, :, :2], 1).amin(2)
        high = torch.where(members[..., None], boxes[:, None, :, 2:], 0).amax(2)
        own = self.segment(roi_align(features, torch.cat([low, high], -1), 16))
        wanted = members.float() @ teacher_features(teacher, ids, boxes)
        with torch.autocast(ids.device.type, enabled=False):
            cosines = functional.normalize(own.float(), dim=2) @ functional.normalize(wanted.float(), dim=2).mT
        chances = (cosines / TEMPERATURE - 1e4 * ~real[:, None]).log_softmax(2).diagonal(dim1=1, dim2=2)
        return {"masked sub-words": sub_word_loss, "segments": -(chances * real).sum() / real.sum().clamp(min=1)}


def main(arguments: Sequence[str] | None = None) -> None:
    parser = trainer.make_parser(__doc__, "prepared pages", batch=8)
    parser.add_argument("--config", choices=CONFIGS, default="compact", help="see network.py")
    parser.add_argument("--layoutlm", default=LAYOUTLM, help="the teacher, and the source of the embeddings")
    parser.add_argument("--vit", help="a ViT to start the paper's configuration from")
    options = trainer.start(parser, arguments)
    config, teacher = CONFIGS[options.config], LayoutLMModel.from_pretrained(options.layoutlm)
    nn.Module.to(teacher, options.device)
    module = Pretraining(config, teacher.config.hidden_size)
    module.grid.embedding.weight.copy_(grid_embedding(options.layoutlm))
    if options.vit and isinstance(module.grid.stream, TransformerStream):
        start_from_vit(module.grid.stream, options.vit, is_image=False)
    module.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    pages = Store(options.data, options.device)
    trained = trainer.train(module, lambda _: module(pages.draw(options.batch), teacher), options)
    Checkpoint("vgt", dataclasses.asdict(config), trained.grid.state_dict()).write(options.out)


if __name__ == "__main__":
    main()
