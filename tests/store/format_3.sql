-- A hiddenroles database in format 3, frozen, as the release of that format wrote it. Never edit or
-- regenerate it. format_3.json has what that release showed of it, and after each undo of an edit.
--
-- No people played these matches. A script moved test players through the rooms' own commands, on a
-- clock that it advanced, so names, moves and times are made up. The rows say simulated = 0 only
-- because they are stored as live rooms store them. A token is the room's code and a number.
PRAGMA application_id = 1213362028;
PRAGMA user_version = 3;
BEGIN TRANSACTION;
CREATE TABLE evenings (session_id TEXT PRIMARY KEY, title TEXT NOT NULL);
INSERT INTO "evenings" VALUES('62e6e282e5c1657c','4.A');
INSERT INTO "evenings" VALUES('79627cc124d44618','4.B');
INSERT INTO "evenings" VALUES('bc17bbe948a75834','4.A');
INSERT INTO "evenings" VALUES('45e54a009d49a59c','Family');
INSERT INTO "evenings" VALUES('7bd5d47e446fcec2','Club');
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
INSERT INTO "events" VALUES(1,1,1788264008.0,0,'0','chose','{"type":"chose","seat":0,"choice":{"type":"rozvrat","target":1},"default":false}');
INSERT INTO "events" VALUES(1,2,1788264008.0,NULL,'everyone','committed','{"type":"committed","seat":0}');
INSERT INTO "events" VALUES(1,3,1788264008.0,1,'1','chose','{"type":"chose","seat":1,"choice":{"type":"save"},"default":false}');
INSERT INTO "events" VALUES(1,4,1788264008.0,NULL,'everyone','committed','{"type":"committed","seat":1}');
INSERT INTO "events" VALUES(1,5,1788264008.0,2,'2','chose','{"type":"chose","seat":2,"choice":{"type":"save"},"default":false}');
INSERT INTO "events" VALUES(1,6,1788264008.0,NULL,'everyone','committed','{"type":"committed","seat":2}');
INSERT INTO "events" VALUES(1,7,1788264008.0,NULL,'referee','round_resolved','{"type":"round_resolved","round":1,"leak":false,"steps":[{"seat":1,"choice":{"type":"save"}},{"seat":2,"choice":{"type":"save"}},{"seat":0,"choice":{"type":"rozvrat","target":1},"dice":[20],"secrets":0,"needed":1,"success":true}]}');
INSERT INTO "events" VALUES(1,8,1788264008.0,NULL,'0','learned','{"type":"learned","seat":0,"round":1,"dice":[20],"answer":null,"blocked":false}');
INSERT INTO "events" VALUES(1,9,1788264008.0,NULL,'everyone','eliminated','{"type":"eliminated","seat":1,"round":1}');
INSERT INTO "events" VALUES(1,10,1788264008.0,NULL,'everyone','ended','{"type":"ended","ending":"won","winners":[0]}');
INSERT INTO "events" VALUES(2,0,1788264007.0,NULL,'everyone','round_began','{"type":"round_began","round":1,"leak":false}');
INSERT INTO "events" VALUES(2,1,1788264009.0,1,'1','chose','{"type":"chose","seat":1,"choice":{"type":"rozvrat","target":0},"default":false}');
INSERT INTO "events" VALUES(2,2,1788264009.0,NULL,'everyone','committed','{"type":"committed","seat":1}');
INSERT INTO "events" VALUES(2,3,1788264009.0,0,'0','chose','{"type":"chose","seat":0,"choice":{"type":"save"},"default":false}');
INSERT INTO "events" VALUES(2,4,1788264009.0,NULL,'everyone','committed','{"type":"committed","seat":0}');
INSERT INTO "events" VALUES(2,5,1788264009.0,2,'2','chose','{"type":"chose","seat":2,"choice":{"type":"save"},"default":false}');
INSERT INTO "events" VALUES(2,6,1788264009.0,NULL,'everyone','committed','{"type":"committed","seat":2}');
INSERT INTO "events" VALUES(2,7,1788264009.0,NULL,'referee','round_resolved','{"type":"round_resolved","round":1,"leak":false,"steps":[{"seat":0,"choice":{"type":"save"}},{"seat":2,"choice":{"type":"save"}},{"seat":1,"choice":{"type":"rozvrat","target":0},"dice":[5],"secrets":0,"needed":1,"success":true}]}');
INSERT INTO "events" VALUES(2,8,1788264009.0,NULL,'1','learned','{"type":"learned","seat":1,"round":1,"dice":[5],"answer":null,"blocked":false}');
INSERT INTO "events" VALUES(2,9,1788264009.0,NULL,'everyone','eliminated','{"type":"eliminated","seat":0,"round":1}');
INSERT INTO "events" VALUES(2,10,1788264009.0,NULL,'everyone','ended','{"type":"ended","ending":"won","winners":[1]}');
INSERT INTO "events" VALUES(3,0,1788264013.0,NULL,'everyone','round_began','{"type":"round_began","round":1,"leak":false}');
INSERT INTO "events" VALUES(3,1,1788264014.0,1,'1','chose','{"type":"chose","seat":1,"choice":{"type":"rozvrat","target":0},"default":false}');
INSERT INTO "events" VALUES(3,2,1788264014.0,NULL,'everyone','committed','{"type":"committed","seat":1}');
INSERT INTO "events" VALUES(3,3,1788264014.0,0,'0','chose','{"type":"chose","seat":0,"choice":{"type":"save"},"default":false}');
INSERT INTO "events" VALUES(3,4,1788264014.0,NULL,'everyone','committed','{"type":"committed","seat":0}');
INSERT INTO "events" VALUES(3,5,1788264014.0,2,'2','chose','{"type":"chose","seat":2,"choice":{"type":"save"},"default":false}');
INSERT INTO "events" VALUES(3,6,1788264014.0,NULL,'everyone','committed','{"type":"committed","seat":2}');
INSERT INTO "events" VALUES(3,7,1788264014.0,NULL,'referee','round_resolved','{"type":"round_resolved","round":1,"leak":false,"steps":[{"seat":0,"choice":{"type":"save"}},{"seat":2,"choice":{"type":"save"}},{"seat":1,"choice":{"type":"rozvrat","target":0},"dice":[3],"secrets":0,"needed":1,"success":true}]}');
INSERT INTO "events" VALUES(3,8,1788264014.0,NULL,'1','learned','{"type":"learned","seat":1,"round":1,"dice":[3],"answer":null,"blocked":false}');
INSERT INTO "events" VALUES(3,9,1788264014.0,NULL,'everyone','eliminated','{"type":"eliminated","seat":0,"round":1}');
INSERT INTO "events" VALUES(3,10,1788264014.0,NULL,'everyone','ended','{"type":"ended","ending":"won","winners":[1]}');
INSERT INTO "events" VALUES(4,0,1788264018.0,NULL,'everyone','round_began','{"type":"round_began","round":1,"leak":false}');
INSERT INTO "events" VALUES(4,1,1788264019.0,0,'0','chose','{"type":"chose","seat":0,"choice":{"type":"rozvrat","target":1},"default":false}');
INSERT INTO "events" VALUES(4,2,1788264019.0,NULL,'everyone','committed','{"type":"committed","seat":0}');
INSERT INTO "events" VALUES(4,3,1788264019.0,1,'1','chose','{"type":"chose","seat":1,"choice":{"type":"save"},"default":false}');
INSERT INTO "events" VALUES(4,4,1788264019.0,NULL,'everyone','committed','{"type":"committed","seat":1}');
INSERT INTO "events" VALUES(4,5,1788264019.0,2,'2','chose','{"type":"chose","seat":2,"choice":{"type":"save"},"default":false}');
INSERT INTO "events" VALUES(4,6,1788264019.0,NULL,'everyone','committed','{"type":"committed","seat":2}');
INSERT INTO "events" VALUES(4,7,1788264019.0,NULL,'referee','round_resolved','{"type":"round_resolved","round":1,"leak":false,"steps":[{"seat":1,"choice":{"type":"save"}},{"seat":2,"choice":{"type":"save"}},{"seat":0,"choice":{"type":"rozvrat","target":1},"dice":[11],"secrets":0,"needed":1,"success":true}]}');
INSERT INTO "events" VALUES(4,8,1788264019.0,NULL,'0','learned','{"type":"learned","seat":0,"round":1,"dice":[11],"answer":null,"blocked":false}');
INSERT INTO "events" VALUES(4,9,1788264019.0,NULL,'everyone','eliminated','{"type":"eliminated","seat":1,"round":1}');
INSERT INTO "events" VALUES(4,10,1788264019.0,NULL,'everyone','ended','{"type":"ended","ending":"won","winners":[0]}');
INSERT INTO "events" VALUES(5,0,1788868823.0,NULL,'everyone','round_began','{"type":"round_began","round":1,"leak":false}');
INSERT INTO "events" VALUES(5,1,1788868824.0,3,'3','chose','{"type":"chose","seat":3,"choice":{"type":"rozvrat","target":0},"default":false}');
INSERT INTO "events" VALUES(5,2,1788868824.0,NULL,'everyone','committed','{"type":"committed","seat":3}');
INSERT INTO "events" VALUES(5,3,1788868824.0,0,'0','chose','{"type":"chose","seat":0,"choice":{"type":"save"},"default":false}');
INSERT INTO "events" VALUES(5,4,1788868824.0,NULL,'everyone','committed','{"type":"committed","seat":0}');
INSERT INTO "events" VALUES(5,5,1788868824.0,1,'1','chose','{"type":"chose","seat":1,"choice":{"type":"save"},"default":false}');
INSERT INTO "events" VALUES(5,6,1788868824.0,NULL,'everyone','committed','{"type":"committed","seat":1}');
INSERT INTO "events" VALUES(5,7,1788868824.0,2,'2','chose','{"type":"chose","seat":2,"choice":{"type":"save"},"default":false}');
INSERT INTO "events" VALUES(5,8,1788868824.0,NULL,'everyone','committed','{"type":"committed","seat":2}');
INSERT INTO "events" VALUES(5,9,1788868824.0,NULL,'referee','round_resolved','{"type":"round_resolved","round":1,"leak":false,"steps":[{"seat":0,"choice":{"type":"save"}},{"seat":1,"choice":{"type":"save"}},{"seat":2,"choice":{"type":"save"}},{"seat":3,"choice":{"type":"rozvrat","target":0},"dice":[18],"secrets":0,"needed":1,"success":true}]}');
INSERT INTO "events" VALUES(5,10,1788868824.0,NULL,'3','learned','{"type":"learned","seat":3,"round":1,"dice":[18],"answer":null,"blocked":false}');
INSERT INTO "events" VALUES(5,11,1788868824.0,NULL,'everyone','eliminated','{"type":"eliminated","seat":0,"round":1}');
INSERT INTO "events" VALUES(5,12,1788868824.0,NULL,'everyone','ended','{"type":"ended","ending":"won","winners":[3]}');
INSERT INTO "events" VALUES(6,0,1788868828.0,NULL,'everyone','round_began','{"type":"round_began","round":1,"leak":false}');
INSERT INTO "events" VALUES(6,1,1788868829.0,1,'1','chose','{"type":"chose","seat":1,"choice":{"type":"rozvrat","target":0},"default":false}');
INSERT INTO "events" VALUES(6,2,1788868829.0,NULL,'everyone','committed','{"type":"committed","seat":1}');
INSERT INTO "events" VALUES(6,3,1788868829.0,0,'0','chose','{"type":"chose","seat":0,"choice":{"type":"save"},"default":false}');
INSERT INTO "events" VALUES(6,4,1788868829.0,NULL,'everyone','committed','{"type":"committed","seat":0}');
INSERT INTO "events" VALUES(6,5,1788868829.0,2,'2','chose','{"type":"chose","seat":2,"choice":{"type":"save"},"default":false}');
INSERT INTO "events" VALUES(6,6,1788868829.0,NULL,'everyone','committed','{"type":"committed","seat":2}');
INSERT INTO "events" VALUES(6,7,1788868829.0,3,'3','chose','{"type":"chose","seat":3,"choice":{"type":"save"},"default":false}');
INSERT INTO "events" VALUES(6,8,1788868829.0,NULL,'everyone','committed','{"type":"committed","seat":3}');
INSERT INTO "events" VALUES(6,9,1788868829.0,NULL,'referee','round_resolved','{"type":"round_resolved","round":1,"leak":false,"steps":[{"seat":0,"choice":{"type":"save"}},{"seat":2,"choice":{"type":"save"}},{"seat":3,"choice":{"type":"save"}},{"seat":1,"choice":{"type":"rozvrat","target":0},"dice":[3],"secrets":0,"needed":1,"success":true}]}');
INSERT INTO "events" VALUES(6,10,1788868829.0,NULL,'1','learned','{"type":"learned","seat":1,"round":1,"dice":[3],"answer":null,"blocked":false}');
INSERT INTO "events" VALUES(6,11,1788868829.0,NULL,'everyone','eliminated','{"type":"eliminated","seat":0,"round":1}');
INSERT INTO "events" VALUES(6,12,1788868829.0,NULL,'everyone','ended','{"type":"ended","ending":"won","winners":[1]}');
INSERT INTO "events" VALUES(7,0,1788955233.0,NULL,'everyone','round_began','{"type":"round_began","round":1,"leak":false}');
INSERT INTO "events" VALUES(7,1,1788955234.0,1,'1','chose','{"type":"chose","seat":1,"choice":{"type":"rozvrat","target":0},"default":false}');
INSERT INTO "events" VALUES(7,2,1788955234.0,NULL,'everyone','committed','{"type":"committed","seat":1}');
INSERT INTO "events" VALUES(7,3,1788955234.0,0,'0','chose','{"type":"chose","seat":0,"choice":{"type":"save"},"default":false}');
INSERT INTO "events" VALUES(7,4,1788955234.0,NULL,'everyone','committed','{"type":"committed","seat":0}');
INSERT INTO "events" VALUES(7,5,1788955234.0,2,'2','chose','{"type":"chose","seat":2,"choice":{"type":"save"},"default":false}');
INSERT INTO "events" VALUES(7,6,1788955234.0,NULL,'everyone','committed','{"type":"committed","seat":2}');
INSERT INTO "events" VALUES(7,7,1788955234.0,NULL,'referee','round_resolved','{"type":"round_resolved","round":1,"leak":false,"steps":[{"seat":0,"choice":{"type":"save"}},{"seat":2,"choice":{"type":"save"}},{"seat":1,"choice":{"type":"rozvrat","target":0},"dice":[3],"secrets":0,"needed":1,"success":true}]}');
INSERT INTO "events" VALUES(7,8,1788955234.0,NULL,'1','learned','{"type":"learned","seat":1,"round":1,"dice":[3],"answer":null,"blocked":false}');
INSERT INTO "events" VALUES(7,9,1788955234.0,NULL,'everyone','eliminated','{"type":"eliminated","seat":0,"round":1}');
INSERT INTO "events" VALUES(7,10,1788955234.0,NULL,'everyone','ended','{"type":"ended","ending":"won","winners":[1]}');
INSERT INTO "events" VALUES(8,0,1788955238.0,NULL,'everyone','round_began','{"type":"round_began","round":1,"leak":false}');
INSERT INTO "events" VALUES(8,1,1788955239.0,-1,'everyone','abandoned','{"type":"abandoned"}');
INSERT INTO "events" VALUES(8,2,1788955239.0,NULL,'everyone','ended','{"type":"ended","ending":"draw","winners":[]}');
INSERT INTO "events" VALUES(9,0,1789473642.0,NULL,'everyone','round_began','{"type":"round_began","round":1,"leak":false}');
INSERT INTO "events" VALUES(9,1,1789473643.0,1,'1','chose','{"type":"chose","seat":1,"choice":{"type":"rozvrat","target":0},"default":false}');
INSERT INTO "events" VALUES(9,2,1789473643.0,NULL,'everyone','committed','{"type":"committed","seat":1}');
INSERT INTO "events" VALUES(9,3,1789473643.0,0,'0','chose','{"type":"chose","seat":0,"choice":{"type":"save"},"default":false}');
INSERT INTO "events" VALUES(9,4,1789473643.0,NULL,'everyone','committed','{"type":"committed","seat":0}');
INSERT INTO "events" VALUES(9,5,1789473643.0,2,'2','chose','{"type":"chose","seat":2,"choice":{"type":"save"},"default":false}');
INSERT INTO "events" VALUES(9,6,1789473643.0,NULL,'everyone','committed','{"type":"committed","seat":2}');
INSERT INTO "events" VALUES(9,7,1789473643.0,NULL,'referee','round_resolved','{"type":"round_resolved","round":1,"leak":false,"steps":[{"seat":0,"choice":{"type":"save"}},{"seat":2,"choice":{"type":"save"}},{"seat":1,"choice":{"type":"rozvrat","target":0},"dice":[4],"secrets":0,"needed":1,"success":true}]}');
INSERT INTO "events" VALUES(9,8,1789473643.0,NULL,'1','learned','{"type":"learned","seat":1,"round":1,"dice":[4],"answer":null,"blocked":false}');
INSERT INTO "events" VALUES(9,9,1789473643.0,NULL,'everyone','eliminated','{"type":"eliminated","seat":0,"round":1}');
INSERT INTO "events" VALUES(9,10,1789473643.0,NULL,'everyone','ended','{"type":"ended","ending":"won","winners":[1]}');
INSERT INTO "events" VALUES(10,0,1789560003.0,NULL,'everyone','round_began','{"type":"round_began","round":1,"leak":false}');
INSERT INTO "events" VALUES(10,1,1789560004.0,1,'1','chose','{"type":"chose","seat":1,"choice":{"type":"rozvrat","target":0},"default":false}');
INSERT INTO "events" VALUES(10,2,1789560004.0,NULL,'everyone','committed','{"type":"committed","seat":1}');
INSERT INTO "events" VALUES(10,3,1789560004.0,0,'0','chose','{"type":"chose","seat":0,"choice":{"type":"save"},"default":false}');
INSERT INTO "events" VALUES(10,4,1789560004.0,NULL,'everyone','committed','{"type":"committed","seat":0}');
INSERT INTO "events" VALUES(10,5,1789560004.0,2,'2','chose','{"type":"chose","seat":2,"choice":{"type":"save"},"default":false}');
INSERT INTO "events" VALUES(10,6,1789560004.0,NULL,'everyone','committed','{"type":"committed","seat":2}');
INSERT INTO "events" VALUES(10,7,1789560004.0,NULL,'referee','round_resolved','{"type":"round_resolved","round":1,"leak":false,"steps":[{"seat":0,"choice":{"type":"save"}},{"seat":2,"choice":{"type":"save"}},{"seat":1,"choice":{"type":"rozvrat","target":0},"dice":[1],"secrets":0,"needed":1,"success":true}]}');
INSERT INTO "events" VALUES(10,8,1789560004.0,NULL,'1','learned','{"type":"learned","seat":1,"round":1,"dice":[1],"answer":null,"blocked":false}');
INSERT INTO "events" VALUES(10,9,1789560004.0,NULL,'everyone','eliminated','{"type":"eliminated","seat":0,"round":1}');
INSERT INTO "events" VALUES(10,10,1789560004.0,NULL,'everyone','ended','{"type":"ended","ending":"won","winners":[1]}');
INSERT INTO "events" VALUES(11,0,1789560008.0,NULL,'everyone','round_began','{"type":"round_began","round":1,"leak":false}');
INSERT INTO "events" VALUES(11,1,1789560009.0,1,'1','chose','{"type":"chose","seat":1,"choice":{"type":"rozvrat","target":0},"default":false}');
INSERT INTO "events" VALUES(11,2,1789560009.0,NULL,'everyone','committed','{"type":"committed","seat":1}');
INSERT INTO "events" VALUES(11,3,1789560009.0,0,'0','chose','{"type":"chose","seat":0,"choice":{"type":"save"},"default":false}');
INSERT INTO "events" VALUES(11,4,1789560009.0,NULL,'everyone','committed','{"type":"committed","seat":0}');
INSERT INTO "events" VALUES(11,5,1789560009.0,2,'2','chose','{"type":"chose","seat":2,"choice":{"type":"save"},"default":false}');
INSERT INTO "events" VALUES(11,6,1789560009.0,NULL,'everyone','committed','{"type":"committed","seat":2}');
INSERT INTO "events" VALUES(11,7,1789560009.0,NULL,'referee','round_resolved','{"type":"round_resolved","round":1,"leak":false,"steps":[{"seat":0,"choice":{"type":"save"}},{"seat":2,"choice":{"type":"save"}},{"seat":1,"choice":{"type":"rozvrat","target":0},"dice":[13],"secrets":0,"needed":1,"success":true}]}');
INSERT INTO "events" VALUES(11,8,1789560009.0,NULL,'1','learned','{"type":"learned","seat":1,"round":1,"dice":[13],"answer":null,"blocked":false}');
INSERT INTO "events" VALUES(11,9,1789560009.0,NULL,'everyone','eliminated','{"type":"eliminated","seat":0,"round":1}');
INSERT INTO "events" VALUES(11,10,1789560009.0,NULL,'everyone','ended','{"type":"ended","ending":"won","winners":[1]}');
INSERT INTO "events" VALUES(12,0,1790164813.0,NULL,'everyone','round_began','{"type":"round_began","round":1,"leak":false}');
INSERT INTO "events" VALUES(12,1,1790164814.0,0,'0','chose','{"type":"chose","seat":0,"choice":{"type":"rozvrat","target":1},"default":false}');
INSERT INTO "events" VALUES(12,2,1790164814.0,NULL,'everyone','committed','{"type":"committed","seat":0}');
INSERT INTO "events" VALUES(12,3,1790164814.0,1,'1','chose','{"type":"chose","seat":1,"choice":{"type":"save"},"default":false}');
INSERT INTO "events" VALUES(12,4,1790164814.0,NULL,'everyone','committed','{"type":"committed","seat":1}');
INSERT INTO "events" VALUES(12,5,1790164814.0,2,'2','chose','{"type":"chose","seat":2,"choice":{"type":"save"},"default":false}');
INSERT INTO "events" VALUES(12,6,1790164814.0,NULL,'everyone','committed','{"type":"committed","seat":2}');
INSERT INTO "events" VALUES(12,7,1790164814.0,NULL,'referee','round_resolved','{"type":"round_resolved","round":1,"leak":false,"steps":[{"seat":1,"choice":{"type":"save"}},{"seat":2,"choice":{"type":"save"}},{"seat":0,"choice":{"type":"rozvrat","target":1},"dice":[1],"secrets":0,"needed":1,"success":true}]}');
INSERT INTO "events" VALUES(12,8,1790164814.0,NULL,'0','learned','{"type":"learned","seat":0,"round":1,"dice":[1],"answer":null,"blocked":false}');
INSERT INTO "events" VALUES(12,9,1790164814.0,NULL,'everyone','eliminated','{"type":"eliminated","seat":1,"round":1}');
INSERT INTO "events" VALUES(12,10,1790164814.0,NULL,'everyone','ended','{"type":"ended","ending":"won","winners":[0]}');
INSERT INTO "events" VALUES(13,0,1790164818.0,NULL,'everyone','round_began','{"type":"round_began","round":1,"leak":false}');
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
INSERT INTO "matches" VALUES(1,'0442027aaf1fa95b','62e6e282e5c1657c','43NK','rozvrat','{"mode":"phones","round_seconds":null,"round_cap":null,"first_strike":true,"leaks_from":null,"instant_sabotage":false,"open_table":false,"news":false,"ghosts":false,"starting_secrets":0,"base_faces":20,"faces_per_secret":1,"max_dice":4,"risky_needs":5,"risky_gain":2,"save_strength":1}','[{"name":"Anna","player_id":"78c3a967b36711eb","colour":0,"bot":null},{"name":"Jiří","player_id":"3906a7c8603d71d4","colour":1,"bot":null},{"name":"Šárka","player_id":"09e7a54d87bdc1f7","colour":2,"bot":null}]',0,1788264003.0,1788264008.0);
INSERT INTO "matches" VALUES(2,'35d497fb212b86b4','79627cc124d44618','T7RK','rozvrat','{"mode":"phones","round_seconds":null,"round_cap":null,"first_strike":true,"leaks_from":null,"instant_sabotage":false,"open_table":false,"news":false,"ghosts":false,"starting_secrets":0,"base_faces":20,"faces_per_secret":1,"max_dice":4,"risky_needs":5,"risky_gain":2,"save_strength":1}','[{"name":"Anna","player_id":"3c6e4d9ea1a5a5cc","colour":0,"bot":null},{"name":"Jakub","player_id":"f72e2140c304bdfc","colour":1,"bot":null},{"name":"Tereza","player_id":"6a21e5e812175688","colour":2,"bot":null}]',0,1788264007.0,1788264009.0);
INSERT INTO "matches" VALUES(3,'d9d4654fec8d4819','62e6e282e5c1657c','43NK','rozvrat','{"mode":"phones","round_seconds":null,"round_cap":null,"first_strike":true,"leaks_from":null,"instant_sabotage":false,"open_table":false,"news":false,"ghosts":false,"starting_secrets":0,"base_faces":20,"faces_per_secret":1,"max_dice":4,"risky_needs":5,"risky_gain":2,"save_strength":1}','[{"name":"Anna","player_id":"78c3a967b36711eb","colour":0,"bot":null},{"name":"Jiří","player_id":"3906a7c8603d71d4","colour":1,"bot":null},{"name":"Šárka","player_id":"09e7a54d87bdc1f7","colour":2,"bot":null}]',0,1788264013.0,1788264014.0);
INSERT INTO "matches" VALUES(4,'1c441ae614a7b8d9','79627cc124d44618','T7RK','rozvrat','{"mode":"phones","round_seconds":null,"round_cap":null,"first_strike":true,"leaks_from":null,"instant_sabotage":false,"open_table":false,"news":false,"ghosts":false,"starting_secrets":0,"base_faces":20,"faces_per_secret":1,"max_dice":4,"risky_needs":5,"risky_gain":2,"save_strength":1}','[{"name":"Anna","player_id":"3c6e4d9ea1a5a5cc","colour":0,"bot":null},{"name":"Jakub","player_id":"f72e2140c304bdfc","colour":1,"bot":null},{"name":"Tereza","player_id":"6a21e5e812175688","colour":2,"bot":null}]',0,1788264018.0,1788264019.0);
INSERT INTO "matches" VALUES(5,'ba4d16cee68320eb','bc17bbe948a75834','PFNT','rozvrat','{"mode":"phones","round_seconds":null,"round_cap":null,"first_strike":true,"leaks_from":null,"instant_sabotage":false,"open_table":false,"news":false,"ghosts":false,"starting_secrets":0,"base_faces":20,"faces_per_secret":1,"max_dice":4,"risky_needs":5,"risky_gain":2,"save_strength":1}','[{"name":"anna","player_id":"c18373f70431728d","colour":0,"bot":null},{"name":"Jiri","player_id":"06501d7a135a5471","colour":1,"bot":null},{"name":"Sarka","player_id":"9ef384dd9a6e7785","colour":2,"bot":null},{"name":"Pepa","player_id":"c39faf42028ef10f","colour":3,"bot":null}]',0,1788868823.0,1788868824.0);
INSERT INTO "matches" VALUES(6,'499d7eeaa83c9803','bc17bbe948a75834','PFNT','rozvrat','{"mode":"phones","round_seconds":null,"round_cap":null,"first_strike":true,"leaks_from":null,"instant_sabotage":false,"open_table":false,"news":false,"ghosts":false,"starting_secrets":0,"base_faces":20,"faces_per_secret":1,"max_dice":4,"risky_needs":5,"risky_gain":2,"save_strength":1}','[{"name":"anna","player_id":"c18373f70431728d","colour":0,"bot":null},{"name":"Jiri","player_id":"06501d7a135a5471","colour":1,"bot":null},{"name":"Sarka","player_id":"9ef384dd9a6e7785","colour":2,"bot":null},{"name":"Pepa","player_id":"c39faf42028ef10f","colour":3,"bot":null}]',0,1788868828.0,1788868829.0);
INSERT INTO "matches" VALUES(7,'ca974053ebea21b4','45e54a009d49a59c','XN4W','rozvrat','{"mode":"phones","round_seconds":null,"round_cap":null,"first_strike":true,"leaks_from":null,"instant_sabotage":false,"open_table":false,"news":false,"ghosts":false,"starting_secrets":0,"base_faces":20,"faces_per_secret":1,"max_dice":4,"risky_needs":5,"risky_gain":2,"save_strength":1}','[{"name":"Jana","player_id":"7f1e5b7e7af4fbd3","colour":0,"bot":null},{"name":"Anonym 1","player_id":"2a371bde22584855","colour":1,"bot":null},{"name":"Marek","player_id":"6af1703e7a89f3ba","colour":2,"bot":null}]',0,1788955233.0,1788955234.0);
INSERT INTO "matches" VALUES(8,'ccc5e9304fc1c1ea','45e54a009d49a59c','XN4W','rozvrat','{"mode":"phones","round_seconds":null,"round_cap":null,"first_strike":true,"leaks_from":null,"instant_sabotage":false,"open_table":false,"news":false,"ghosts":false,"starting_secrets":0,"base_faces":20,"faces_per_secret":1,"max_dice":4,"risky_needs":5,"risky_gain":2,"save_strength":1}','[{"name":"Jana","player_id":"7f1e5b7e7af4fbd3","colour":0,"bot":null},{"name":"Anonym 1","player_id":"2a371bde22584855","colour":1,"bot":null},{"name":"Marek","player_id":"6af1703e7a89f3ba","colour":2,"bot":null}]',0,1788955238.0,1788955239.0);
INSERT INTO "matches" VALUES(9,'8b32ceee02e6417d','4422ae72c3ed5917','TJ93','rozvrat','{"mode":"phones","round_seconds":null,"round_cap":null,"first_strike":true,"leaks_from":null,"instant_sabotage":false,"open_table":false,"news":false,"ghosts":false,"starting_secrets":0,"base_faces":20,"faces_per_secret":1,"max_dice":4,"risky_needs":5,"risky_gain":2,"save_strength":1}','[{"name":"Josef","player_id":"d11898149ec443fe","colour":0,"bot":null},{"name":"Jana","player_id":"2219ef5160b805e0","colour":1,"bot":null},{"name":"Marek","player_id":"d66508828e117bff","colour":2,"bot":null}]',0,1789473642.0,1789473643.0);
INSERT INTO "matches" VALUES(10,'8c2e0718822ce47c','7bd5d47e446fcec2','H43K','rozvrat','{"mode":"phones","round_seconds":null,"round_cap":null,"first_strike":true,"leaks_from":null,"instant_sabotage":false,"open_table":false,"news":false,"ghosts":false,"starting_secrets":0,"base_faces":20,"faces_per_secret":1,"max_dice":4,"risky_needs":5,"risky_gain":2,"save_strength":1}','[{"name":"Jiří","player_id":"a3d811736110e578","colour":0,"bot":null},{"name":"Marek","player_id":"1bcccea696762e61","colour":1,"bot":null},{"name":"Josef","player_id":"16c6e9c92d99bf35","colour":2,"bot":null}]',0,1789560003.0,1789560004.0);
INSERT INTO "matches" VALUES(11,'e66cb0e4b2b3f4d5','7bd5d47e446fcec2','H43K','rozvrat','{"mode":"phones","round_seconds":null,"round_cap":null,"first_strike":true,"leaks_from":null,"instant_sabotage":false,"open_table":false,"news":false,"ghosts":false,"starting_secrets":0,"base_faces":20,"faces_per_secret":1,"max_dice":4,"risky_needs":5,"risky_gain":2,"save_strength":1}','[{"name":"Jiří","player_id":"a3d811736110e578","colour":0,"bot":null},{"name":"Marek","player_id":"1bcccea696762e61","colour":1,"bot":null},{"name":"Josef","player_id":"16c6e9c92d99bf35","colour":2,"bot":null}]',0,1789560008.0,1789560009.0);
INSERT INTO "matches" VALUES(12,'86d2c96e760e819b','7bd5d47e446fcec2','H43K','rozvrat','{"mode":"phones","round_seconds":null,"round_cap":null,"first_strike":true,"leaks_from":null,"instant_sabotage":false,"open_table":false,"news":false,"ghosts":false,"starting_secrets":0,"base_faces":20,"faces_per_secret":1,"max_dice":4,"risky_needs":5,"risky_gain":2,"save_strength":1}','[{"name":"Jiří","player_id":"a3d811736110e578","colour":0,"bot":null},{"name":"Marek","player_id":"1bcccea696762e61","colour":1,"bot":null},{"name":"Josef","player_id":"16c6e9c92d99bf35","colour":2,"bot":null}]',0,1790164813.0,1790164814.0);
INSERT INTO "matches" VALUES(13,'c1d45597a242fdf1','7bd5d47e446fcec2','H43K','rozvrat','{"mode":"phones","round_seconds":null,"round_cap":null,"first_strike":true,"leaks_from":null,"instant_sabotage":false,"open_table":false,"news":false,"ghosts":false,"starting_secrets":0,"base_faces":20,"faces_per_secret":1,"max_dice":4,"risky_needs":5,"risky_gain":2,"save_strength":1}','[{"name":"Jiří","player_id":"a3d811736110e578","colour":0,"bot":null},{"name":"Marek","player_id":"1bcccea696762e61","colour":1,"bot":null},{"name":"Josef","player_id":"16c6e9c92d99bf35","colour":2,"bot":null},{"name":"Tereza","player_id":"581a22b22de50472","colour":3,"bot":null},{"name":"Nela","player_id":"433d2e44fed8b6b8","colour":4,"bot":null}]',0,1790164818.0,NULL);
CREATE TABLE nicknames (player_id TEXT PRIMARY KEY, name TEXT NOT NULL);
INSERT INTO "nicknames" VALUES('78c3a967b36711eb','Anna');
INSERT INTO "nicknames" VALUES('3906a7c8603d71d4','Jiří');
INSERT INTO "nicknames" VALUES('09e7a54d87bdc1f7','Šárka');
INSERT INTO "nicknames" VALUES('3c6e4d9ea1a5a5cc','Anna');
INSERT INTO "nicknames" VALUES('f72e2140c304bdfc','Jakub');
INSERT INTO "nicknames" VALUES('6a21e5e812175688','Tereza');
INSERT INTO "nicknames" VALUES('c18373f70431728d','anna');
INSERT INTO "nicknames" VALUES('06501d7a135a5471','Jiri');
INSERT INTO "nicknames" VALUES('9ef384dd9a6e7785','Šárinka');
INSERT INTO "nicknames" VALUES('c39faf42028ef10f','Pepa');
INSERT INTO "nicknames" VALUES('7f1e5b7e7af4fbd3','Jana');
INSERT INTO "nicknames" VALUES('2a371bde22584855','Anonym 1');
INSERT INTO "nicknames" VALUES('6af1703e7a89f3ba','Marek');
INSERT INTO "nicknames" VALUES('d11898149ec443fe','Josef');
INSERT INTO "nicknames" VALUES('2219ef5160b805e0','Jana');
INSERT INTO "nicknames" VALUES('d66508828e117bff','Marek');
INSERT INTO "nicknames" VALUES('a3d811736110e578','Jiří');
INSERT INTO "nicknames" VALUES('1bcccea696762e61','Marek');
INSERT INTO "nicknames" VALUES('16c6e9c92d99bf35','Josef');
INSERT INTO "nicknames" VALUES('581a22b22de50472','Tereza');
INSERT INTO "nicknames" VALUES('433d2e44fed8b6b8','Nela');
CREATE TABLE people_edits (id INTEGER PRIMARY KEY, edit TEXT NOT NULL);
INSERT INTO "people_edits" VALUES(1,'{"kind":"merge","before":["Pepa","Josef"],"after":[{"name":"Josef","player_ids":["d11898149ec443fe","c39faf42028ef10f"]}]}');
INSERT INTO "people_edits" VALUES(2,'{"kind":"split","before":["Jana"],"after":[{"name":"Jana","player_ids":["7f1e5b7e7af4fbd3"]},{"name":"Jana Malá","player_ids":["2219ef5160b805e0"]}]}');
INSERT INTO "people_edits" VALUES(3,'{"kind":"rename","before":["Jakub"],"after":[{"name":"Kuba Novák","player_ids":["f72e2140c304bdfc"]}]}');
CREATE TABLE rooms (
        session_id TEXT PRIMARY KEY,
        lobby TEXT,
        secrets TEXT,
        clock TEXT,
        words TEXT
    , active_at REAL);
INSERT INTO "rooms" VALUES('7bd5d47e446fcec2','{"session_id":"7bd5d47e446fcec2","code":"H43K","language":"en","deck":{"language":"en","categories":["animals","nature","food","home","clothes","body","people","places","transport","leisure","culture","tools","fantasy"],"difficulties":["easy","medium","hard"],"own_words":0,"title":"","language_chosen":false,"school":false},"game":"rozvrat","settings_by_game":{"rozvrat":{"mode":"phones","round_seconds":null,"round_cap":null,"first_strike":true,"leaks_from":null,"instant_sabotage":false,"open_table":false,"news":false,"ghosts":false,"starting_secrets":0,"base_faces":20,"faces_per_secret":1,"max_dice":4,"risky_needs":5,"risky_gain":2,"save_strength":1}},"players":[{"player_id":"a3d811736110e578","name":"Jiří","colour":0,"bot":null,"has_phone":true,"ready":false,"moved":false,"taps":4,"played":3,"wins":1,"away":false,"led":0,"phone_address":null,"hosts":false,"knows":["rozvrat"]},{"player_id":"1bcccea696762e61","name":"Marek","colour":1,"bot":null,"has_phone":true,"ready":false,"moved":false,"taps":4,"played":3,"wins":2,"away":false,"led":0,"phone_address":null,"hosts":false,"knows":["rozvrat"]},{"player_id":"16c6e9c92d99bf35","name":"Josef","colour":2,"bot":null,"has_phone":true,"ready":false,"moved":false,"taps":4,"played":3,"wins":0,"away":false,"led":0,"phone_address":null,"hosts":false,"knows":["rozvrat"]},{"player_id":"581a22b22de50472","name":"Tereza","colour":3,"bot":null,"has_phone":true,"ready":false,"moved":false,"taps":1,"played":0,"wins":0,"away":false,"led":0,"phone_address":null,"hosts":false,"knows":[]},{"player_id":"433d2e44fed8b6b8","name":"Nela","colour":4,"bot":null,"has_phone":true,"ready":false,"moved":false,"taps":1,"played":0,"wins":0,"away":false,"led":0,"phone_address":null,"hosts":false,"knows":[]}],"locked":false,"held":false,"simulated":false,"address":null,"has_console":false,"matches":4,"match_id":"c1d45597a242fdf1","title":"Club","former":[{"player_id":"357e44cd3129903a","name":"Ota","colour":5,"bot":null,"has_phone":true,"ready":false,"moved":false,"taps":0,"played":0,"wins":0,"away":false,"led":0,"phone_address":null,"hosts":false,"knows":[]}],"variant":"","season":""}','{"seats":{"cb67f8eb0db92bfd6f7346efeea53f09f7d8523a973ed64571121ae51d73b6a5":"a3d811736110e578","df14f4fcc29f91a5356b471b9651f30f6f9258d257623a80c61c5cb89ca15b8b":"1bcccea696762e61","a51fb443fb0b5159fe76418f0bd82a9f95f359d7ae67f069e1d5e2fe4c4c61f9":"16c6e9c92d99bf35","540c7c27a8ad1d307231a38bef9183f6e26c9e4152d741313950582de7ffff02":"581a22b22de50472","e6a17fc2d0c96b120b53ae668924cd27345086aacc87b94b94b4d6be0188fcb4":"433d2e44fed8b6b8"},"console":null,"used_words":[],"ended_links":{"e4956f32024039f356eb015176ba43e0583f506d190e359042603ba9c1cf5bee":"left"}}',NULL,NULL,1790164815.0);
INSERT INTO "rooms" VALUES('3f415b024a146cf0','{"session_id":"3f415b024a146cf0","code":"FMCW","language":"en","deck":{"language":"en","categories":["animals","nature","food","home","clothes","body","people","places","transport","leisure","culture","tools","fantasy"],"difficulties":["easy","medium","hard"],"own_words":0,"title":"","language_chosen":false,"school":false},"game":"rozvrat","settings_by_game":{"rozvrat":{"mode":"phones","round_seconds":null,"round_cap":null,"first_strike":true,"leaks_from":null,"instant_sabotage":false,"open_table":false,"news":false,"ghosts":false,"starting_secrets":0,"base_faces":20,"faces_per_secret":1,"max_dice":4,"risky_needs":5,"risky_gain":2,"save_strength":1}},"players":[{"player_id":"d98a98e1cf999661","name":"Marek","colour":0,"bot":null,"has_phone":true,"ready":false,"moved":false,"taps":0,"played":0,"wins":0,"away":false,"led":0,"phone_address":null,"hosts":false,"knows":[]},{"player_id":"f967bdafdf0e7337","name":"Vilda","colour":1,"bot":null,"has_phone":true,"ready":false,"moved":false,"taps":0,"played":0,"wins":0,"away":false,"led":0,"phone_address":null,"hosts":false,"knows":[]}],"locked":false,"held":false,"simulated":false,"address":null,"has_console":false,"matches":0,"match_id":null,"title":"","former":[],"variant":"","season":""}','{"seats":{"8cbb7fb1ded195e76945b942603d532be3d82ebd153ed7c88a05cc0c23c9a041":"d98a98e1cf999661","74dd44c688a86934dc548e91fbb8c5da0cec0b923241e1b18096c7dea9cc96b1":"f967bdafdf0e7337"},"console":null,"used_words":[],"ended_links":{}}',NULL,NULL,1790164819.0);
CREATE INDEX matches_by_session ON matches (session_id);
COMMIT;
