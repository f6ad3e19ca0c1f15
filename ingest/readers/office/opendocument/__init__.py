"""OpenDocument's styles, paragraphs, lists and tables, which its three kinds of file share."""
