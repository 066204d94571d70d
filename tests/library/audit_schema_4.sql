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
	first_wrong BOOLEAN,
	feedback_wrong BOOLEAN,
	PRIMARY KEY (id),
	FOREIGN KEY(id) REFERENCES records (id) ON DELETE CASCADE
);
INSERT INTO "labels" VALUES('44444444444444444444444444444444',0,'random','2026-12-30 08:14:52.012607',1,1);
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
	answer_risk DOUBLE,
	answered BOOLEAN,
	rule_from TEXT,
	trials JSON DEFAULT '[]',
	candidate_decision JSON,
	baseline_decision JSON,
	extra_cost DOUBLE,
	key_name TEXT,
	key_owner TEXT,
	session_id TEXT,
	actions JSON DEFAULT '[]',
	would_react TEXT,
	calls JSON DEFAULT '[]',
	sources JSON DEFAULT '[]',
	samples JSON DEFAULT '[]',
	delivered JSON,
	revision BIGINT DEFAULT '0',
	verdict TEXT,
	guard_ms DOUBLE,
	kind TEXT,
	tags TEXT,
	readable BOOLEAN,
	PRIMARY KEY (id)
);
INSERT INTO "records" VALUES(4,'44444444444444444444444444444444','2026-03-01 00:00:00.000000','a','zoë',NULL,0,NULL,NULL,'enforce','risky',NULL,'pass','escalate',NULL,200,'complete',NULL,NULL,NULL,NULL,'abstractive',NULL,'{}',NULL,NULL,'m','strong','main',NULL,NULL,'[]','[]','{}',0,'{}','Who won?',NULL,'[]','Ann.','{}',NULL,'[]','[{"model_used":"m","upstream":"main","completion_id":"c-m","retriever":null,"passage_ids":[],"usage":{"total_tokens":7},"answer":"Bob.","samples":["Cy."]},{"model_used":"strong","upstream":"main","completion_id":"c-strong","retriever":null,"passage_ids":[],"usage":{"total_tokens":7},"answer":"Ann."}]','["u-17"]',0.25,1,'team','[{"rule":"trial","action":"block","from":"team"}]','{"policy":"next.yaml","policy_hash":"ab12","mode":"enforce","rule":null,"decided":"pass"}',NULL,0.002,'web','ann','s-1','["escalate"]',NULL,'[{"id":"c1","name":"refund","arguments":"{\"order\": 7}"}]','[{"name":"1","kind":"tool","text":"Ann won."}]','[]','{"how":"added","text":"Check this."}',1798618492004953516,NULL,0.0,'["a","escalate",null,0,"risky","team","pass",["escalate"],[],[["trial","team",["block"],false]],"pass",null,"would",0,0,0,0,0]','|+escalate|?block|#trial|flagged|',1);
CREATE INDEX records_by_user ON records (user, time, id) WHERE "user" IS NOT NULL;
CREATE INDEX records_by_key_owner ON records (key_owner, time, id) WHERE key_owner IS NOT NULL;
CREATE INDEX records_by_completion ON records (completion_id);
CREATE INDEX records_by_question ON records (question_key, time) WHERE question_key IS NOT NULL;
CREATE INDEX records_with_other_users ON records (time, id) WHERE CAST(other_users AS TEXT) <> '[]';
CREATE INDEX records_by_session_id ON records (session_id, time, id) WHERE session_id IS NOT NULL;
CREATE INDEX records_by_team ON records (team, time, id);
CREATE INDEX records_by_time ON records (time, id, team, action, decided, rule, risk, verdict, answer_risk, guard_ms, tags);
CREATE INDEX records_by_kind ON records (kind, time, extra_tokens, extra_cost, guard_ms, risk);
CREATE INDEX records_to_review ON records (id, team, time, tags, readable) WHERE readable;
CREATE INDEX erasures_by_time ON erasures (time);
CREATE INDEX labels_by_source ON labels (source, time);
COMMIT;
