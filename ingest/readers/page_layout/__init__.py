"""Find the columns, tables and paragraphs of a page from where its text and rules stand.

PDF and OCR both give nothing but positions. Lengths are compared with the height of the type, so
their unit does not matter.
"""
