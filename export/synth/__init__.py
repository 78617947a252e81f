"""Labelled pages from real typesetters: compose a document, typeset it in colour codes, read the labels back."""
