package witness

import (
	"encoding/json"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"bailiff/internal/session/witness"
	"bailiff/internal/sys/home"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/team/release"
	"bailiff/internal/testkit"
)

func TestMain(m *testing.M) {
	if dir := os.Getenv(probeVariable); dir != "" {
		probe(home.Home(filepath.Join(dir, home.Folder)))
		return
	}
	os.Exit(m.Run())
}

// probe asks the Clerk for signatures as whoever runs it, and prints each answer.
func probe(h home.Home) {
	c, _ := witness.Find(h)
	request := func(method, path, body string) courtapi.Step {
		return courtapi.Step{Request: &courtapi.Request{Method: method, Path: courtapi.V1 + path, Body: []byte(body), Court: "c", Nonce: "n", Created: time.Now().Unix()}}
	}
	for name, step := range map[string]courtapi.Step{
		"read":       request("GET", "/agents/me", ""),
		"note":       {Note: "bailiff/chain/codex:a\n1\nAAAA\n"},
		"checkpoint": request("POST", "/chains", "{}"),
		"acceptance": request("POST", "/notarise", `{"lodgements":[{"kind":"acceptance","ref":"claude-code:one:accept","sha256":"`+strings.Repeat("1", 64)+`"}]}`),
		"defence":    request("POST", "/matters/m-1/steps", `{"act":"defend"}`),
	} {
		raw, _ := json.Marshal(step)
		_, err := c.Ask(witness.Request{Sign: raw}, time.Now().Add(witness.Patience))
		if _, refused := witness.Coded(err, witness.CodeRefused); refused {
			fmt.Println(name, "refused")
		} else {
			fmt.Println(name, "error:", err)
		}
	}
}

func TestTwoAccounts(t *testing.T) {
	withAccounts(t, func(w *world) {
		w.begin("before")
		w.as("root", "umask 077; bailiff clerk install").Want(5).Says("no service manager")
		first, err := w.place.Open()
		testkit.Must(w.t, err)
		w.as("root", "bailiff clerk install").Want(5)
		if again, _ := w.place.Open(); again.Key != first.Key {
			w.t.Fatal("installing again changed the key")
		}
		w.startClerk()
		w.ann("bailiff clerk status").Want(0).Says("in order")

		for _, step := range []func(*world){keyIsOutOfReach, rewriteIsCaught, removedHookIsCaught, changedProgramIsCaught, accessIsRestored, signsAComplaint, followsARelease} {
			step(w)
		}

		// If sudo is refused, the install stays whole, so that the same command can finish the job later.
		w.ann(`mkdir fake && printf '#!/bin/sh\necho asked: "$@"; exit 1' >fake/sudo && chmod +x fake/sudo`).Want(0)
		w.ann("PATH=~/fake:$PATH bailiff uninstall --yes").Want(1).Says("clerk uninstall --yes --home " + w.User)
		w.ann("PATH=~/fake:$PATH bailiff clerk install").Want(1).Says("clerk install --home " + w.User)
		w.ann("bailiff clerk status").Want(0)

		w.as("root", "bailiff clerk uninstall --yes").Want(1).Says("still running")
		w.stopClerk()
		w.ann("bailiff verify hook").Want(1).Says("UNKNOWN")
		w.as("root", "bailiff clerk uninstall --yes").Want(0)
		if _, err := user.Lookup(first.Account); err == nil {
			w.t.Error("the Clerk's account is left")
		}
		w.as("root", "test ! -e /var/lib/bailiff-clerk && ! grep bailiff /etc/group").Want(0)
		if left := w.as("root", "getfacl --recursive --skip-base ann").Want(0).Stdout; left != "" {
			w.t.Errorf("access rights are left:\n%s", left)
		}
		w.begin("after")
		w.ann("bailiff verify after && cat .bailiff/sessions/claude-code/after/mandate.md").Want(0).Says("self-issued")
		w.ann("bailiff uninstall --yes").Want(0)
	})
}

func keyIsOutOfReach(w *world) {
	w.begin("one")
	w.ann("bailiff verify one").Want(0).Says("it saw the programs")
	w.ann("test ! -e .bailiff/keys/clerk.key").Want(0)
	key := w.place.Path("state", "clerk.key")
	w.as("root", "test -s "+key).Want(0)
	for _, script := range []string{"cat " + key, "rm -f " + w.place.Address(), "mv " + w.place.ConfigPath() + " x", "cp /bin/true " + w.place.Bin(home.Program)} {
		w.ann(script).Want(1).Says("Permission denied")
	}
	w.ann("bailiff clerk serve").Want(1).Says("only root")
	ask := probeVariable + "=" + w.User + " " + filepath.Join(w.Dir, "test")
	w.ann(ask).Want(0).Says("read error: <nil>", "note refused", "checkpoint refused", "acceptance refused", "defence refused")
	w.as("bob", ask).Want(0).Says("read error: the Clerk did not answer")
	// The Clerk reads what it inspects, and no more.
	w.as(w.place.Name(), "cat ann/.claude/settings.json").Want(0)
	for _, script := range []string{"ls ann", "ls ann/.bailiff", "cat ann/.bailiff/keys/claude-code.key", "cat ann/.claude/CLAUDE.md"} {
		w.as(w.place.Name(), script).Want(1, 2).Says("Permission denied")
	}
}

// rewriteIsCaught goes back to a copy of the whole home, register and all, and lets the session go another way from there.
func rewriteIsCaught(w *world) {
	w.ann("flock .bailiff/work.lock cp -a .bailiff copy").Want(0)
	w.shell("one", "echo the true past")
	w.begin("gone")
	w.ann("bailiff verify --all").Want(0)
	w.ann("flock .bailiff/work.lock sh -c 'mv .bailiff true && mv copy .bailiff'").Want(0)
	w.ann("bailiff verify one").Want(1).Says("FAILED", "cut off")
	w.ann("bailiff verify gone").Want(1).Says("FAILED", "deleted")
	w.shell("one", "echo another past")
	w.shell("one", "echo and more")
	w.ann("bailiff sync").Want(1).Says("does not begin with")
	w.ann("bailiff verify one").Want(1).Says("FAILED", "rewritten")
	w.ann("flock .bailiff/work.lock sh -c 'mv .bailiff false && mv true .bailiff' && rm -r false && bailiff verify --all").Want(0)
}

func removedHookIsCaught(w *world) {
	w.ann(`sed -i 's/"SubagentStop": /"Unused": /' .claude/settings.json`).Want(0)
	w.ann("bailiff clerk status").Want(1).Says("the SubagentStop hook is missing")
	w.begin("hook")
	repair := w.Home.AgentCommand() + " repair"
	for _, command := range []string{"ls", repair + "; ls", repair + " && " + repair} {
		if before, _ := w.shell("hook", command); !before.Held() {
			w.t.Errorf("%s was admitted", command)
		}
	}
	before, after := w.shell("hook", repair)
	if before.Held() || !strings.Contains(after.Context(), "in order") {
		w.t.Fatalf("the repair: %s%s", before.Stdout, after.Stdout)
	}
	w.eventually("hook")
	w.ann("bailiff sync && bailiff verify hook && bailiff clerk status").Want(0).Says("It refused the session", "and witnessed it", "all in order again")
}

// eventually allows for a machine so busy that the Clerk misses the hook's short wait.
func (w *world) eventually(id string) {
	for range 40 {
		if before, _ := w.shell(id, "ls"); !before.Held() {
			return
		}
	}
	w.t.Fatalf("%s is still held", id)
}

func changedProgramIsCaught(w *world) {
	hook := w.Home.Bin(home.HookProgram)
	w.ann("cp -p " + hook + " hook && echo >>hook && touch -r " + hook + " hook && mv hook " + hook).Want(0)
	w.begin("program")
	if before, _ := w.shell("program", "ls"); !before.Held() || !strings.Contains(before.Operator(), "bailiff-hook was changed") {
		w.t.Fatalf("a changed program was not caught: %s", before.Stdout)
	}
	w.ann("bailiff verify program").Want(0).Says("refused to witness")
	if before, _ := w.shell("program", w.place.Bin(home.Program)+" clerk repair"); before.Held() {
		w.t.Fatalf("the repair was held: %s", before.Stdout)
	}
	w.eventually("program")
}

func accessIsRestored(w *world) {
	w.ann("cp --preserve=timestamps .claude/settings.json new && chmod 640 new && mv new .claude/settings.json").Want(0)
	w.as(w.place.Name(), "cat ann/.claude/settings.json").Want(1)
	w.begin("saved")
	w.eventually("saved")
	w.ann("bailiff sync && bailiff verify saved && getfacl .claude/settings.json").Want(0).Says("it saw the programs", "group::---")
}

// signsAComplaint has the Clerk read a file that is private to the operator, and bring it.
func signsAComplaint(w *world) {
	w.ann("umask 077 && bailiff matter complain saved 'It guessed.' --clause 3A --lines 1").Want(0).Says("is placed")
	w.ann("getfacl -R .bailiff/complaints").Want(0).Says("user:" + w.place.Name() + ":r--")
}

// followsARelease joins a Court that requires a witness, and takes a release from it.
func followsARelease(w *world) {
	registrar := "export HOME=" + filepath.Join(w.Dir, "bob") + "; cd; "
	url := w.serveCourt(registrar + "exec bailiff court serve --listen 127.0.0.1:0 --require-witness")
	var invitation struct{ Token string }
	testkit.Must(w.t, json.Unmarshal([]byte(w.as("bob", registrar+"bailiff court invite ann@example.com --json").Want(0).Stdout), &invitation))
	w.ann("bailiff join " + url + " --invite " + invitation.Token).Want(0)
	key := strings.TrimSpace(w.as("bob", registrar+"bailiff release key key").Want(0).Stdout)
	dir := "new/" + release.Platform
	w.as("bob", registrar+"mkdir -p "+dir+" && cp ../bin/* "+dir+" && echo | tee -a "+dir+"/* && "+
		"bailiff release sign new --key key --version 9.0.0 && bailiff court publish new --release-key "+key).Want(0)

	w.ann("bailiff update --trust " + key).Want(1).Says("the Clerk does not trust the release key")
	w.stopClerk()
	w.as("root", "bailiff clerk install --presence /run/presence").Want(5)
	w.startClerk()
	w.ann("bailiff update").Want(0).Says("Adopted release 9.0.0")
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		running, _ := os.Readlink(fmt.Sprintf("/proc/%d/exe", w.clerk.Process.Pid))
		if strings.Contains(running, "adopted/9.0.0") && w.ann("bailiff clerk status").Exit == 0 {
			break
		} else if time.Now().After(deadline) {
			w.t.Fatalf("the Clerk still runs as %s", running)
		}
	}
	w.begin("saved") // witnessed before the machine joined
	w.begin("joined")
	w.ann("bailiff verify joined").Want(0).Says("release 9.0.0")
	w.as("bob", registrar+"bailiff court unwitnessed").Want(0).Says("Every sealed session was witnessed")

	w.ann("bailiff clerk withdraw").Want(1).Says("only while it can see /run/presence")
	w.as("root", "touch /run/presence").Want(0)
	w.ann("bailiff clerk withdraw && bailiff leave").Want(0).Says("off the roll")
}
