"""What retrieval, quoting and the citation check all need to know of a question or a passage."""
