package sitting

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"bailiff/internal/repo/assize/docket"
)

type object = map[string]any

// hub plays the parts of GitHub's REST and GraphQL APIs that a sitting uses, over a bare repository.
type hub struct {
	*court
	sync.Mutex
	origin string
	issues []*issue
	pulls  []object
	checks map[string]string // the conclusion, by commit; "" while it runs
	queue  object            // the GraphQL fields on the merge queue, which every pull request shares
}

type issue struct {
	title, body string
	events      []object
	edits       []object
	unreadable  bool
}

func at(minute int) string { return fmt.Sprintf("2027-01-02T10:%02d:00Z", minute) }

func (i *issue) event(kind, login string, minute int) *issue {
	i.events = append(i.events, object{"id": 100 + minute, "event": kind, "actor": object{"login": login}, "created_at": at(minute), "label": object{"name": "instruction"}})
	return i
}

func (i *issue) edit(login string, minute int) *issue {
	i.body, i.edits = i.body+" Edited.", append(i.edits, object{"editedAt": at(minute), "editor": object{"login": login}})
	return i
}

func (h *hub) file(title string) *issue {
	h.issues = append(h.issues, &issue{title: title, body: "Please."})
	return h.issues[len(h.issues)-1]
}

func (h *hub) head(pull object) string {
	return shell(h.T, h.origin, "git rev-parse "+pull["branch"].(string))
}

func newHub(t *testing.T) *hub {
	h, mux := &hub{checks: map[string]string{}, queue: object{}}, http.NewServeMux()
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	h.court = newCourt(t, "", fmt.Sprintf("[github]\nrepository = 'acme/app'\noperator = 'Ann'\napi = '%s/api/v3'\n", server.URL))
	h.origin = h.withRemote()
	serve := func(pattern string, answer func(r *http.Request, in object, n int) (int, any)) {
		mux.HandleFunc(strings.Replace(pattern, " ~", " /api/v3/repos/acme/app", 1), func(w http.ResponseWriter, r *http.Request) {
			h.Lock()
			defer h.Unlock()
			var in object
			_ = json.NewDecoder(r.Body).Decode(&in)
			n, _ := strconv.Atoi(r.PathValue("n"))
			status, out := http.StatusUnauthorized, any(object{"message": "Bad credentials"})
			if r.Header.Get("Authorization") == "Bearer dummy" {
				status, out = answer(r, in, n)
			}
			w.WriteHeader(status)
			_ = json.NewEncoder(w).Encode(out)
		})
	}
	serve("GET ~/issues", func(*http.Request, object, int) (int, any) {
		listed := []object{{"number": 999, "pull_request": object{}}}
		for i, issue := range h.issues {
			if issue != nil {
				listed = append(listed, object{"number": i + 1})
			}
		}
		return 200, listed
	})
	serve("GET ~/issues/{n}/events", func(_ *http.Request, _ object, n int) (int, any) { return 200, h.issues[n-1].events })
	serve("POST /api/graphql", func(_ *http.Request, in object, _ int) (int, any) {
		switch query := in["query"].(string); {
		case strings.Contains(query, "enqueuePullRequest"):
			h.queue["isInMergeQueue"] = in["variables"].(object)["head"] == h.head(h.pulls[0])
			return 200, object{"data": object{}}
		case strings.Contains(query, "pullRequest("):
			return 200, object{"data": object{"repository": object{"pullRequest": h.queue}}}
		}
		issue := h.issues[int(in["variables"].(object)["number"].(float64))-1]
		if issue.unreadable {
			return 200, object{"errors": []object{{"message": "Resource not accessible"}}}
		}
		return 200, object{"data": object{"repository": object{"issue": object{"title": issue.title, "body": issue.body, "userContentEdits": object{"nodes": issue.edits}}}}}
	})
	serve("GET ~/pulls", func(r *http.Request, _ object, _ int) (int, any) {
		for _, pull := range h.pulls {
			if r.FormValue("head") == "acme:"+pull["branch"].(string) {
				pull["head"] = object{"sha": h.head(pull)}
				return 200, []object{pull}
			}
		}
		return 200, []object{}
	})
	serve("POST ~/pulls", func(_ *http.Request, in object, _ int) (int, any) {
		h.pulls = append(h.pulls, object{"number": len(h.pulls) + 1, "state": "open", "branch": in["head"], "body": in["body"]})
		return 201, h.pulls[len(h.pulls)-1]
	})
	serve("GET ~/commits/{sha}/status", func(*http.Request, object, int) (int, any) { return 200, object{"state": "pending", "total_count": 0} })
	serve("GET ~/commits/{sha}/check-runs", func(r *http.Request, _ object, _ int) (int, any) {
		runs := []object{}
		if conclusion, started := h.checks[r.PathValue("sha")]; started {
			runs = append(runs, object{"name": "lint", "conclusion": conclusion}, object{"name": "gate", "conclusion": "success"})
		}
		return 200, object{"total_count": len(runs), "check_runs": runs}
	})
	serve("PUT ~/pulls/{n}/merge", func(_ *http.Request, in object, n int) (int, any) {
		if h.queue["isMergeQueueEnabled"] == true {
			return 405, object{"message": "Changes must be made through the merge queue"}
		}
		if in["sha"] != h.head(h.pulls[n-1]) || in["merge_method"] != "merge" {
			return 409, object{"message": "Head branch was modified"}
		}
		h.merge(h.pulls[n-1], "-p "+in["sha"].(string))
		return 200, object{"merged": true}
	})
	return h
}

// merge merges a pull request, and with no other parent squashes it.
func (h *hub) merge(pull object, parent string) {
	shell(h.T, h.origin, fmt.Sprintf("git update-ref refs/heads/main $(git commit-tree $(git merge-tree main %s) -p main %s -m Merge)", h.head(pull), parent))
	pull["state"], pull["merged_at"] = "closed", at(59)
	_, closes, _ := strings.Cut(pull["body"].(string), "Closes #")
	number, _ := strconv.Atoi(closes)
	h.issues[number-1] = nil
}

func (h *hub) conclude(conclusion string) { h.checks[h.head(h.pulls[len(h.pulls)-1])] = conclusion }

func TestOnGitHubWorkGoesThroughAGreenPullRequest(t *testing.T) {
	h := newHub(t)
	h.file("Add a greeting").edit("bob", 1).event("labeled", "ann", 2).edit("ann", 3)
	h.sit(0, builds("echo hi >greeting"), accept)
	h.told(0, "Add a greeting\n\nPlease. Edited. Edited.")
	h.sit(0) // no check has started
	h.conclude("")
	h.sit(0)
	h.conclude("failure")
	h.sit(0, builds("echo hello >greeting"), accept)
	h.told(0, "these checks failed: lint")
	h.conclude("success")
	h.sit(1)
	if got := shell(t, h.origin, "git show main:greeting"); got != "hello" || len(h.pulls) != 1 {
		t.Fatalf("trunk has %q, from %d pull requests", got, len(h.pulls))
	}
	if o := h.sit(0); len(o.Owed) != 0 || h.docket().Items[0].Withdrawn != nil {
		t.Fatalf("got %+v", o)
	}
}

func TestOnGitHubOnlyTheOperatorsUneditedIssuesCount(t *testing.T) {
	h := newHub(t)
	h.file("Labelled by another").event("labeled", "bob", 1)
	h.file("Edited by another").event("labeled", "ann", 1).edit("bob", 1).edit("ann", 2)
	h.file("Renamed by another").event("labeled", "ann", 1).event("renamed", "bob", 2)
	h.file("No history").event("labeled", "ann", 1).unreadable = true
	if o := h.sit(0); len(o.Notes) != 4 || len(h.docket().Items) != 0 {
		t.Fatalf("got %+v", o)
	}

	later := h.file("Edited once it is built").event("labeled", "ann", 1)
	h.sit(0, builds("echo hi >greeting"), accept)
	h.conclude("success")
	later.edit("bob", 5)
	h.waits(h.sit(0), `"bob" edited it`)

	later.event("labeled", "ann", 6)
	h.sit(0, builds("echo hi >greeting"), accept)
	h.pulls[1]["state"] = "closed"
	if o := h.sit(0); len(o.Owed) != 0 || h.docket().Report(time.Time{}).Attention.Repairs != 1 {
		t.Fatalf("got %+v", o)
	}
}

func TestOnGitHubAMergeQueueIsJoined(t *testing.T) {
	h := newHub(t)
	h.queue["isMergeQueueEnabled"] = true
	h.file("Add a greeting").event("labeled", "ann", 1)
	h.sit(0, builds("echo hi >greeting"), accept)
	h.conclude("success")
	h.sit(0)
	if h.queue["isInMergeQueue"] != true {
		t.Fatal("it did not join the queue")
	}

	h.queue["isInMergeQueue"] = false
	h.queue["timelineItems"] = object{"nodes": []object{{"createdAt": time.Now(), "reason": "failed_checks"}}}
	h.sit(0, builds("echo hello >greeting"), accept)
	h.told(0, "taken out of the merge queue: failed_checks")
	h.conclude("success")
	h.sit(0)

	queued := h.head(h.pulls[0])
	h.sh("echo second >notes; git commit -qam second; git push -q origin main")
	h.sit(0)
	if h.head(h.pulls[0]) != queued || h.queue["isInMergeQueue"] != true {
		t.Fatal("it is not in the queue as it was, now that trunk has moved")
	}
	h.merge(h.pulls[0], "")
	if o := h.sit(1); len(o.Owed) != 0 || h.docket().Report(time.Time{}).Attention.Repairs != 0 {
		t.Fatalf("got %+v", o)
	}
}

func TestOnGitHubAPersonsPushIsARepair(t *testing.T) {
	h := newHub(t)
	h.file("Add a greeting").event("labeled", "ann", 1)
	h.sit(0, builds("echo hi >greeting"), accept)
	shell(t, h.origin, fmt.Sprintf("git update-ref refs/heads/%s $(git commit-tree %[1]s^{tree} -p %[1]s -m Mend)", h.pulls[0]["branch"]))
	h.merge(h.pulls[0], "-p "+h.head(h.pulls[0]))
	h.sit(1)
	if repairs := h.docket().Report(time.Time{}).Repairs; len(repairs) != 1 || repairs[0].Act != docket.Push {
		t.Fatalf("got %+v", repairs)
	}
}
