package protect

import (
	"reflect"
	"strings"
	"testing"
)

// scripts are files as people and dump tools write them, with what each would do.
var scripts = []struct {
	text, would string
	isMySQL     bool
}{
	{"-- don't keep\rDROP TABLE users;", "drop the table users", false},
	{"INSERT INTO a VALUES ('C:\\'); DROP TABLE users;", "drop the table users", false},
	{"INSERT INTO a VALUES (E'it''s O\\'Brien'); DROP TABLE users;", "drop the table users", false},
	{"COPY a (x) FROM stdin;\nO'Brien\n\\.\n\nDROP TABLE users;", "drop the table users", false},
	{"COPY a FROM STDIN; DROP TABLE users;", "drop the table users", false},
	{"COPY a (x) FROM stdin;\nhello; drop table x;\n\\.\n", "", false},
	{"CREATE FUNCTION f() RETURNS void AS $body$ BEGIN NULL; DELETE FROM t; END $body$ LANGUAGE plpgsql;", "", false},
	{"COMMENT ON TABLE a IS $$Ann's$$; TRUNCATE a;", "empty the table a", false},
	{"DO $$ BEGIN PERFORM $x$;'$x$; IF true THEN DELETE FROM t; END IF; END $$; SELECT $$; drop table x$$", "delete every row of t", false},
	{"DO $$ BEGIN NULL; END $$; DROP TABLE users", "drop the table users", false},
	{"PREPARE p AS SELECT $1; DROP TABLE users;", "drop the table users", false},
	{"IF OBJECT_ID('users') IS NOT NULL DROP TABLE [dbo].[users]\nGO", "drop the table dbo.users", false},
	{"/*!40000 DROP DATABASE IF EXISTS `shop`*/;", "drop the database shop", false},
	{"#it's a comment\nINSERT INTO a VALUES ('O\\'Brien'); DROP TABLE users;", "drop the table users", true},
	{"INSERT INTO a VALUES ('it\\'s; DROP TABLE x;');", "", true},
	{"DELIMITER //\nCREATE PROCEDURE p() BEGIN SELECT 1; DELETE FROM t; END//\nDELIMITER ;", "", true},
	{"DELIMITER $$\nCREATE PROCEDURE p() BEGIN SELECT 1; END$$\nDELIMITER ;\nDROP TABLE users;", "drop the table users", true},
}

func TestScriptsAsTheyAreWritten(t *testing.T) {
	for _, s := range scripts {
		var got []string
		for _, loss := range sqlLosses(s.text, s.isMySQL) {
			got = append(got, loss.would)
		}
		if strings.Join(got, "; ") != s.would {
			t.Errorf("%q would %q, want %q", s.text, got, s.would)
		}
	}
}

// Nothing in a string is a statement, or hides the one that follows.
func FuzzSQL(f *testing.F) {
	for _, s := range scripts {
		f.Add(s.text, s.isMySQL)
	}
	f.Fuzz(func(t *testing.T, text string, isMySQL bool) {
		sqlLosses(text, isMySQL)
		quoted := strings.ReplaceAll(text, "'", "''")
		if isMySQL {
			quoted = strings.NewReplacer(`\`, `\\`, "'", `\'`).Replace(text)
		}
		got := spelledLosses("INSERT INTO a VALUES ('"+quoted+"');\nDROP TABLE users;", isMySQL)
		if want := []queryLoss{{would: "drop the table users"}}; !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v", got)
		}
	})
}
