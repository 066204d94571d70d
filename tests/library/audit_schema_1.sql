BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('1');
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
	candidates JSON,
	PRIMARY KEY (id)
);
INSERT INTO "records" VALUES('7501c13bc95b4281a21a8a13aab74718',1,'2026-12-25 19:43:06.995855',0,200,0.75,NULL,0,'a',NULL,NULL,NULL,NULL,NULL,NULL,NULL,'escalate','escalate',NULL,'complete',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'Who won?',NULL,NULL,'{}','["a.md#1"]','[]','{}','{}','[]');
CREATE INDEX records_by_time ON records (time, id);
CREATE INDEX records_by_team ON records (team, time, id);
CREATE INDEX records_by_user ON records (user, time, id);
CREATE INDEX records_by_completion ON records (completion_id);
COMMIT;
