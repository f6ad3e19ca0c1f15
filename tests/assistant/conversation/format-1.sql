BEGIN TRANSACTION;
CREATE TABLE conversations (
        id TEXT PRIMARY KEY,
        name TEXT NOT NULL UNIQUE,
        turns INTEGER NOT NULL DEFAULT 0,
        title TEXT NOT NULL DEFAULT '',
        model TEXT NOT NULL DEFAULT '',
        created TEXT NOT NULL DEFAULT '',
        updated TEXT NOT NULL DEFAULT '',
        recency INTEGER NOT NULL DEFAULT 0,
        usage TEXT NOT NULL DEFAULT '{}',
        summary TEXT NOT NULL DEFAULT '',
        summary_turns INTEGER NOT NULL DEFAULT 0
    );
INSERT INTO "conversations" VALUES('bf4becfada8a70f382c56953a41e999d','trip',1,'租金是多少？ Two lines.','openai/gpt-6.2-sol','2027-01-02T03:04:05+00:00','2027-01-02T03:04:05+00:00',1,'{"input_tokens": 100, "output_tokens": 20, "cache_read_tokens": 30, "cache_write_tokens": 40, "cost": 0.125}','So far.',1);
CREATE TABLE numbers (
        conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
        number INTEGER NOT NULL,
        digest BLOB NOT NULL,
        position INTEGER,
        PRIMARY KEY (conversation, number)
    ) WITHOUT ROWID;
INSERT INTO "numbers" VALUES('bf4becfada8a70f382c56953a41e999d',7,X'0DA15C370ECD1F0CD5EE52B67744B653',0);
INSERT INTO "numbers" VALUES('bf4becfada8a70f382c56953a41e999d',8,X'13E1486AD7CBC280C5FD5950F891E84F',0);
CREATE TABLE turns (
        conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
        position INTEGER NOT NULL,
        record TEXT NOT NULL,
        PRIMARY KEY (conversation, position)
    );
INSERT INTO "turns" VALUES('bf4becfada8a70f382c56953a41e999d',0,'{"question": "\u79df\u91d1\u662f\u591a\u5c11\uff1f\n\nTwo lines.", "answer": "It is \u20ac12 [7]. It is 13 [7].", "steps": [{"role": "assistant", "content": "Looking.", "tool_calls": [{"id": "a", "name": "search", "arguments": "{\"cut"}]}, {"role": "tool", "content": "Error: not JSON", "call_id": "a", "is_error": true}], "model": "openai/gpt-6.2-sol", "citations": [{"number": 7, "quote": "K\u00f6ln\t\u20ac12"}], "unsupported": ["It is 13 [7]."], "reasons": ["13 is not in the source"], "uncited": false, "sources": [{"number": 7, "source": "/docs/caf\udce9.xlsx", "place": {"sheet": "Q1", "rows": [2, 9], "headings": ["A", "B"]}, "text": "K\u00f6ln\t\u20ac12\u0000", "score": 1.0, "relevance": null}, {"number": 8, "source": "/docs/lease.pdf", "place": {"page": 4}, "text": "The rent is 950 euros a month.", "score": 1.0, "relevance": 0.8}], "notices": ["Cut short."], "usage": {"input_tokens": 100, "output_tokens": 20, "cache_read_tokens": 30, "cache_write_tokens": 40, "cost": 0.125}, "created": "2027-01-02T03:04:05+00:00"}');
CREATE INDEX by_recency ON conversations (recency);
CREATE INDEX by_digest ON numbers (conversation, digest);
COMMIT;
PRAGMA user_version = 1;
