-- Checksums of the sentences that the result drew on, as JSON, if it did not need the whole file.
ALTER TABLE origins ADD COLUMN sentences TEXT;
