-- A vector takes one byte for each dimension, where it took two.
UPDATE vectors SET data = repacked(data);
