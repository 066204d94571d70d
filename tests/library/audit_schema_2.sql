BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('2');
CREATE TABLE policies (
	hash TEXT NOT NULL, 
	name TEXT NOT NULL, 
	files JSON NOT NULL, 
	PRIMARY KEY (hash)
);
CREATE TABLE records (
	id TEXT NOT NULL, 
	schema_version INTEGER NOT NULL, 
	time DATETIME NOT NULL, 
	stream BOOLEAN, 
	status INTEGER, 
	risk DOUBLE, 
	factual DOUBLE, 
	extra_tokens BIGINT, 
	team TEXT, 
	user TEXT, 
	route TEXT, 
	policy TEXT, 
	policy_hash TEXT, 
	mode TEXT, 
	rule TEXT, 
	threshold TEXT, 
	decided TEXT, 
	action TEXT, 
	note TEXT, 
	outcome TEXT, 
	failed_stage TEXT, 
	error TEXT, 
	scenario TEXT, 
	skipped TEXT, 
	bundle_id TEXT, 
	calibration_id TEXT, 
	model TEXT, 
	model_used TEXT, 
	upstream TEXT, 
	completion_id TEXT, 
	retriever TEXT, 
	question TEXT, 
	rewritten_question TEXT, 
	answer TEXT, 
	raw_outputs JSON, 
	passage_ids JSON, 
	verdicts JSON, 
	usage JSON, 
	timings_ms JSON, 
	candidates JSON, signals JSON DEFAULT '{}', question_key TEXT, 
	PRIMARY KEY (id)
);
INSERT INTO "records" VALUES('aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa',2,'2026-03-02 09:30:00.000000',0,200,0.75,NULL,0,'support','ann','/v1/chat/completions',NULL,NULL,NULL,'ground',NULL,'escalate','escalate',NULL,'complete',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'Who won?',NULL,NULL,'{}','["a.md#1"]','[{"by": "citations", "attempt": 1, "status": "checked", "verdict": "fail", "score": 1.0, "threshold": null, "doubted": [{"text": null, "score": 1.0, "at": [0, 3]}]}]','{}','{"score": 1.5, "act": 2.0, "upstream": 90.0}','[]','{"retrieval": {"handbook": 0.5}}','k');
CREATE INDEX records_by_time ON records (time, id);
CREATE INDEX records_by_team ON records (team, time, id);
CREATE INDEX records_by_user ON records (user, time, id);
CREATE INDEX records_by_completion ON records (completion_id);
CREATE INDEX records_by_question ON records (question_key, time) WHERE question_key IS NOT NULL;
COMMIT;
