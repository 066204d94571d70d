BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('4');
CREATE TABLE erasures (
	id TEXT NOT NULL,
	time DATETIME NOT NULL,
	user_hash TEXT NOT NULL,
	team TEXT,
	removed JSON NOT NULL,
	PRIMARY KEY (id)
);
CREATE TABLE labels (
	id TEXT NOT NULL,
	wrong BOOLEAN NOT NULL,
	source TEXT NOT NULL,
	time DATETIME NOT NULL,
	PRIMARY KEY (id),
	FOREIGN KEY(id) REFERENCES records (id) ON DELETE CASCADE
);
INSERT INTO "labels" VALUES('44444444444444444444444444444444',0,'import','2026-12-30 00:24:09.570867');
CREATE TABLE policies (
	hash TEXT NOT NULL,
	name TEXT NOT NULL,
	files JSON NOT NULL,
	PRIMARY KEY (hash)
);
CREATE TABLE records (
	schema_version INTEGER NOT NULL,
	id TEXT NOT NULL,
	time DATETIME NOT NULL,
	team TEXT,
	user TEXT,
	route TEXT,
	stream BOOLEAN,
	policy TEXT,
	policy_hash TEXT,
	mode TEXT,
	rule TEXT,
	threshold TEXT,
	decided TEXT,
	action TEXT,
	note TEXT,
	status INTEGER,
	outcome TEXT,
	failed_stage TEXT,
	error TEXT,
	risk DOUBLE,
	factual DOUBLE,
	scenario TEXT,
	skipped TEXT,
	raw_outputs JSON,
	bundle_id TEXT,
	calibration_id TEXT,
	model TEXT,
	model_used TEXT,
	upstream TEXT,
	completion_id TEXT,
	retriever TEXT,
	passage_ids JSON,
	verdicts JSON,
	usage JSON,
	extra_tokens BIGINT,
	timings_ms JSON,
	question TEXT,
	rewritten_question TEXT,
	candidates JSON,
	answer TEXT,
	signals JSON DEFAULT '{}',
	question_key TEXT,
	passages JSON DEFAULT '[]',
	attempts JSON DEFAULT '[]',
	other_users JSON DEFAULT '[]',
	revision BIGINT DEFAULT '0',
	verdict TEXT,
	guard_ms DOUBLE,
	answer_risk DOUBLE,
	answered BOOLEAN,
	trials JSON DEFAULT '[]',
	candidate_decision JSON,
	baseline_decision JSON,
	extra_cost DOUBLE,
	rule_from TEXT,
	key_name TEXT,
	key_owner TEXT,
	session_id TEXT,
	PRIMARY KEY (id)
);
INSERT INTO "records" VALUES(4,'44444444444444444444444444444444','2026-03-01 00:00:00.000000','a','zoë',NULL,0,NULL,NULL,'enforce',NULL,NULL,'pass','escalate',NULL,200,'complete',NULL,NULL,NULL,NULL,'abstractive',NULL,'{}',NULL,NULL,'m','m','main',NULL,NULL,'[]','[]','{}',0,'{}','Who won?',NULL,'[]','Ann.','{}',NULL,'[]','[{"model_used":"m","upstream":"main","completion_id":"c-m","retriever":null,"passage_ids":[],"usage":{"total_tokens":7},"answer":"Bob."},{"model_used":"strong","upstream":"main","completion_id":"c-strong","retriever":null,"passage_ids":[],"usage":{"total_tokens":7},"answer":"Ann."}]','["u-17"]',1798590249569236478,NULL,0.0,0.25,1,'[{"rule":"trial","action":"block","from":"team"}]','{"policy":"next.yaml","policy_hash":"ab12","rule":null,"decided":"pass"}',NULL,0.002,'team','web','ann','s-1');
CREATE INDEX records_by_time ON records (time, id, team, action, decided, rule, risk, verdict, extra_tokens, guard_ms);
CREATE INDEX records_by_question ON records (question_key, time);
CREATE INDEX records_by_user ON records (user, time, id);
CREATE INDEX records_by_team ON records (team, time, id);
CREATE INDEX records_with_other_users ON records (time, id) WHERE CAST(other_users AS TEXT) <> '[]';
CREATE INDEX records_by_completion ON records (completion_id);
CREATE INDEX erasures_by_time ON erasures (time);
COMMIT;
