BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('3');
CREATE TABLE erasures (
	id TEXT NOT NULL, 
	time DATETIME NOT NULL, 
	user_hash TEXT NOT NULL, 
	team TEXT, 
	removed JSON NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "erasures" VALUES('7a65d0a4ecc441d9afff9baf694d103e','2026-12-26 07:31:55.702649','6ce0f769a771991da050f96b3f564ee8cbad80c019f29f25dcba6035412ece05',NULL,'{"records": 1, "labels": 0, "waiting": 0}');
CREATE TABLE labels (
	id TEXT NOT NULL, 
	wrong BOOLEAN NOT NULL, 
	source TEXT NOT NULL, 
	time DATETIME NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES records (id) ON DELETE CASCADE
);
INSERT INTO "labels" VALUES('33333333333333333333333333333333',1,'feedback','2026-12-26 07:31:55.700971');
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
	candidates JSON, signals JSON DEFAULT '{}', question_key TEXT, passages JSON DEFAULT '[]', revision BIGINT DEFAULT '0', verdict TEXT, guard_ms DOUBLE, 
	PRIMARY KEY (id)
);
INSERT INTO "records" VALUES('33333333333333333333333333333333',3,'2026-03-01 00:00:00.000000',0,200,0.75,NULL,0,'a','zoë',NULL,NULL,NULL,'enforce',NULL,NULL,'pass','pass',NULL,'complete',NULL,NULL,'abstractive',NULL,NULL,NULL,'m','m','main',NULL,NULL,'Who won?',NULL,NULL,'{}','["a.md#1"]','[{"by": "citations", "attempt": 1, "status": "checked", "verdict": "fail", "doubted": []}]','{}','{}','[]','{"retrieval": 0.5}',NULL,'[{"id": "a.md#1", "text": "Ann won."}]',1798270315694486901,'fail',0.0);
CREATE INDEX records_by_team ON records (team, time, id);
CREATE INDEX records_by_user ON records (user, time, id);
CREATE INDEX records_by_completion ON records (completion_id);
CREATE INDEX records_by_question ON records (question_key, time) WHERE question_key IS NOT NULL;
CREATE INDEX records_by_time ON records (time, id, team, action, decided, rule, risk, verdict, extra_tokens, guard_ms);
CREATE INDEX erasures_by_time ON erasures (time);
COMMIT;
