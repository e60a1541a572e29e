package recordcmd_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/testkit"
)

func TestAPasswordInAnOldChainStaysThere(t *testing.T) {
	const password = "Tiger22lily"
	m := testkit.Installed(t)
	project := m.Repo(nil)
	s, err := session.Open(m.Home, m.Start(project).SessionID())
	testkit.Must(t, err)
	testkit.Must(t, s.Append(time.Now(),
		entry.Call{ID: "t1", Tool: "Bash", Note: "DB_PASSWORD_PROD=" + password + " pytest"},
		entry.Stop{Note: "| User | Password | |---|---| | admin | " + password + " |"}))

	page := filepath.Join(t.TempDir(), "log.html")
	m.Bailiff(project, "log", "--html", page).Want(0)
	html, err := os.ReadFile(page)
	testkit.Must(t, err)
	for face, text := range map[string]string{
		"log": m.Bailiff(project, "log").Want(0).Stdout, "--json": m.Bailiff(project, "log", "--json").Want(0).Stdout, "--html": string(html),
	} {
		if strings.Contains(text, password) || !strings.Contains(text, "DB_PASSWORD_PROD=[masked]") {
			t.Errorf("%s shows:\n%s", face, text)
		}
	}
	if found := m.Bailiff(project, "log", "--grep", password, "--json").Want(0).Stdout; found != "" {
		t.Errorf("a guess at the password was confirmed: %s", found)
	}
	m.Bailiff(project, "prove", s.ID.String(), "3").Want(1).Says("a proof would show")
}
