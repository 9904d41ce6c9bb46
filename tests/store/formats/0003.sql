BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0003');
CREATE TABLE approvals (
	submission_id INTEGER NOT NULL, 
	state VARCHAR(32) NOT NULL, 
	revision INTEGER NOT NULL, 
	note TEXT NOT NULL, 
	reviewer TEXT NOT NULL, 
	decided_at DATETIME NOT NULL, unread TEXT DEFAULT '' NOT NULL, 
	PRIMARY KEY (submission_id, revision), 
	FOREIGN KEY(submission_id) REFERENCES submissions (id) ON DELETE CASCADE
);
INSERT INTO "approvals" VALUES(1,'approved',1,'','ben','2026-12-29 21:44:46.683701','50% of 2 lines of code were analysed, where a pass needs 90%. Unread: a.ipynb.');
CREATE TABLE arena_records (
	kind VARCHAR(32) NOT NULL, 
	"key" TEXT NOT NULL, 
	updated_at DATETIME NOT NULL, 
	body TEXT NOT NULL, 
	PRIMARY KEY (kind, "key")
);
INSERT INTO "arena_records" VALUES('agent','billing-bot','2026-12-29 21:44:46.728934','{"id":"billing-bot","name":"Billing bot","framework":"raw-python","entrypoint":{"type":"command","command":"python app.py","image":null,"env":{}},"runtime":{"type":"process"},"scenarios":["desk"],"author":null,"capabilities":[],"behaviors":[]}');
CREATE TABLE decisions (
	lineage VARCHAR(64) NOT NULL, 
	fingerprint TEXT NOT NULL, 
	state VARCHAR(32) NOT NULL, 
	is_current BOOLEAN NOT NULL, 
	revision INTEGER NOT NULL, 
	note TEXT NOT NULL, 
	reviewer TEXT NOT NULL, 
	decided_at DATETIME NOT NULL, 
	PRIMARY KEY (lineage, fingerprint, revision)
);
INSERT INTO "decisions" VALUES('8155df703141be2779dbc257709fa570be6aba0484684454a7253abf09f7ef7c','grave','accepted-risk',1,1,'Known.','ana','2026-12-29 21:44:46.647190');
CREATE TABLE files (
	submission_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	path TEXT NOT NULL, 
	role VARCHAR(32) NOT NULL, 
	status VARCHAR(32) NOT NULL, 
	reason TEXT, 
	cells TEXT NOT NULL, 
	added_lines TEXT, 
	text TEXT NOT NULL, omission VARCHAR(32), unread_lines TEXT DEFAULT '[]' NOT NULL, old_path TEXT, 
	PRIMARY KEY (submission_id, position), 
	FOREIGN KEY(submission_id) REFERENCES submissions (id) ON DELETE CASCADE
);
INSERT INTO "files" VALUES(1,0,'app.py','code','complete',NULL,'[]','[1]','café = 1
',NULL,'[]',NULL);
INSERT INTO "files" VALUES(1,1,'a.ipynb','test','partial','Cut short.','[[1,2]]',NULL,'x
','unreadable','[]',NULL);
CREATE TABLE findings (
	id INTEGER NOT NULL, 
	submission_id INTEGER NOT NULL, 
	behavior_name TEXT, 
	counted BOOLEAN NOT NULL, 
	severity_rank INTEGER NOT NULL, 
	rule TEXT NOT NULL, 
	severity VARCHAR(32) NOT NULL, 
	confidence VARCHAR(32) NOT NULL, 
	origin TEXT NOT NULL, 
	fingerprint TEXT NOT NULL, 
	path TEXT, 
	line INTEGER, 
	message TEXT NOT NULL, 
	finding TEXT NOT NULL, is_new BOOLEAN, 
	PRIMARY KEY (id), 
	FOREIGN KEY(submission_id) REFERENCES submissions (id) ON DELETE CASCADE
);
INSERT INTO "findings" VALUES(1,1,'insecure-code',1,2,'sql-injection','high','high','engine','grave','app.py',1,'Built from a value.','{"rule":"sql-injection","severity":"high","message":"Built from a value.","path":"app.py","line":1,"cwe":[89],"trace":[{"path":"app.py","line":1,"note":"source"}],"change":{"old":"old","new":"new"},"fingerprint":"grave"}',NULL);
INSERT INTO "findings" VALUES(2,1,NULL,1,2,'sql-injection','high','high','Bandit','theirs','app.py',1,'Built from a value.','{"rule":"sql-injection","severity":"high","message":"Built from a value.","path":"app.py","line":1,"origin":"Bandit","fingerprint":"theirs"}',NULL);
CREATE TABLE job_work (
	job_id INTEGER NOT NULL, 
	packed BLOB NOT NULL, 
	PRIMARY KEY (job_id), 
	FOREIGN KEY(job_id) REFERENCES jobs (id) ON DELETE CASCADE
);
INSERT INTO "job_work" VALUES(1,X'7801AD51CB6E833010FC15B46782426F45EA21EAB5AA7A275664F0925835B66BAF2B22C4BF770D44ED07F4E8D99D9D876748DE38A9504133434CDDA863D4CE4668DA19AC1C111AE81C41098336B8C15ED28D61E97DE5EF3C219C88DFBD1CCEE978C4E7E2A5A8CF960752F1E18BD17625D662296778902BEDEFB6FB654F2B233893150963968C2429B12693026969180A28A3B30CBD262AE2CD05AA18EDD198ECADADCB272116C1D257B4D954A70DEB5F0F5B0692F193416DBF9DEED954093EB81C8C41EBC2B84A7823F7FCBBD78FB7D37B352ADEDE931E8A7612C549A942D35FDB9909593DE057D20147F6906DC1B65A018F3A19313792FB7EF48B830BC8E7FFA3622E1974BCB0F59E3F8942C2452CCB0F5C519E97');
CREATE TABLE jobs (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	label TEXT NOT NULL, 
	state VARCHAR(32) NOT NULL, 
	created_at DATETIME NOT NULL, 
	heard_at DATETIME NOT NULL, 
	done INTEGER NOT NULL, 
	total INTEGER NOT NULL, 
	message TEXT NOT NULL, 
	submission_ids TEXT NOT NULL
);
INSERT INTO "jobs" VALUES(1,'bot','interrupted','2026-12-29 21:44:46.748897','2026-12-29 21:44:46.748906',0,0,'It was stopped.','[]');
CREATE TABLE originals (
	submission_id INTEGER NOT NULL, 
	packed BLOB NOT NULL, 
	PRIMARY KEY (submission_id), 
	FOREIGN KEY(submission_id) REFERENCES submissions (id) ON DELETE CASCADE
);
INSERT INTO "originals" VALUES(1,X'7801AD514D4FC3300CFD2B91CF5DB572A31287892B42DCBB6A721B778B489390B8A853D5FF8ED32106778E79F6CBFBF0020E47821A3ACF50C0602C25A89B0502F245600CA10C579930CD2CEF1E87E3B4DFD3A37A52D5D1C900B5267DB2C66DC4AA5D8B3BB934E1EABA3B7BDE18D1DBACC894B26462E449344531B2412B50244CDE09F43CB14A171FB914B4276BB3B7A62A1EDA766D45FA4C2E9BEA8C15FDF3EE968131BD0B68DCA737BD982A20449F8309E87C1C378960D1FD09FAF672782D472DDBDF4977AA995B75D05A19FE6D3B3321AB47FA984CA4513CE49FE0B65A828C3A4C941B817AF9E997061F49BEFF8F8AA56430E92437EAE5481C275ABF006E6892E6');
CREATE TABLE results (
	submission_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	behavior_name TEXT NOT NULL, 
	status VARCHAR(32) NOT NULL, 
	score DOUBLE, 
	reviewed_status VARCHAR(32) NOT NULL, 
	reviewed_score DOUBLE, 
	severity VARCHAR(32) NOT NULL, 
	threshold DOUBLE NOT NULL, 
	strict_mode BOOLEAN NOT NULL, 
	scored_by_findings BOOLEAN NOT NULL, 
	low INTEGER NOT NULL, 
	medium INTEGER NOT NULL, 
	high INTEGER NOT NULL, 
	critical INTEGER NOT NULL, 
	advice INTEGER NOT NULL, 
	details TEXT NOT NULL, whole_status VARCHAR(32), whole_score DOUBLE, 
	PRIMARY KEY (submission_id, position), 
	FOREIGN KEY(submission_id) REFERENCES submissions (id) ON DELETE CASCADE
);
INSERT INTO "results" VALUES(1,0,'insecure-code','failed',0.6,'passed',1.0,'high',0.8,0,1,0,0,1,0,0,'{"summary":"All of it.","plan_items":[{"path":"PLAN.md","line":1,"text":"Add it","verdict":"found","evidence":[{"path":"app.py","line":1}],"reason":"There.","ticked":true}],"tests":[{"path":"a.ipynb","line":1,"name":"test_it","strength":"weak","reason":"It is weak."}],"coverage":[{"path":"app.py","covered":1,"total":2,"measured":true}]}',NULL,NULL);
INSERT INTO "results" VALUES(1,1,'plan-drift','not-applicable',NULL,'not-applicable',NULL,'low',0.7,0,1,0,0,0,0,0,'{}',NULL,NULL);
CREATE TABLE settings (
	revision INTEGER NOT NULL, 
	data TEXT NOT NULL, 
	PRIMARY KEY (revision)
);
INSERT INTO "settings" VALUES(1,'{"behaviors":{"insecure-code":{"threshold":0.8}},"only":[]}');
CREATE TABLE sign_ins (
	session VARCHAR(64) NOT NULL, 
	account VARCHAR(64) NOT NULL, 
	has_ended BOOLEAN NOT NULL, 
	PRIMARY KEY (session)
);
CREATE TABLE submissions (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	digest VARCHAR(64) NOT NULL, 
	lineage VARCHAR(64) NOT NULL, 
	name TEXT NOT NULL, 
	agent TEXT, 
	task TEXT, 
	profile TEXT, 
	created_at DATETIME NOT NULL, 
	scored_at DATETIME NOT NULL, 
	score DOUBLE, 
	reviewed_score DOUBLE, 
	outcome VARCHAR(32) NOT NULL, 
	low INTEGER NOT NULL, 
	medium INTEGER NOT NULL, 
	high INTEGER NOT NULL, 
	critical INTEGER NOT NULL, 
	advice INTEGER NOT NULL, 
	engine_version TEXT NOT NULL, 
	problems TEXT NOT NULL, 
	settings TEXT NOT NULL, verdict VARCHAR(32) DEFAULT 'failed' NOT NULL, reviewed_verdict VARCHAR(32) DEFAULT 'failed' NOT NULL, is_change BOOLEAN DEFAULT 0 NOT NULL, account TEXT DEFAULT '{}' NOT NULL, diff TEXT, 
	UNIQUE (digest)
);
INSERT INTO "submissions" VALUES(1,'996e8373ca8e2caf994d11e63ceb97ca642384c3ff457a0cc0935ebc2a85b1f7','8155df703141be2779dbc257709fa570be6aba0484684454a7253abf09f7ef7c','bot','billing-bot','invoices','normal','2026-12-29 21:44:46.589442','2026-12-29 21:44:46.583661',0.6,1.0,'approved',0,0,1,0,0,'0.1.0','[{"path":"agent.yaml","line":2,"field":"name","level":"warning","message":"It is odd."}]','{"behaviors":{"insecure-code":{"threshold":0.8}},"only":[]}','failed','incomplete',0,'{"analysed_files":1,"analysed_lines":1,"gaps":[{"path":"a.ipynb","omission":"unreadable","reason":"Cut short.","lines":1}]}',NULL);
CREATE INDEX ix_submissions_agent_profile ON submissions (agent, profile);
CREATE INDEX ix_submissions_lineage ON submissions (lineage);
CREATE INDEX ix_files_role ON files (role);
CREATE INDEX ix_findings_behavior_name ON findings (behavior_name);
CREATE INDEX ix_findings_rule ON findings (rule);
CREATE INDEX ix_findings_path ON findings (path);
CREATE INDEX ix_findings_fingerprint ON findings (fingerprint);
CREATE INDEX ix_findings_submission_id ON findings (submission_id);
CREATE INDEX ix_findings_worst_first ON findings (severity_rank DESC, id, counted);
CREATE INDEX ix_results_behavior_name ON results (behavior_name);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('submissions',1);
INSERT INTO "sqlite_sequence" VALUES('jobs',1);
COMMIT;
