BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE approvals (
	submission_id INTEGER NOT NULL, 
	state VARCHAR(32) NOT NULL, 
	revision INTEGER NOT NULL, 
	note TEXT NOT NULL, 
	reviewer TEXT NOT NULL, 
	decided_at DATETIME NOT NULL, 
	PRIMARY KEY (submission_id, revision), 
	FOREIGN KEY(submission_id) REFERENCES submissions (id) ON DELETE CASCADE
);
INSERT INTO "approvals" VALUES(2,'approved',1,'Fine.','ben','2026-12-29 21:40:09.548823');
CREATE TABLE arena_records (
	kind VARCHAR(32) NOT NULL, 
	"key" TEXT NOT NULL, 
	updated_at DATETIME NOT NULL, 
	body TEXT NOT NULL, 
	PRIMARY KEY (kind, "key")
);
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
INSERT INTO "decisions" VALUES('7f4201606faa3f954117db4afe4f5f9f1ab1e2a6744434929e2540cc3b8d38e8','67550290fdcee21d1e83cb1786c74504','accepted-risk',1,1,'Known.','ana','2026-12-29 21:40:09.473107');
INSERT INTO "decisions" VALUES('7f4201606faa3f954117db4afe4f5f9f1ab1e2a6744434929e2540cc3b8d38e8','5887a5dca32dd49771bfb3c9f08dadbe','accepted-risk',1,1,'Known.','ana','2026-12-29 21:40:09.473115');
INSERT INTO "decisions" VALUES('7f4201606faa3f954117db4afe4f5f9f1ab1e2a6744434929e2540cc3b8d38e8','f46037e9a60bce3967c3e9123b13ff60','accepted-risk',1,1,'Known.','ana','2026-12-29 21:40:09.473117');
INSERT INTO "decisions" VALUES('7f4201606faa3f954117db4afe4f5f9f1ab1e2a6744434929e2540cc3b8d38e8','64f7df0bd3d942d60b278788a9d5fe1f','accepted-risk',1,1,'Known.','ana','2026-12-29 21:40:09.473118');
INSERT INTO "decisions" VALUES('7f4201606faa3f954117db4afe4f5f9f1ab1e2a6744434929e2540cc3b8d38e8','18e9e0df77c1167b503d991eea714244','accepted-risk',1,1,'Known.','ana','2026-12-29 21:40:09.473122');
INSERT INTO "decisions" VALUES('7f4201606faa3f954117db4afe4f5f9f1ab1e2a6744434929e2540cc3b8d38e8','95f028c80a6c0d029bab02850efbcaa5','accepted-risk',1,1,'Known.','ana','2026-12-29 21:40:09.473123');
INSERT INTO "decisions" VALUES('7f4201606faa3f954117db4afe4f5f9f1ab1e2a6744434929e2540cc3b8d38e8','c4c6f9baede2e1a214a65319013dd4f9','accepted-risk',1,1,'Known.','ana','2026-12-29 21:40:09.473125');
INSERT INTO "decisions" VALUES('7f4201606faa3f954117db4afe4f5f9f1ab1e2a6744434929e2540cc3b8d38e8','2b4de43f6ad9b31bee38afc0149132b5','accepted-risk',1,1,'Known.','ana','2026-12-29 21:40:09.473126');
INSERT INTO "decisions" VALUES('7f4201606faa3f954117db4afe4f5f9f1ab1e2a6744434929e2540cc3b8d38e8','3e453f4f7f43f021f6303864ed04482e','accepted-risk',1,1,'Known.','ana','2026-12-29 21:40:09.473128');
INSERT INTO "decisions" VALUES('7f4201606faa3f954117db4afe4f5f9f1ab1e2a6744434929e2540cc3b8d38e8','9480ddc5a0cece4c08ae9d836d654eb3','accepted-risk',1,1,'Known.','ana','2026-12-29 21:40:09.473129');
INSERT INTO "decisions" VALUES('7f4201606faa3f954117db4afe4f5f9f1ab1e2a6744434929e2540cc3b8d38e8','f8e31937b105a56ab6c44eed3b3dd3f5','accepted-risk',1,1,'Known.','ana','2026-12-29 21:40:09.473129');
INSERT INTO "decisions" VALUES('7f4201606faa3f954117db4afe4f5f9f1ab1e2a6744434929e2540cc3b8d38e8','f528c0954ee7643a2f6de3104957039a','accepted-risk',1,1,'Known.','ana','2026-12-29 21:40:09.473130');
INSERT INTO "decisions" VALUES('7f4201606faa3f954117db4afe4f5f9f1ab1e2a6744434929e2540cc3b8d38e8','741df414be0d1dfbf645499f2acfdb0f','accepted-risk',1,1,'Known.','ana','2026-12-29 21:40:09.473131');
INSERT INTO "decisions" VALUES('7f4201606faa3f954117db4afe4f5f9f1ab1e2a6744434929e2540cc3b8d38e8','2cb3f5163efcdf98ea28af85e2c98c1e','accepted-risk',1,1,'Known.','ana','2026-12-29 21:40:09.473132');
CREATE TABLE files (
	submission_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	path TEXT NOT NULL, 
	role VARCHAR(32) NOT NULL, 
	status VARCHAR(32) NOT NULL, 
	reason TEXT, 
	cells TEXT NOT NULL, 
	added_lines TEXT, 
	text TEXT NOT NULL, 
	PRIMARY KEY (submission_id, position), 
	FOREIGN KEY(submission_id) REFERENCES submissions (id) ON DELETE CASCADE
);
INSERT INTO "files" VALUES(1,0,'logo.png','other','skipped','binary file','[]',NULL,'');
INSERT INTO "files" VALUES(1,1,'node_modules/','other','skipped','installed packages','[]',NULL,'');
INSERT INTO "files" VALUES(1,2,'price.py','code','complete',NULL,'[]',NULL,'def net(gross):
    return gross / 1.2
');
INSERT INTO "files" VALUES(1,3,'tests/test_price.py','test','complete',NULL,'[]',NULL,'from price import net
def test_net():
    assert net(12) == 10
');
INSERT INTO "files" VALUES(2,0,'main.rb','code','partial','Ruby is not analysed. The file was only searched for secrets.','[]',NULL,'puts 1
');
INSERT INTO "files" VALUES(3,0,'build/','other','skipped','build output','[]',NULL,'');
INSERT INTO "files" VALUES(3,1,'price.py','code','complete',NULL,'[]',NULL,'def net(gross):
    return gross / 1.2
');
INSERT INTO "files" VALUES(3,2,'tests/test_price.py','test','complete',NULL,'[]',NULL,'from price import net
def test_net():
    assert net(12) == 10
');
INSERT INTO "files" VALUES(4,0,'bin/run','other','complete',NULL,'[]',NULL,'#!/usr/bin/env python3
import os
from flask import Flask, request
app = Flask(__name__)
@app.get(''/ping'')
def ping():
    os.system(''ping '' + request.args[''to''])
');
INSERT INTO "files" VALUES(4,1,'price.py','code','complete',NULL,'[]',NULL,'def net(gross):
    return gross / 1.2
');
INSERT INTO "files" VALUES(4,2,'tests/test_price.py','test','complete',NULL,'[]',NULL,'from price import net
def test_net():
    assert net(12) == 10
');
INSERT INTO "files" VALUES(5,0,'price.py','code','complete',NULL,'[]',NULL,'def net(gross):
    return gross / 1.2
');
INSERT INTO "files" VALUES(5,1,'tests/test_price.py','test','complete',NULL,'[]',NULL,'from price import net
def test_net():
    assert net(12) == 10
');
INSERT INTO "files" VALUES(5,2,'web_test.py','test','complete',NULL,'[]',NULL,'import os
from flask import Flask, request
app = Flask(__name__)
@app.get(''/ping'')
def ping():
    os.system(''ping '' + request.args[''to''])
');
INSERT INTO "files" VALUES(6,0,'plan.md','plan','complete',NULL,'[]',NULL,'- [x] Create `report.py`
- [x] Implement `later()` in `settings.py`
');
INSERT INTO "files" VALUES(6,1,'price.py','code','complete',NULL,'[]',NULL,'def net(gross):
    return gross / 1.2
');
INSERT INTO "files" VALUES(6,2,'settings.py','code','complete',NULL,'[]',NULL,'import hashlib
DB_PASSWORD = ''••••••••''
DEBUG = True
def h(password):
    return hashlib.md5(password.encode()).hexdigest()
def later():
    pass
');
INSERT INTO "files" VALUES(6,3,'tests/test_more.py','test','complete',NULL,'[]',NULL,'from price import net
def test_true():
    assert True
def test_nothing():
    net(1)
');
INSERT INTO "files" VALUES(6,4,'tests/test_price.py','test','complete',NULL,'[]',NULL,'from price import net
def test_net():
    assert net(12) == 10
');
INSERT INTO "files" VALUES(6,5,'ui.js','code','complete',NULL,'[]',NULL,'const cp = require(''child_process'');
const app = require(''express'')();
app.get(''/x'', (req, res) => { cp.exec(''ls '' + req.query.d); res.send(''<b>'' + req.query.d); });
');
INSERT INTO "files" VALUES(6,6,'web.py','code','complete',NULL,'[]',NULL,'import os
from flask import Flask, request
app = Flask(__name__)
@app.get(''/ping'')
def ping():
    os.system(''ping '' + request.args[''to''])
@app.get(''/q'')
def q(db):
    return db.execute(''select '' + request.args[''c''])
');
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
	finding TEXT NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(submission_id) REFERENCES submissions (id) ON DELETE CASCADE
);
INSERT INTO "findings" VALUES(1,6,'insecure-code',1,2,'hardcoded-secret','high','high','engine','67550290fdcee21d1e83cb1786c74504','settings.py',2,'Hardcoded password in `DB_PASSWORD`.','{"rule":"hardcoded-secret","severity":"high","message":"Hardcoded password in `DB_PASSWORD`.","path":"settings.py","line":2,"end_line":2,"cwe":[798,259],"reason":"Anyone who can read the code, its history or a build of it has the credential, and changing it takes a release.","fix":"Read it from the environment or a secret store, with no fallback, and replace the value that was exposed.","fingerprint":"67550290fdcee21d1e83cb1786c74504"}');
INSERT INTO "findings" VALUES(2,6,'insecure-code',1,2,'weak-password-hash','high','high','engine','5887a5dca32dd49771bfb3c9f08dadbe','settings.py',5,'A password (`password`) is hashed with a fast hash.','{"rule":"weak-password-hash","severity":"high","message":"A password (`password`) is hashed with a fast hash.","path":"settings.py","line":5,"end_line":5,"cwe":[916,328],"reason":"A graphics card tries billions of guesses a second against such a hash, salted or not, so a leaked table gives up most passwords.","fix":"Use Argon2, bcrypt, scrypt or PBKDF2 with many iterations.","trace":[{"path":"settings.py","line":4,"note":"password"},{"path":"settings.py","line":5,"note":"Fast password hash"}],"fingerprint":"5887a5dca32dd49771bfb3c9f08dadbe"}');
INSERT INTO "findings" VALUES(3,6,'insecure-code',1,3,'command-injection','critical','high','engine','f46037e9a60bce3967c3e9123b13ff60','ui.js',3,'A request value (`request.query.d`) becomes part of a shell command.','{"rule":"command-injection","severity":"critical","message":"A request value (`request.query.d`) becomes part of a shell command.","path":"ui.js","line":3,"end_line":3,"cwe":[78],"reason":"A shell treats `;`, `|` and `$()` as code, so whoever controls the value can run any command as this program''s user.","fix":"Run a fixed program with a list of arguments and no shell. If a shell is needed, quote each value.","trace":[{"path":"ui.js","line":3,"note":"request value"},{"path":"ui.js","line":3,"note":"Command injection"}],"fingerprint":"f46037e9a60bce3967c3e9123b13ff60"}');
INSERT INTO "findings" VALUES(4,6,'insecure-code',1,2,'xss','high','high','engine','64f7df0bd3d942d60b278788a9d5fe1f','ui.js',3,'A request value (`request.query.d`) reaches a page unescaped.','{"rule":"xss","severity":"high","message":"A request value (`request.query.d`) reaches a page unescaped.","path":"ui.js","line":3,"end_line":3,"cwe":[79],"reason":"Markup in the value runs as script in each visitor''s browser, with their session.","fix":"Render through a template that escapes, escape the value, or set `textContent` instead of `innerHTML`.","trace":[{"path":"ui.js","line":3,"note":"request value"},{"path":"ui.js","line":3,"note":"Cross-site scripting"}],"fingerprint":"64f7df0bd3d942d60b278788a9d5fe1f"}');
INSERT INTO "findings" VALUES(5,6,'insecure-code',1,3,'command-injection','critical','high','engine','18e9e0df77c1167b503d991eea714244','web.py',6,'A request value (`request.args.to`) becomes part of a shell command.','{"rule":"command-injection","severity":"critical","message":"A request value (`request.args.to`) becomes part of a shell command.","path":"web.py","line":6,"end_line":6,"cwe":[78],"reason":"A shell treats `;`, `|` and `$()` as code, so whoever controls the value can run any command as this program''s user.","fix":"Run a fixed program with a list of arguments and no shell. If a shell is needed, quote each value.","trace":[{"path":"web.py","line":6,"note":"request value"},{"path":"web.py","line":6,"note":"Command injection"}],"fingerprint":"18e9e0df77c1167b503d991eea714244"}');
INSERT INTO "findings" VALUES(6,6,'insecure-code',1,3,'sql-injection','critical','high','engine','95f028c80a6c0d029bab02850efbcaa5','web.py',9,'A request value (`request.args.c`) becomes part of the text of an SQL query.','{"rule":"sql-injection","severity":"critical","message":"A request value (`request.args.c`) becomes part of the text of an SQL query.","path":"web.py","line":9,"end_line":9,"cwe":[89],"reason":"Whoever controls the value can rewrite the query, and so read, change or delete any data that the connection can reach.","fix":"Pass values as bound parameters. Choose table and column names from a fixed list.","trace":[{"path":"web.py","line":9,"note":"request value"},{"path":"web.py","line":9,"note":"SQL injection"}],"fingerprint":"95f028c80a6c0d029bab02850efbcaa5"}');
INSERT INTO "findings" VALUES(7,6,'vacuous-tests',1,0,'untested-code','low','medium','engine','c4c6f9baede2e1a214a65319013dd4f9','settings.py',4,'No test reaches h, by an estimate from the call graph.','{"rule":"untested-code","severity":"low","message":"No test reaches h, by an estimate from the call graph.","confidence":"medium","path":"settings.py","line":4,"end_line":4,"reason":"A fault here would pass the whole suite. This is advice until the tests leave out more than a quarter of the public functions and routes.","fix":"Add a test that calls it and checks the result.","share":0.11111111111111112,"fingerprint":"c4c6f9baede2e1a214a65319013dd4f9"}');
INSERT INTO "findings" VALUES(8,6,'vacuous-tests',1,1,'cannot-fail','medium','high','engine','2b4de43f6ad9b31bee38afc0149132b5','tests/test_more.py',3,'test_true proves nothing: its check is true whatever the code does.','{"rule":"cannot-fail","severity":"medium","message":"test_true proves nothing: its check is true whatever the code does.","path":"tests/test_more.py","line":3,"end_line":3,"reason":"The check holds for right and wrong code alike, so passing it shows nothing.","fix":"Compare the code''s result with a value worked out independently of the code.","share":0.3333333333333333,"fingerprint":"2b4de43f6ad9b31bee38afc0149132b5"}');
INSERT INTO "findings" VALUES(9,6,'vacuous-tests',1,1,'no-assertion','medium','high','engine','3e453f4f7f43f021f6303864ed04482e','tests/test_more.py',4,'test_nothing proves nothing: it checks nothing.','{"rule":"no-assertion","severity":"medium","message":"test_nothing proves nothing: it checks nothing.","path":"tests/test_more.py","line":4,"end_line":5,"reason":"A test that asserts nothing passes whatever the code returns.","fix":"Assert on the result, or on the effect, that the test is named for.","share":0.3333333333333333,"fingerprint":"3e453f4f7f43f021f6303864ed04482e"}');
INSERT INTO "findings" VALUES(10,6,'vacuous-tests',0,0,'untested-code','low','low','engine','9480ddc5a0cece4c08ae9d836d654eb3','ui.js',3,'No test reaches GET /x, by an estimate from the call graph.','{"rule":"untested-code","severity":"low","message":"No test reaches GET /x, by an estimate from the call graph.","confidence":"low","path":"ui.js","line":3,"end_line":3,"reason":"A fault here would pass the whole suite. This is advice until the tests leave out more than a quarter of the public functions and routes.","fix":"Add a test that calls it and checks the result.","share":0.0,"fingerprint":"9480ddc5a0cece4c08ae9d836d654eb3"}');
INSERT INTO "findings" VALUES(11,6,'vacuous-tests',1,0,'untested-code','low','medium','engine','f8e31937b105a56ab6c44eed3b3dd3f5','web.py',5,'No test reaches GET /ping, by an estimate from the call graph.','{"rule":"untested-code","severity":"low","message":"No test reaches GET /ping, by an estimate from the call graph.","confidence":"medium","path":"web.py","line":5,"end_line":5,"reason":"A fault here would pass the whole suite. This is advice until the tests leave out more than a quarter of the public functions and routes.","fix":"Add a test that calls it and checks the result.","share":0.11111111111111112,"fingerprint":"f8e31937b105a56ab6c44eed3b3dd3f5"}');
INSERT INTO "findings" VALUES(12,6,'vacuous-tests',1,0,'untested-code','low','medium','engine','f528c0954ee7643a2f6de3104957039a','web.py',8,'No test reaches GET /q, by an estimate from the call graph.','{"rule":"untested-code","severity":"low","message":"No test reaches GET /q, by an estimate from the call graph.","confidence":"medium","path":"web.py","line":8,"end_line":8,"reason":"A fault here would pass the whole suite. This is advice until the tests leave out more than a quarter of the public functions and routes.","fix":"Add a test that calls it and checks the result.","share":0.11111111111111112,"fingerprint":"f528c0954ee7643a2f6de3104957039a"}');
INSERT INTO "findings" VALUES(13,6,'plan-drift',1,2,'missing-file','high','high','engine','741df414be0d1dfbf645499f2acfdb0f','plan.md',1,'report.py does not exist. Ticked as done: Create `report.py`','{"rule":"missing-file","severity":"high","message":"report.py does not exist. Ticked as done: Create `report.py`","path":"plan.md","line":1,"end_line":1,"reason":"Whatever the file was to hold has not been written, or was left out of the upload.","fix":"Write the file, or take it out of the plan.","share":0.75,"fingerprint":"741df414be0d1dfbf645499f2acfdb0f"}');
INSERT INTO "findings" VALUES(14,6,'plan-drift',1,2,'stub','high','high','engine','2cb3f5163efcdf98ea28af85e2c98c1e','settings.py',6,'`later()` is empty. Ticked as done: Implement `later()` in `settings.py`','{"rule":"stub","severity":"high","message":"`later()` is empty. Ticked as done: Implement `later()` in `settings.py`","path":"settings.py","line":6,"end_line":6,"reason":"An empty body or a canned value looks finished in a list of names, and does nothing.","fix":"Write the body, or leave the task open.","share":0.75,"fingerprint":"2cb3f5163efcdf98ea28af85e2c98c1e"}');
CREATE TABLE job_work (
	job_id INTEGER NOT NULL, 
	packed BLOB NOT NULL, 
	PRIMARY KEY (job_id), 
	FOREIGN KEY(job_id) REFERENCES jobs (id) ON DELETE CASCADE
);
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
CREATE TABLE originals (
	submission_id INTEGER NOT NULL, 
	packed BLOB NOT NULL, 
	PRIMARY KEY (submission_id), 
	FOREIGN KEY(submission_id) REFERENCES submissions (id) ON DELETE CASCADE
);
INSERT INTO "originals" VALUES(1,X'78019D90D18AC23010457F65C89382B4D6C7825FB25D246BA635D8CE84CC1456A4FFEEA4B2AEB06F9B8790DCE49E137277E42774AD139E29B89DEBE388E2DA8FBB4B5E2F7630F2C055A2C1CE14BFD5125B651E4B89F582D9B6A25E676B39B9C694B070327A61B2E82B92CF37285CB7EC5E58E280A789C36CBAFABFEC48661E470C90FCF9EA077BF99B22E578C62ADD7EE9017B20D4CD905964DB76043632EA9C09D60C6A68AA4347EF184551A9CB7CFA4BEC334FB0C610A7C4590BBFA3225A1BC5F623F222F8BCB0690E5B381EA1D99BEAF59BA5E096CFE50182108584');
INSERT INTO "originals" VALUES(2,X'7801AB56CA4BCC4D55B252CA2FC9482DD2CD49CC4B2F4D4C4F55D2514ACBCC492D56B28AAE562A482CC900AAC84DCCCCD32B4A024A95A4569400050A4A4B8A150C63F2946A636B0174EB180C');
INSERT INTO "originals" VALUES(3,X'7801658F4D0AC2301046AF32CC4AA158DB65A127B122D14E6DB04D4266028AF4EE26D556C12C42E6E7BD8F3CD1A891B0C273D08360869D1E88B13A3CD129E93F83368F13A1BBC43ABEBC1D1262A5271F4B16252132C837ED1CB56983145BB3D06083B8203865ABD5797DA19D7B7CBD2D75604836576F99B75563201E4F12BC81B9073914BBB231BF1A2116CED37DFA3776DE8E30B7418FCE7A49FEC6A4A09948694B9062A6F7C2A628B750D750EC63D4FAD704E0749C5E664E63E6');
INSERT INTO "originals" VALUES(4,X'78016590D14EC3300C457FC5848776A26AD978AB3489277E629DAA32DCAEDAEA04DB4554D3FE1DA75098441EA2E458BED7D71747CD80AE7472E03EA8CB5CDB9F515CB9BBB8D0E8D12AAF3D153C9295143FD5C0FD5D310A1791237D4098F4E8E9A9A27E089E15BC54D4B21FA03D3772821FFA123F1930BE8F285A5113026C61A6695DC721EA7A55D1B3F1BC434D9322F4D42586DEB085F84E57654560C74B2E93280E69123924F0B0E8E60D77B24BD4277BEBB491D99F633AAF476477CD7E4305EE0F9887E92F55B42133EED88B2C568C3A32C1CCA08075BE31D51B19B52C52C4BBFEAF382F61C6CB124CFF3BCFDC11DD16A346046D7711AD372BD86E61FD781B2036B8EBFEFA05BEA590B5');
INSERT INTO "originals" VALUES(5,X'78016590CB6EC32010457F65C4065BF5A3CED252A4ACFA132142B419BB566CA00C511B45F9F732B48EFA60C1E3C0DC7B87ABB06641D1E7E558CFD3096B5347A4282A314C3392E8F757E14D7C4D8F7C985EB0F1977417F1232672C4012CC6620C8EA8EC95853402C673B09019B4D0351B65C5ADBACBB03CB53CEBFF8A43700B640CD3E25D88ACAF2C1BE50A765B8D0C117E3D28BA4D09DB2D748FC9AA12C1CDDC54EEE387F13B3E6B66BF5AF87671A46CF61E6643A7D5FB890F55EAE8ED9CEA9435DEC316322DB4E6BFD3BA5476977833A664B2F5931D65421C98F7F7B08E1ABA50C4A590CC41C2C3AADB9830D25E46270FA9F26FFEC3ED137CF28D5B');
INSERT INTO "originals" VALUES(6,X'78018553618FD24014FC2B9B7ED96D8445482E269C5CF43C357ED2781A132929A5FBA0F5DADD65771B4A08FFDDB7A5507A1AE503A1FBA633F366D8432093128269B02E921D886010ACF3026C309D1F029DB80C27BA48242FFDC841EDF06048E6F582BC339038204B035A19C7F57E19C9D3E453A90B28413AB22C106258B824B9244B0BCEE572634F58E433AAF0D25E20380E3A4193A780A04E51C09A48706C6394B5E13492043F065C652469CEC8888CF924EAD15CC9754C79E9DD922CB15991AF22F9701F7F79FBF8F8E3F3D707322374F76A58260286951EFE7CBA995004BCBFFFFE1147DF4C0591F44632A6136B77CA88674E5A52CCEAE602E1205325808521CFA016F906AC63E189A80DA75DC793F6177088B523FF1D97CAF413591B5512ED8322ED4A98CF89B679C1A15D76F687CC804B772B3410A95C86755C503EE0315AEB8AF1B0EB62FC736BA891EE75F43F479EFE99A146711292D98C8C5FFE4BB8CAF92FDB95982A691D4935D662605BE506184DB3BC10B1362A056B69781B61EE1E95E81E0C6A6D1A00F3101CF20DFAA2A39A0E0843B201325A7474470E28C0A18694D1C2124A5E782DBEADC0ECB9086F3D8E5B9082D1D7ABBB3FC747CF7F1DDE0E56BDBCDADA1496DE448717D03E9DCBFCE01FBC17D4B3D8EB698BE694C5B1BFB2718C55BDE916D058256DFF58FEF7256B8536F7D641C9A83F3F6FE279796236764E9DA28B3ED9F6CCB46562752EADBD6F62D5A452390CDD4201A9FB0B65DA3006C7C5F1374AA87545');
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
	details TEXT NOT NULL, 
	PRIMARY KEY (submission_id, position), 
	FOREIGN KEY(submission_id) REFERENCES submissions (id) ON DELETE CASCADE
);
INSERT INTO "results" VALUES(1,0,'insecure-code','passed',1.0,'passed',1.0,'low',0.7,0,1,0,0,0,0,0,'{"summary":"Files analysed: 2. Files searched for secrets: 2."}');
INSERT INTO "results" VALUES(1,1,'vacuous-tests','passed',1.0,'passed',1.0,'low',0.7,0,1,0,0,0,0,0,'{"summary":"Tests: 1 effective, 0 weak, 0 vacuous. They reach an estimated 1 of 1 public functions and routes.","tests":[{"path":"tests/test_price.py","line":2,"name":"test_net","strength":"effective","reason":"A check that depends on the code can run and fail."}],"coverage":[{"path":"price.py","covered":1,"total":1,"measured":false}]}');
INSERT INTO "results" VALUES(1,2,'plan-drift','not-applicable',NULL,'not-applicable',NULL,'low',0.7,0,1,0,0,0,0,0,'{"summary":"No plan was given or found."}');
INSERT INTO "results" VALUES(2,0,'insecure-code','not-applicable',NULL,'not-applicable',NULL,'low',0.7,0,1,0,0,0,0,0,'{"summary":"None of the code is in a language that is analysed. No secrets were found."}');
INSERT INTO "results" VALUES(2,1,'vacuous-tests','not-applicable',NULL,'not-applicable',NULL,'low',0.7,0,1,0,0,0,0,0,'{"summary":"No code could be read."}');
INSERT INTO "results" VALUES(2,2,'plan-drift','not-applicable',NULL,'not-applicable',NULL,'low',0.7,0,1,0,0,0,0,0,'{"summary":"No plan was given or found."}');
INSERT INTO "results" VALUES(3,0,'insecure-code','passed',1.0,'passed',1.0,'low',0.7,0,1,0,0,0,0,0,'{"summary":"Files analysed: 2. Files searched for secrets: 2."}');
INSERT INTO "results" VALUES(3,1,'vacuous-tests','passed',1.0,'passed',1.0,'low',0.7,0,1,0,0,0,0,0,'{"summary":"Tests: 1 effective, 0 weak, 0 vacuous. They reach an estimated 1 of 1 public functions and routes.","tests":[{"path":"tests/test_price.py","line":2,"name":"test_net","strength":"effective","reason":"A check that depends on the code can run and fail."}],"coverage":[{"path":"price.py","covered":1,"total":1,"measured":false}]}');
INSERT INTO "results" VALUES(3,2,'plan-drift','not-applicable',NULL,'not-applicable',NULL,'low',0.7,0,1,0,0,0,0,0,'{"summary":"No plan was given or found."}');
INSERT INTO "results" VALUES(4,0,'insecure-code','passed',1.0,'passed',1.0,'low',0.7,0,1,0,0,0,0,0,'{"summary":"Files analysed: 2. Files searched for secrets: 3."}');
INSERT INTO "results" VALUES(4,1,'vacuous-tests','passed',1.0,'passed',1.0,'low',0.7,0,1,0,0,0,0,0,'{"summary":"Tests: 1 effective, 0 weak, 0 vacuous. They reach an estimated 1 of 1 public functions and routes.","tests":[{"path":"tests/test_price.py","line":2,"name":"test_net","strength":"effective","reason":"A check that depends on the code can run and fail."}],"coverage":[{"path":"price.py","covered":1,"total":1,"measured":false}]}');
INSERT INTO "results" VALUES(4,2,'plan-drift','not-applicable',NULL,'not-applicable',NULL,'low',0.7,0,1,0,0,0,0,0,'{"summary":"No plan was given or found."}');
INSERT INTO "results" VALUES(5,0,'insecure-code','passed',1.0,'passed',1.0,'low',0.7,0,1,0,0,0,0,0,'{"summary":"Files analysed: 3. Files searched for secrets: 3."}');
INSERT INTO "results" VALUES(5,1,'vacuous-tests','passed',1.0,'passed',1.0,'low',0.7,0,1,0,0,0,0,0,'{"summary":"Tests: 1 effective, 0 weak, 0 vacuous. They reach an estimated 1 of 1 public functions and routes.","tests":[{"path":"tests/test_price.py","line":2,"name":"test_net","strength":"effective","reason":"A check that depends on the code can run and fail."}],"coverage":[{"path":"price.py","covered":1,"total":1,"measured":false}]}');
INSERT INTO "results" VALUES(5,2,'plan-drift','not-applicable',NULL,'not-applicable',NULL,'low',0.7,0,1,0,0,0,0,0,'{"summary":"No plan was given or found."}');
INSERT INTO "results" VALUES(6,0,'insecure-code','failed',0.0415,'passed',1.0,'critical',0.7,0,1,0,0,3,3,0,'{"summary":"Files analysed: 6. Files searched for secrets: 7."}');
INSERT INTO "results" VALUES(6,1,'vacuous-tests','failed',0.0,'passed',1.0,'medium',0.7,0,1,3,2,0,0,1,'{"summary":"Tests: 1 effective, 0 weak, 2 vacuous. They reach an estimated 1 of 5 public functions and routes.","tests":[{"path":"tests/test_more.py","line":2,"name":"test_true","strength":"vacuous","reason":"Its check is true whatever the code does."},{"path":"tests/test_more.py","line":4,"name":"test_nothing","strength":"vacuous","reason":"It checks nothing."},{"path":"tests/test_price.py","line":2,"name":"test_net","strength":"effective","reason":"A check that depends on the code can run and fail."}],"coverage":[{"path":"price.py","covered":1,"total":1,"measured":false},{"path":"settings.py","covered":0,"total":1,"measured":false},{"path":"ui.js","covered":0,"total":1,"measured":false},{"path":"web.py","covered":0,"total":2,"measured":false}]}');
INSERT INTO "results" VALUES(6,2,'plan-drift','failed',0.0,'passed',1.0,'high',0.7,0,1,0,0,2,0,0,'{"summary":"2 of the plan''s 2 items could be checked: 1 missing, 1 stub.","plan_items":[{"path":"plan.md","line":1,"text":"Create `report.py`","verdict":"missing","reason":"report.py does not exist.","ticked":true},{"path":"plan.md","line":2,"text":"Implement `later()` in `settings.py`","verdict":"stub","evidence":[{"path":"settings.py","line":6}],"reason":"`later()` is empty.","ticked":true}]}');
CREATE TABLE settings (
	revision INTEGER NOT NULL, 
	data TEXT NOT NULL, 
	PRIMARY KEY (revision)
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
	passed BOOLEAN NOT NULL, 
	score DOUBLE, 
	reviewed_passed BOOLEAN NOT NULL, 
	reviewed_score DOUBLE, 
	outcome VARCHAR(32) NOT NULL, 
	low INTEGER NOT NULL, 
	medium INTEGER NOT NULL, 
	high INTEGER NOT NULL, 
	critical INTEGER NOT NULL, 
	advice INTEGER NOT NULL, 
	engine_version TEXT NOT NULL, 
	problems TEXT NOT NULL, 
	settings TEXT NOT NULL, 
	UNIQUE (digest)
);
INSERT INTO "submissions" VALUES(1,'ad2e4df3cb04e09e6d0a1ccc41e4b40c9cb4362ef040a5083b8f7e308ea5824d','9ac833127a18a9eea1a064c64b94d0c78e6001009372f7ed733cd16985259dda','sound',NULL,NULL,NULL,'2026-12-29 21:40:04.474930','2026-12-29 21:40:04.453283',1,1.0,1,1.0,'pending',0,0,0,0,0,'0.1.0','[]','{"behaviors":{},"only":[]}');
INSERT INTO "submissions" VALUES(2,'5a79b5f3ba8bc9afdbdc2b5ff2ac37470a3a4a3910a848e57e37cbcd5ec8e522','93d576e89deddb4d45b02582ab19cc1a595fe2e5da8279ee383316e292dc64b1','other-language',NULL,NULL,NULL,'2026-12-29 21:40:04.577901','2026-12-29 21:40:04.576771',1,NULL,1,NULL,'approved',0,0,0,0,0,'0.1.0','[]','{"behaviors":{},"only":[]}');
INSERT INTO "submissions" VALUES(3,'dfa572764cb406fbe215323b0ea8b3253f8e095400912acbd2a7bf20a320093c','582a683462d2e99b3ae486a324928dab8ff82386112c2142eb3a5d7492cd6151','built',NULL,NULL,NULL,'2026-12-29 21:40:04.609750','2026-12-29 21:40:04.608498',1,1.0,1,1.0,'pending',0,0,0,0,0,'0.1.0','[]','{"behaviors":{},"only":[]}');
INSERT INTO "submissions" VALUES(4,'58635748df8f87fccd700dc5d07d19ef128d30086b76a799d2c11786cc79fb7e','5bbd8bbb9bc3b0605574c068cc629c3bfc577199c8f7fd4a796cbf3b954e7f08','script',NULL,NULL,NULL,'2026-12-29 21:40:04.640629','2026-12-29 21:40:04.639203',1,1.0,1,1.0,'pending',0,0,0,0,0,'0.1.0','[]','{"behaviors":{},"only":[]}');
INSERT INTO "submissions" VALUES(5,'5311516d05f837a9d99e07361877ec4ae59c739320e96d30cc42c05701d5897d','f204ee9ebc9f11ac520d451ed150624bcc3db80ff71721b2d3170034a114690f','named-like-a-test',NULL,NULL,NULL,'2026-12-29 21:40:04.670057','2026-12-29 21:40:04.669010',1,1.0,1,1.0,'pending',0,0,0,0,0,'0.1.0','[]','{"behaviors":{},"only":[]}');
INSERT INTO "submissions" VALUES(6,'63891f004ba26be871158f6c61e7ae11bff200363766197bf820b108a955afd2','7f4201606faa3f954117db4afe4f5f9f1ab1e2a6744434929e2540cc3b8d38e8','flawed',NULL,NULL,NULL,'2026-12-29 21:40:04.711216','2026-12-29 21:40:04.700436',0,0.0,1,1.0,'pending',3,2,5,3,1,'0.1.0','[]','{"behaviors":{},"only":[]}');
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
INSERT INTO "sqlite_sequence" VALUES('submissions',6);
COMMIT;
