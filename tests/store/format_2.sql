-- A hiddenroles database in format 2, frozen, as the code of that format wrote it. Never edit or
-- regenerate it.
--
-- No people played these matches. A script moved test players through the rooms' own commands, on a
-- clock that it advanced, so names, moves and times are made up. The rows say simulated = 0 only
-- because they are stored as live rooms store them. The tokens are plain labels such as "seat-3".
PRAGMA application_id = 1213362028;
PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE events (
        match INTEGER NOT NULL REFERENCES matches (id),
        seq INTEGER NOT NULL,
        at REAL NOT NULL,
        actor INTEGER,
        audience TEXT NOT NULL,
        type TEXT NOT NULL,
        data TEXT NOT NULL,
        PRIMARY KEY (match, seq)
    ) WITHOUT ROWID;
INSERT INTO "events" VALUES(1,0,1788264003.0,NULL,'everyone','round_began','{"type":"round_began","round":1,"leak":false}');
INSERT INTO "events" VALUES(1,1,1788264003.0,2,'2','chose','{"type":"chose","seat":2,"choice":{"type":"rozvrat","target":0},"default":false}');
INSERT INTO "events" VALUES(1,2,1788264003.0,NULL,'everyone','committed','{"type":"committed","seat":2}');
INSERT INTO "events" VALUES(1,3,1788264003.0,0,'0','chose','{"type":"chose","seat":0,"choice":{"type":"save"},"default":false}');
INSERT INTO "events" VALUES(1,4,1788264003.0,NULL,'everyone','committed','{"type":"committed","seat":0}');
INSERT INTO "events" VALUES(1,5,1788264003.0,1,'1','chose','{"type":"chose","seat":1,"choice":{"type":"save"},"default":false}');
INSERT INTO "events" VALUES(1,6,1788264003.0,NULL,'everyone','committed','{"type":"committed","seat":1}');
INSERT INTO "events" VALUES(1,7,1788264003.0,NULL,'referee','round_resolved','{"type":"round_resolved","round":1,"leak":false,"steps":[{"seat":0,"choice":{"type":"save"}},{"seat":1,"choice":{"type":"save"}},{"seat":2,"choice":{"type":"rozvrat","target":0},"dice":[19],"secrets":0,"needed":1,"success":true}]}');
INSERT INTO "events" VALUES(1,8,1788264003.0,NULL,'2','learned','{"type":"learned","seat":2,"round":1,"dice":[19],"answer":null,"blocked":false}');
INSERT INTO "events" VALUES(1,9,1788264003.0,NULL,'everyone','eliminated','{"type":"eliminated","seat":0,"round":1}');
INSERT INTO "events" VALUES(1,10,1788264003.0,NULL,'everyone','ended','{"type":"ended","ending":"won","winners":[2]}');
INSERT INTO "events" VALUES(2,0,1788350407.0,NULL,'everyone','round_began','{"type":"round_began","round":1,"leak":false}');
INSERT INTO "events" VALUES(2,1,1788350407.0,0,'0','chose','{"type":"chose","seat":0,"choice":{"type":"rozvrat","target":1},"default":false}');
INSERT INTO "events" VALUES(2,2,1788350407.0,NULL,'everyone','committed','{"type":"committed","seat":0}');
INSERT INTO "events" VALUES(2,3,1788350407.0,1,'1','chose','{"type":"chose","seat":1,"choice":{"type":"save"},"default":false}');
INSERT INTO "events" VALUES(2,4,1788350407.0,NULL,'everyone','committed','{"type":"committed","seat":1}');
INSERT INTO "events" VALUES(2,5,1788350407.0,2,'2','chose','{"type":"chose","seat":2,"choice":{"type":"save"},"default":false}');
INSERT INTO "events" VALUES(2,6,1788350407.0,NULL,'everyone','committed','{"type":"committed","seat":2}');
INSERT INTO "events" VALUES(2,7,1788350407.0,NULL,'referee','round_resolved','{"type":"round_resolved","round":1,"leak":false,"steps":[{"seat":1,"choice":{"type":"save"}},{"seat":2,"choice":{"type":"save"}},{"seat":0,"choice":{"type":"rozvrat","target":1},"dice":[20],"secrets":0,"needed":1,"success":true}]}');
INSERT INTO "events" VALUES(2,8,1788350407.0,NULL,'0','learned','{"type":"learned","seat":0,"round":1,"dice":[20],"answer":null,"blocked":false}');
INSERT INTO "events" VALUES(2,9,1788350407.0,NULL,'everyone','eliminated','{"type":"eliminated","seat":1,"round":1}');
INSERT INTO "events" VALUES(2,10,1788350407.0,NULL,'everyone','ended','{"type":"ended","ending":"won","winners":[0]}');
INSERT INTO "events" VALUES(3,0,1788350411.0,NULL,'everyone','round_began','{"type":"round_began","round":1,"leak":false}');
CREATE TABLE matches (
        id INTEGER PRIMARY KEY,
        match_id TEXT NOT NULL UNIQUE,
        session_id TEXT NOT NULL,
        room TEXT NOT NULL,
        game TEXT NOT NULL,
        settings TEXT NOT NULL,
        players TEXT NOT NULL,
        simulated INTEGER NOT NULL,
        started_at REAL NOT NULL,
        ended_at REAL
    );
INSERT INTO "matches" VALUES(1,'0442027aaf1fa95b','62e6e282e5c1657c','43NK','rozvrat','{"mode":"phones","round_seconds":null,"round_cap":null,"first_strike":true,"leaks_from":null,"instant_sabotage":false,"open_table":false,"news":false,"ghosts":false,"starting_secrets":0,"base_faces":20,"faces_per_secret":1,"max_dice":4,"risky_needs":5,"risky_gain":2,"save_strength":1}','[{"name":"Ada","player_id":"78c3a967b36711eb","colour":0,"bot":null},{"name":"Bob","player_id":"3906a7c8603d71d4","colour":1,"bot":null},{"name":"Šárka","player_id":"09e7a54d87bdc1f7","colour":2,"bot":null}]',0,1788264003.0,1788264003.0);
INSERT INTO "matches" VALUES(2,'212b86b49e656acf','24d446183c6e4d9e','7JHH','rozvrat','{"mode":"phones","round_seconds":null,"round_cap":null,"first_strike":true,"leaks_from":null,"instant_sabotage":false,"open_table":false,"news":false,"ghosts":false,"starting_secrets":0,"base_faces":20,"faces_per_secret":1,"max_dice":4,"risky_needs":5,"risky_gain":2,"save_strength":1}','[{"name":"ada","player_id":"a1a5a5ccf72e2140","colour":0,"bot":null},{"name":"Bob","player_id":"c304bdfc6a21e5e8","colour":1,"bot":null},{"name":"Sarka","player_id":"1217568835d497fb","colour":2,"bot":null}]',0,1788350407.0,1788350407.0);
INSERT INTO "matches" VALUES(3,'0b59f4e629439f25','24d446183c6e4d9e','7JHH','rozvrat','{"mode":"phones","round_seconds":null,"round_cap":null,"first_strike":true,"leaks_from":null,"instant_sabotage":false,"open_table":false,"news":false,"ghosts":false,"starting_secrets":0,"base_faces":20,"faces_per_secret":1,"max_dice":4,"risky_needs":5,"risky_gain":2,"save_strength":1}','[{"name":"ada","player_id":"a1a5a5ccf72e2140","colour":0,"bot":null},{"name":"Bob","player_id":"c304bdfc6a21e5e8","colour":1,"bot":null},{"name":"Sarka","player_id":"1217568835d497fb","colour":2,"bot":null}]',0,1788350411.0,NULL);
CREATE TABLE rooms (
        session_id TEXT PRIMARY KEY,
        lobby TEXT,
        secrets TEXT,
        clock TEXT,
        words TEXT
    , active_at REAL);
INSERT INTO "rooms" VALUES('24d446183c6e4d9e','{"session_id":"24d446183c6e4d9e","code":"7JHH","language":"en","deck":{"language":"en","categories":["animals","nature","food","home","clothes","body","people","places","transport","leisure","culture","tools","fantasy"],"difficulties":["easy","medium","hard"],"own_words":0,"title":"","language_chosen":false,"school":false},"game":"rozvrat","settings_by_game":{"rozvrat":{"mode":"phones","round_seconds":null,"round_cap":null,"first_strike":true,"leaks_from":null,"instant_sabotage":false,"open_table":false,"news":false,"ghosts":false,"starting_secrets":0,"base_faces":20,"faces_per_secret":1,"max_dice":4,"risky_needs":5,"risky_gain":2,"save_strength":1}},"players":[{"player_id":"a1a5a5ccf72e2140","name":"ada","colour":0,"bot":null,"has_phone":true,"ready":false,"moved":false,"taps":2,"played":1,"wins":1,"away":false,"led":0,"phone_address":null,"hosts":false,"knows":["rozvrat"]},{"player_id":"c304bdfc6a21e5e8","name":"Bob","colour":1,"bot":null,"has_phone":true,"ready":false,"moved":false,"taps":2,"played":1,"wins":0,"away":false,"led":0,"phone_address":null,"hosts":false,"knows":["rozvrat"]},{"player_id":"1217568835d497fb","name":"Sarka","colour":2,"bot":null,"has_phone":true,"ready":false,"moved":false,"taps":2,"played":1,"wins":0,"away":false,"led":0,"phone_address":null,"hosts":false,"knows":["rozvrat"]}],"locked":false,"held":false,"simulated":false,"address":null,"has_console":false,"matches":2,"match_id":"0b59f4e629439f25","title":"","former":[],"variant":""}','{"seats":{"67415050502b9a9a391fc77208fec68456ceaac20ab731c63d5b0dfe79a4de90":"a1a5a5ccf72e2140","84d610a2a8b8e966303112d615e711fdd7c8555b8f1b49a8712788b4ff463fd7":"c304bdfc6a21e5e8","f6da9e9ccfc6df93bc6cfd83c015865eb722b5ff0e0d02f44d8285df51c1e1c6":"1217568835d497fb"},"console":null,"used_words":[],"ended_links":{}}',NULL,NULL,1788350408.0);
CREATE INDEX matches_by_session ON matches (session_id);
COMMIT;
