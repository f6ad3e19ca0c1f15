-- The model and the documents of the latest turn, as the fields of Setup in JSON.
ALTER TABLE conversations ADD COLUMN setup TEXT;
UPDATE conversations SET setup = json_object('model', model) WHERE model != '';

-- The positions of the turns that the summary was made without, in JSON.
ALTER TABLE conversations ADD COLUMN withheld TEXT NOT NULL DEFAULT '[]';
