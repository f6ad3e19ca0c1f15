"""Tell the wording of one document from its layout: numbering, running lines and markup."""
