"""From the regions that a model found to the results that callers get: cells, outline, blocks and a paper's parts."""
