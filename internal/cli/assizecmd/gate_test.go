package assizecmd_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"bailiff/internal/testkit"
)

func TestAnApprovalOnGitHubOpensTheGate(t *testing.T) {
	t.Parallel()
	type object = map[string]any
	var reviews atomic.Value
	mux := http.NewServeMux()
	serve := func(path string, answer func(*http.Request) any) {
		mux.HandleFunc("GET /repos/acme/app"+path, func(w http.ResponseWriter, r *http.Request) { _ = json.NewEncoder(w).Encode(answer(r)) })
	}
	serve("/pulls/7/reviews", func(*http.Request) any { return reviews.Load() })
	serve("/pulls/7/commits", func(*http.Request) any { return []object{{"author": object{"login": "coauthor"}}} })
	serve("/collaborators/{login}/permission", func(r *http.Request) any {
		if r.PathValue("login") == "stranger" {
			return object{"permission": "read"}
		}
		return object{"permission": "write"}
	})
	server := httptest.NewServer(mux)
	defer server.Close()

	m := testkit.NewMachine(t)
	m.Env = append(m.Env, "GH_TOKEN=dummy", "GITHUB_REPOSITORY=acme/app", "GITHUB_API_URL="+server.URL)
	origin := m.Repo(map[string]string{"notes": "teh\nb\nc\n"})
	commit := func(name, text string) string {
		testkit.WriteFiles(t, origin, map[string]string{name: text})
		m.Git(origin, "add", "-A")
		m.Git(origin, "commit", "-qm", name)
		return m.Git(origin, "rev-parse", "HEAD")
	}
	m.Bailiff(origin, "assize", "init").Want(0)
	commit("other", "")
	m.Git(origin, "config", "uploadpack.allowAnySHA1InWant", "true") // as GitHub does
	m.Git(origin, "switch", "-qc", "typo")
	seen := commit("notes", "the\nb\nc\n")
	m.Git(origin, "switch", "-q", "main")
	commit("notes", "teh\nb\nsee\n")
	m.Git(origin, "rebase", "-q", "main", "typo")
	m.Git(origin, "switch", "-qc", "more")
	commit("notes", "the\nbee\nsee\n")
	m.Git(m.Dir, "clone", "-q", "--no-local", origin, "ci")

	for _, c := range []struct {
		reviews, head, pull string
		status              int
		says                string
	}{
		{"", "typo", "7", 1, "nobody has approved"},
		{"bo:APPROVED bo:COMMENTED", "typo", "7", 0, "may be merged"},
		{"bo:CHANGES_REQUESTED bo:APPROVED", "typo", "refs/heads/gh-readonly-queue/main/pr-7-0a1b", 0, "may be merged"},
		{"bo:APPROVED", "more", "7", 1, "has changed since bo approved"},
		{"bo:APPROVED cy:CHANGES_REQUESTED", "typo", "7", 1, "cy has asked for changes"},
		{"bo:APPROVED stranger:CHANGES_REQUESTED", "typo", "7", 0, "may be merged"},
		{"stranger:APPROVED coauthor:APPROVED bo:DISMISSED", "typo", "7", 1, "nobody has approved"},
		{"", "typo", "seven", 2, "is neither"},
	} {
		list := []object{}
		for review := range strings.FieldsSeq(c.reviews) {
			login, state, _ := strings.Cut(review, ":")
			list = append(list, object{"user": object{"login": login}, "state": state, "commit_id": seen})
		}
		reviews.Store(list)
		m.Bailiff(m.Dir+"/ci", "ledger", "gate", "--trunk=origin/main", "--pull", c.pull, "origin/"+c.head).Want(c.status).Says(c.says)
	}
}
