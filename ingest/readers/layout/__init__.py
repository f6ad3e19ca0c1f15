"""What the formats share: headings, flowing text, grids of cells and files within files."""
