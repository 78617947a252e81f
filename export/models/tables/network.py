"""The table network. In each round, lines and strips sum up their sites, and sites look at both and at each other."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

SITE_NEIGHBOURS, BAND_NEIGHBOURS = 5, 3  # as in csrc/tables/features.h


class Members(NamedTuple):
    """For tables that lie end to end in a batch: the line or strip of each site, and the table of each of those."""

    band: Tensor
    table: Tensor
    tables: int


def _greatest(values: Tensor, group: Tensor, count: int) -> Tensor:
    """No value is negative."""
    return values.new_zeros(count, values.shape[1]).scatter_reduce(0, group[:, None].expand_as(values), values, "amax")


def _mean(values: Tensor, group: Tensor, count: int) -> Tensor:
    sizes = values.new_zeros(count, dtype=torch.float32).index_add(
        0, group, group.new_ones(len(group), dtype=torch.float32)
    )
    return sizes.new_zeros(count, values.shape[1]).index_add(0, group, values.float()) / sizes.clamp(min=1)[:, None]


def _gathered(values: Tensor, neighbours: Tensor) -> Tensor:
    return values.index_select(0, neighbours.flatten()).reshape(-1, neighbours.shape[1] * values.shape[1])


class Bands(nn.Module):
    """One round for the lines, or for the strips. `axis` is that of the lattice along which one of them runs."""

    def __init__(self, axis: int, site_width: int, width: int) -> None:
        super().__init__()
        self.axis = axis
        self.own = nn.Linear(width + 2 * site_width, width)
        self.around = nn.Linear(BAND_NEIGHBOURS * width, width)
        self.whole = nn.Linear(width, width, bias=False)
        self.to_sites = nn.Linear(width, site_width, bias=False)

    def forward(self, bands: Tensor, sites: Tensor, around: Tensor, members: Members | None) -> tuple[Tensor, Tensor]:
        """The bands, and what they tell their sites."""
        if members is None:
            pooled = sites.mean(self.axis), sites.amax(self.axis)
        else:
            pooled = _mean(sites, members.band, len(bands)), _greatest(sites, members.band, len(bands))
        own = self.own(torch.cat([bands, *pooled], 1)).relu()
        if members is None:
            whole = self.whole(own.mean(0, keepdim=True))
        else:
            whole = self.whole(_mean(own, members.table, members.tables)).index_select(0, members.table)
        bands = bands + (self.around(_gathered(own, around)) + whole).relu()
        told = self.to_sites(bands)
        return bands, told.unsqueeze(self.axis) if members is None else told.index_select(0, members.band)


class Network(nn.Module):
    def __init__(
        self, site_features: int, line_features: int, strip_features: int, site_width: int, band_width: int, rounds: int
    ) -> None:
        super().__init__()
        self.site = nn.Linear(site_features, site_width)
        self.line, self.strip = nn.Linear(line_features, band_width), nn.Linear(strip_features, band_width)
        self.lines = nn.ModuleList(Bands(1, site_width, band_width) for _ in range(rounds))
        self.strips = nn.ModuleList(Bands(0, site_width, band_width) for _ in range(rounds))
        self.sites = nn.ModuleList(nn.Linear(SITE_NEIGHBOURS * site_width, site_width) for _ in range(rounds))
        self.site_odds = nn.Linear(site_width, 2)
        self.line_odds = nn.Sequential(
            nn.Linear(band_width + site_width, band_width), nn.ReLU(), nn.Linear(band_width, 3)
        )
        self.strip_odds = nn.Sequential(
            nn.Linear(band_width + site_width, band_width), nn.ReLU(), nn.Linear(band_width, 1)
        )

    def forward(
        self,
        sites: Tensor,
        lines: Tensor,
        strips: Tensor,
        adjacent: Tensor,
        nearest_text: Tensor,
        around_lines: Tensor,
        around_strips: Tensor,
        batch: tuple[Members, Members] | None = None,
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The log odds of csrc/tables/grid.h. Takes one table, or a `batch` with the members of lines and of strips."""
        in_lines, in_strips = batch or (None, None)
        # One table's sites are kept as a lattice, where a line or a strip is an axis.
        shape = (-1,) if batch else (lines.shape[0], strips.shape[0])
        width = self.site.out_features
        sites, lines, strips = self.site(sites).relu(), self.line(lines).relu(), self.strip(strips).relu()
        for number, (across, down, layer) in enumerate(zip(self.lines, self.strips, self.sites, strict=True)):
            lattice = sites.reshape(*shape, width)
            lines, from_lines = across(lines, lattice, around_lines, in_lines)
            strips, from_strips = down(strips, lattice, around_strips, in_strips)
            near = layer(_gathered(sites, adjacent if number % 2 else nearest_text)).reshape(*shape, width)
            sites = sites + (near + from_lines + from_strips).relu().reshape(-1, width)
        if batch:
            pooled = _mean(sites, batch[0].band, len(lines)), _mean(sites, batch[1].band, len(strips))
        else:
            pooled = sites.reshape(*shape, width).mean(1), sites.reshape(*shape, width).mean(0)
        return (
            self.site_odds(sites),
            self.line_odds(torch.cat([lines, pooled[0]], 1)),
            self.strip_odds(torch.cat([strips, pooled[1]], 1)),
        )
