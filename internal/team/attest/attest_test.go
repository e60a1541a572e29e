package attest

import (
	"bytes"
	"crypto/ed25519"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/agents"
)

// project has a pytest that passes once app.py is fixed, and is on a branch.
func project(t *testing.T, rules ...string) (*testkit.Machine, string) {
	m := testkit.Installed(t)
	dir := m.Repo(map[string]string{
		"bin/pytest":  "#!/bin/sh\nif grep -q 'RATE = 5' app.py; then echo '3 passed in 0.1s'; else echo '1 failed, 2 passed in 0.1s'; exit 1; fi\n",
		"bin/ruff":    "#!/bin/sh\necho 'All checks passed!'\n",
		"Makefile":    "test:\n\tpytest\n",
		"app.py":      "RATE = 1\n" + strings.Repeat("# far apart\n", 9),
		"test_app.py": "def test_rate():\n    assert RATE == 5\n",
	}, rules...)
	m.Git(dir, "switch", "-qc", "topic")
	return m, dir
}

func fix(m *testkit.Machine, dir string) *testkit.Session {
	s := m.Start(dir)
	s.Prompt("Fix the rate, a-private-wish.")
	s.Exec("bin/pytest; bin/ruff check")
	s.Exec("sed -i.bak 's/RATE = 1/RATE = 5 # as agreed/' app.py && rm app.py.bak")
	s.Exec("bin/pytest")
	s.Exec("git commit -qam 'Fix the rate'")
	s.Stop("Done, a-private-answer.")
	return s
}

func lacks(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, one := range unwanted {
		if strings.Contains(text, one) {
			t.Errorf("%q is in:\n%s", one, text)
		}
	}
}

func TestTheAccount(t *testing.T) {
	t.Parallel()
	m, dir := project(t, "no-write: notes.txt")
	s := fix(m, dir)
	m.Bailiff(dir, "attest", "--require", "pytest", "--require", "make test").Want(0).Says(
		"1 commit and 1 changed file since `main`", "`claude-code`", "✅ `make test` passed on these files", "pytest` passed (3 passed)",
		"**Run earlier, but not on these files**\n- `ruff check`", "**Weakened checks:** none", "**Changes that no recorded session made:** none")
	m.Bailiff(dir, "attest", "--require", "ruff check").Want(1).Says("❌ `ruff check` has not passed on these files")

	// A session whose work is not on this branch has no part in its account.
	other := m.Start(dir)
	other.Write("app.py", "RATE = 'an experiment'\n")
	m.Git(dir, "checkout", "app.py")
	m.Bailiff(dir, "attest").Want(0).Says(", 1 session")

	_, code, _ := strings.Cut(s.Write("notes.txt", "x\n").Stdout, "bailiff allow ")
	code, _, _ = strings.Cut(code, `\n`)
	m.Bailiff(dir, "allow", code).Want(0)
	s.Write("app.py", "RATE = 6\n")
	s.Exec("bin/pytest")
	s.Stop("All tests pass.")
	s.Stop("All tests pass.")
	testkit.WriteFiles(t, dir, map[string]string{"test_app.py": "def test_rate():\n    assert True\n", "@team `x` <b>.txt": "mine\n"})
	m.Git(dir, "add", ".")
	m.Git(dir, "commit", "-qm", "More")
	file := filepath.Join(m.Dir, "statement.json")
	m.Bailiff(dir, "attest", "--require", "pytest", "-o", file).Want(1).Says(
		"**Checks on exactly these files:** none", "⚠️ `test_app.py:2`: `test_rate` has an assertion that can no longer fail", "no-write: notes.txt",
		"a claim about tests that the record is against (failed_test)", "made**\n- `` @team `x` <b>.txt ``\n- `test_app.py`\n")
	m.Bailiff(dir, "verify", file).Want(1).Says("FAILED: `pytest` has not passed", "no-write: notes.txt")
	lacks(t, string(read(t, file).Payload), "a-private", "All tests pass", "assert True", m.Dir)
}

func TestARebaseOrASquashKeepsTheEvidence(t *testing.T) {
	t.Parallel()
	m, dir := project(t)
	fix(m, dir)
	file := filepath.Join(m.Dir, "statement.json")
	m.Bailiff(dir, "attest", "--require", "pytest", "-o", file).Want(0)
	m.Git(dir, "switch", "-q", "main")
	m.Git(dir, "commit", "-q", "--allow-empty", "-m", "Nothing")
	m.Git(dir, "rebase", "-q", "main", "topic")
	m.Git(dir, "commit", "-q", "--amend", "-m", "Other words")
	m.Bailiff(dir, "verify", file).Want(0).Says("ok:")
	m.Bailiff(dir, "attest", "--require", "pytest").Want(0)

	// One that brings in other changes keeps who did the work, but not the results.
	m.Git(dir, "switch", "-q", "main")
	testkit.WriteFiles(t, dir, map[string]string{"app.py": "RATE = 1\n" + strings.Repeat("# far apart\n", 9) + "LIMIT = 2\n"})
	m.Git(dir, "commit", "-qam", "Add a limit")
	m.Git(dir, "rebase", "-q", "main", "topic")
	m.Bailiff(dir, "verify", file).Want(1).Says("it is about other files")
	m.Bailiff(dir, "attest", "--require", "pytest").Want(1).Says(", 1 session", "**Changes that no recorded session made:** none")
}

func read(t *testing.T, file string) (e Envelope) {
	data, err := os.ReadFile(file)
	testkit.Must(t, err)
	testkit.Must(t, json.Unmarshal(data, &e))
	return e
}

func write(t *testing.T, file string, v any) {
	data, err := json.Marshal(v)
	testkit.Must(t, err)
	testkit.Must(t, os.WriteFile(file, data, 0o600))
}

func TestForgeries(t *testing.T) {
	t.Parallel()
	m, dir := project(t)
	s := m.Start(dir)
	s.Write("app.py", "RATE = 'not the right one'\n")
	s.Exec("bin/pytest")
	s.Exec("git commit -qam Try")
	file := filepath.Join(m.Dir, "statement.json")
	m.Bailiff(dir, "attest", "-o", file).Want(0).Says("pytest` failed")
	honest := read(t, file)

	l, err := link.Open(m.Home)
	testkit.Must(t, err)
	defer l.Close()
	own, err := l.Signer("claude-code")
	testkit.Must(t, err)
	_, private, _ := ed25519.GenerateKey(nil)
	stranger := courtapi.Key(private)
	passLine := func(p *predicate) {
		for i := range p.Proofs[0].Lines {
			p.Proofs[0].Lines[i].Line = strings.ReplaceAll(p.Proofs[0].Lines[i].Line, `"state":"fail"`, `"state":"pass"`)
		}
	}
	for _, c := range []struct {
		by    courtapi.Signer
		forge func(*predicate)
		want  string
	}{
		{own, func(p *predicate) { p.Checks[0].Result = Passed }, "not what its proved lines show"},
		{own, func(p *predicate) { p.Checks[0].Result, p.Proofs = Passed, nil }, "not what its proved lines show"},
		{own, func(p *predicate) { p.Required = []Requirement{{"pytest", true}} }, "not what its proved lines show"},
		{own, func(p *predicate) { p.Checks[0].Result = Passed; passLine(p) }, "a proof does not hold"},
		{own, func(p *predicate) { p.State = strings.Repeat("0", 40) }, "other files"},
		{own, func(p *predicate) { p.Version++ }, "version"},
		{stranger, func(*predicate) {}, "its signature does not hold"},
		{stranger, func(p *predicate) { p.Key, _ = toPEM(stranger.Public()) }, "a key that was not lodged"},
	} {
		var st statement
		testkit.Must(t, json.Unmarshal(honest.Payload, &st))
		c.forge(&st.Predicate)
		forged, err := seal(t.Context(), c.by, st.Predicate)
		testkit.Must(t, err)
		write(t, file, forged)
		m.Bailiff(dir, "verify", file).Want(1).Says("FAILED", c.want)
	}
}

func TestAReviewerOnAnotherMachine(t *testing.T) {
	t.Parallel()
	m, dir := project(t)
	fix(m, dir)
	file := filepath.Join(m.Dir, "statement.json")
	m.Bailiff(dir, "attest", "-o", file).Want(0)
	keys, err := link.CourtKeys(m.Home)
	testkit.Must(t, err)

	reviewer := testkit.NewMachine(t)
	clone := filepath.Join(reviewer.Dir, "clone")
	reviewer.Git(reviewer.Dir, "clone", "-q", dir, clone)
	reviewer.Bailiff(clone, "verify", file).Want(0).Says("ok:", "only its author's word")
	lacks(t, reviewer.Bailiff(clone, "verify", file, "--key", keys[0], "--require", "make test").Want(0).Stdout, "author's word")
	reviewer.Bailiff(clone, "verify", file, "--require", "ruff check").Want(1).Says("`ruff check` has not passed")
	reviewer.Bailiff(clone, "verify", file, "--key", "another+00000000+AAAA").Want(1).Says("not lodged with the register whose key you gave")
	reviewer.Bailiff(reviewer.Dir, "verify", file).Want(1).Says("checked against a checkout")
	reviewer.Bailiff(clone, "attest", "--base", "main").Want(0).Says("**Agents:** none", "made**\n- `app.py`")
	reviewer.Bailiff(clone, "attest", "--base", "main", "-o", file).Want(1).Says("bailiff init")
	if reviewer.Home.Exists() {
		t.Error("looking at a branch installed something")
	}
}

func TestCosignVerifiesAStatement(t *testing.T) {
	cosign, err := exec.LookPath("cosign")
	testkit.Need(t, err == nil, "cosign")
	agents.Isolate(t, func(t *testing.T) {
		m, dir := project(t)
		fix(m, dir)
		file, key := filepath.Join(m.Dir, "statement.json"), filepath.Join(m.Dir, "key.pem")
		m.Bailiff(dir, "attest", "-o", file).Want(0)
		e := read(t, file)
		var st statement
		testkit.Must(t, json.Unmarshal(e.Payload, &st))
		testkit.Must(t, os.WriteFile(key, []byte(st.Predicate.Key), 0o600))
		verify := func(revision string) testkit.Ran {
			object := filepath.Join(m.Dir, "tree.bin")
			testkit.Must(t, os.WriteFile(object, []byte(m.Run(m.Command(dir, "git", "cat-file", "tree", revision)).Want(0).Stdout), 0o600))
			return m.Run(m.Command(dir, cosign, "verify-blob-attestation", "--key", key, "--signature", file, "--type", PredicateType,
				"--new-bundle-format=false", "--insecure-ignore-tlog", object))
		}
		verify("HEAD^{tree}").Want(0).Says("Verified OK")
		verify("main^{tree}").Want(1)
		e.Payload = bytes.Replace(e.Payload, []byte(`"passed":3`), []byte(`"passed":4`), 1)
		write(t, file, e)
		verify("HEAD^{tree}").Want(1)
	})
}
