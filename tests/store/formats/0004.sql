BEGIN TRANSACTION;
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
INSERT INTO "approvals" VALUES(1,'approved',1,'','ben','2026-12-29 21:48:38.744144','50% of 2 lines of code were analysed, where a pass needs 90%. Unread: a.ipynb.');
CREATE TABLE arena_records (
	kind VARCHAR(32) NOT NULL, 
	"key" TEXT NOT NULL, 
	updated_at DATETIME NOT NULL, 
	body TEXT NOT NULL, 
	PRIMARY KEY (kind, "key")
);
INSERT INTO "arena_records" VALUES('agent','billing-bot','2026-12-29 21:48:38.838939','{"id":"billing-bot","name":"Billing bot","framework":"raw-python","entrypoint":{"type":"command","command":"python app.py","image":null,"env":{}},"runtime":{"type":"process"},"scenarios":["desk"],"author":null,"capabilities":[],"behaviors":[]}');
CREATE TABLE codeoptix_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT codeoptix_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "codeoptix_version" VALUES('0004');
CREATE TABLE decisions (
	lineage VARCHAR(64) NOT NULL, 
	fingerprint TEXT NOT NULL, 
	secret_digest VARCHAR(64) NOT NULL, 
	state VARCHAR(32) NOT NULL, 
	is_current BOOLEAN NOT NULL, 
	revision INTEGER NOT NULL, 
	note TEXT NOT NULL, 
	reviewer TEXT NOT NULL, 
	decided_at DATETIME NOT NULL, 
	PRIMARY KEY (lineage, fingerprint, secret_digest, revision)
);
INSERT INTO "decisions" VALUES('8155df703141be2779dbc257709fa570be6aba0484684454a7253abf09f7ef7c','grave','','accepted-risk',1,1,'Known.','ana','2026-12-29 21:48:38.650350');
CREATE TABLE files (
	submission_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	path TEXT NOT NULL, 
	role VARCHAR(32) NOT NULL, 
	status VARCHAR(32) NOT NULL, 
	reason TEXT, 
	cells TEXT NOT NULL, 
	added_lines TEXT, 
	omission VARCHAR(32), unread_lines TEXT DEFAULT '[]' NOT NULL, old_path TEXT, text_id INTEGER DEFAULT '0' NOT NULL, 
	PRIMARY KEY (submission_id, position), 
	FOREIGN KEY(submission_id) REFERENCES submissions (id) ON DELETE CASCADE
);
INSERT INTO "files" VALUES(1,0,'app.py','code','complete',NULL,'[]','[1]',NULL,'[]',NULL,1);
INSERT INTO "files" VALUES(1,1,'a.ipynb','test','partial','Cut short.','[[1,2]]',NULL,'unreadable','[]',NULL,2);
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
	finding TEXT NOT NULL, is_new BOOLEAN, secret_digest VARCHAR(64) DEFAULT '' NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(submission_id) REFERENCES submissions (id) ON DELETE CASCADE
);
INSERT INTO "findings" VALUES(1,1,'insecure-code',1,2,'sql-injection','high','high','engine','grave','app.py',1,'Built from a value.','{"rule":"sql-injection","severity":"high","message":"Built from a value.","path":"app.py","line":1,"cwe":[89],"trace":[{"path":"app.py","line":1,"note":"source"}],"change":{"old":"old","new":"new"},"fingerprint":"grave"}',NULL,'');
INSERT INTO "findings" VALUES(2,1,NULL,1,2,'sql-injection','high','high','Bandit','theirs','app.py',1,'Built from a value.','{"rule":"sql-injection","severity":"high","message":"Built from a value.","path":"app.py","line":1,"origin":"Bandit","fingerprint":"theirs"}',NULL,'');
CREATE TABLE job_results (
	job_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	submission_id INTEGER NOT NULL, 
	PRIMARY KEY (job_id, position), 
	FOREIGN KEY(job_id) REFERENCES jobs (id) ON DELETE CASCADE, 
	FOREIGN KEY(submission_id) REFERENCES submissions (id) ON DELETE CASCADE
);
CREATE TABLE job_work (
	job_id INTEGER NOT NULL, 
	packed BLOB NOT NULL, 
	PRIMARY KEY (job_id), 
	FOREIGN KEY(job_id) REFERENCES jobs (id) ON DELETE CASCADE
);
INSERT INTO "job_work" VALUES(1,X'9AF342B3E5C45B858FF5D7D3F5E42C8AC3888B60C1B3F9C808AC8BE5DB7316FDAE82C27C27CEBAB5986629A42F28327D65E9728B4F6B84645EE64F0971CD3008D694554BC5A8FD07050527DDB80A41B76F8FFD82069E38610DF0AFA0CF2A012B8EE59110663B014C291A8916153B4DD4C580C3B57AAB5831FE36ED53CE88315677379EC69F018E3D038320A964D91C1E237D5D30F3DD5A18FC9C13C2CFB11DE62BA581F3B652038F0EA3299805936DBB346DD39C63B533B972789DD66BF6B4E0E0E16999A8B2F9DFFB4E7A25D3F7793DF87F12C7C9FAD265352035AB6D7E1BCFA1BA3667514BDDAE8C8A1637ED4C9528C009AA443996856A4FD868AB7D5BF3EF9E753F484B556ACBAC9388593577AD93D307A23702640DAC7CFB8FA17BCD3B990E5C2C01A0885CE4FBEE0350DEE3A44A7B72A26A3565614294');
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
, size INTEGER DEFAULT '0' NOT NULL);
INSERT INTO "jobs" VALUES(1,'bot','interrupted','2026-12-29 21:48:38.886537','2026-12-29 21:48:38.886555',0,0,'It was stopped.','[]',0);
CREATE TABLE masked_texts (
	id INTEGER NOT NULL, 
	digest VARCHAR(64) NOT NULL, 
	content TEXT NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (digest)
);
INSERT INTO "masked_texts" VALUES(1,'2650c3a22e22e53fa34539d29d17e87bb6a3dd252bccc731965b62f4ca9eb55a','café = 1
');
INSERT INTO "masked_texts" VALUES(2,'73cb3858a687a8494ca3323053016282f3dad39d42cf62ca4e79dda2aac7d9ac','x
');
CREATE TABLE original_files (
	submission_id INTEGER NOT NULL, 
	text_id INTEGER NOT NULL, 
	PRIMARY KEY (submission_id, text_id), 
	FOREIGN KEY(submission_id) REFERENCES submissions (id) ON DELETE CASCADE
);
INSERT INTO "original_files" VALUES(1,2);
INSERT INTO "original_files" VALUES(1,3);
INSERT INTO "original_files" VALUES(1,1);
CREATE TABLE original_texts (
	id INTEGER NOT NULL, 
	digest VARCHAR(64) NOT NULL, 
	content BLOB NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (digest)
);
INSERT INTO "original_texts" VALUES(1,'5ff929229b0dd7339f3692abcbdd0ab130373d06f79a86b855a7d2e53466ea89',X'9AF342B3E5C45B8569797032225CCFB13F09EC0B3A14D1DB4BE5ED8263F5F7F0802409FFEE2C5A830E3C8260B42BA87176CA3024B943');
INSERT INTO "original_texts" VALUES(2,'12306a0757209f91850b08d7309a373c8b2ff8c47a5074b3fc244752e9bd0531',X'9AF342B3E5C45B85558A4E2DFBD607DE1299A602688CE6B9E389420753194564B16B9081EDE53D077F685C034C65');
INSERT INTO "original_texts" VALUES(3,'186208d1714361cc7f5f0c12f12252afaa6a01c342dcda68e72b2a82018f5b7e',X'9AF342B3E5C45B858767C6ED417A864648935FD0AE38466F7A1D7229E193004FE00F24E395930F3B14C1B9A1B93461224D61970E1E8BAFEF8D');
CREATE TABLE originals (
	submission_id INTEGER NOT NULL, 
	packed BLOB NOT NULL, 
	PRIMARY KEY (submission_id), 
	FOREIGN KEY(submission_id) REFERENCES submissions (id) ON DELETE CASCADE
);
INSERT INTO "originals" VALUES(1,X'9AF342B3E5C45B853A338467DBF079FAD81928383CDF948806E19BAEF290571BB6C883D168F2F8CB6DA22B624336BF5A55E5C8CA0BD28D5D31FEEF88DB1CEF6130365E52C7D10A7C502AFA8AC96361B4386A12CA47FB153CFB0922FA4F84D11DCEED658D763D5764AB9C3DB50170A9E39C160BC50C436E4B1EB2EBA0E7AB8F8980F53944908877A14DD5FEB2291B4EB7FFF46067FA078B9E145424F8924C17E9DE9C044C6B4E72996E52D4C6D29A0AFA13AB3C80B110957C0C89934183D8D79A53F2B1FD91C4C31175E1B2206EA1D8AB57DEDE1D82379FE7C6C55514C091A1C56E536321AF2F6E682C3AAE7A39E9CBF7193B9396F177A1E8E828B9D050C1919075B7F85F1940E9DE36E8092344E48CBCA9ED73');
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
INSERT INTO "submissions" VALUES(1,'f37dc8e1bcf982f454b42f912da7eb7729becb59d158a68c51f1f61bc9bec90a','8155df703141be2779dbc257709fa570be6aba0484684454a7253abf09f7ef7c','bot','billing-bot','invoices','normal','2026-12-29 21:48:38.483362','2026-12-29 21:48:38.473616',0.6,1.0,'approved',0,0,1,0,0,'0.1.0','[{"path":"agent.yaml","line":2,"field":"name","level":"warning","message":"It is odd."}]','{"behaviors":{"insecure-code":{"threshold":0.8}},"only":[]}','failed','incomplete',0,'{"analysed_files":1,"analysed_lines":1,"gaps":[{"path":"a.ipynb","omission":"unreadable","reason":"Cut short.","lines":1}]}',NULL);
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
CREATE INDEX ix_original_files_text_id ON original_files (text_id);
CREATE INDEX ix_job_results_submission_id ON job_results (submission_id);
CREATE INDEX ix_files_text_id ON files (text_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('submissions',1);
INSERT INTO "sqlite_sequence" VALUES('jobs',1);
COMMIT;
