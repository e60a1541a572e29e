// Package shared lets hooks work that `bailiff init` did not register: an administrator's, a plugin's
// or a project's. It sets the user's home up at first use, and has only one hook answer each event.
package shared

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/session"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/plain"
)

// setUpWait is within the launchers' 30 seconds.
const setUpWait = 20 * time.Second

// ownHookWait is how far apart two hooks of one event may start.
const ownHookWait = 4 * time.Second

// Duty is what one run of the hook has to do.
type Duty struct {
	Answer  bool // no other hook answers the event
	Install bool // afterwards, it must call Install
}

// Begin works out the duty of the running program self, and makes the home if there is none.
// With no hooks but those of init, it costs one look at the disk.
func Begin(h home.Home, self string, e *launcher.Event) (duty Duty) {
	outside := isOutside(h, self)
	if outside && strings.HasPrefix(filepath.Base(filepath.Dir(filepath.Dir(self))), home.Folder+".") {
		return duty // uninstall has just moved this program's home aside, which must not bring it back
	}
	duty.Install = outside && prepare(h, self, e)
	duty.Answer = answers(h, self, outside, e)
	return duty
}

func answers(h home.Home, self string, outside bool, e *launcher.Event) bool {
	source := os.Getenv(launcher.SourceVariable)
	events, isOwn := files.Stat(h.Path(home.EventsFile)), !outside && source == ""
	if isOwn && !events.Exists() {
		return true
	}
	isNew := !events.Exists() || events.Size == 0 && time.Since(events.Modified()) < ownHookWait
	if !isOwn && isNew && files.Touch(h.Path(home.EventsFile)) == nil && ownHookAnswers(h, e) {
		return false
	}
	first, err := claim(h, self+"\x00"+source, e, time.Now)
	return first || err != nil // twice is better than never
}

// ownHookAnswers is asked when a second set of hooks first appears in a home. The user's own hook may
// have looked before there was a list of events, and so answers without saying so. Only its writing to the record shows that.
func ownHookAnswers(h home.Home, e *launcher.Event) bool {
	if !wiredByInit(h, e) {
		return false
	}
	id, start := home.NewSessionID(string(e.Launcher), e.Session), time.Now()
	for ; time.Since(start) < ownHookWait; time.Sleep(10 * time.Millisecond) {
		chain := files.Stat(filepath.Join(h.SessionDir(id), session.ChainFile))
		isFresh := chain.Exists() && start.Sub(chain.Modified()) < ownHookWait
		// The writing may have been for the event before, and a call must never go unjudged on a guess.
		if isFresh && (e.Kind != launcher.Before || hasCall(h, id, e.Call.ID)) {
			return true
		}
	}
	return false
}

func hasCall(h home.Home, id home.SessionID, call string) bool {
	s, err := session.Open(h, id)
	if err != nil {
		return false
	}
	_, found := s.FindCall(home.SafeName(call))
	return found
}

// isOutside reports whether the program is another than the home's own.
func isOutside(h home.Home, self string) bool {
	bin, dir := h.Path("bin"), filepath.Dir(self)
	return dir != bin && files.Resolve(dir) != files.Resolve(bin)
}

func wiredByInit(h home.Home, e *launcher.Event) bool {
	spec := adapters.For(e.Launcher)
	return spec.Unwired(launcher.ReadText(spec.Profile(e.ProfileDir).Path(spec.HooksFile)), h.Bin(home.HookProgram)) == ""
}

// prepare marks a home that has no programs as set up at first use, and reports whether it
// needs those beside self. They are kept current until init takes over.
func prepare(h home.Home, self string, e *launcher.Event) bool {
	if marker := h.FirstUse(); marker.Exists() {
		considered := marker.Size > 0 && marker.Modified().After(files.Stat(self).Changed())
		return e.Kind == launcher.Start && !considered
	}
	if e.Kind == launcher.End || files.Stat(h.Bin(home.Program)).Exists() {
		return false
	}
	return h.CreateAtFirstUse() == nil // without a home the event is still judged, and the hook says that it has no record
}

// Install has the `bailiff` beside self copy the programs into the home. That takes a moment, so the event is recorded first.
func Install(h home.Home, self string) {
	ctx, cancel := context.WithTimeout(context.Background(), setUpWait)
	defer cancel()
	cmd := exec.CommandContext(ctx, filepath.Join(filepath.Dir(self), filepath.Base(h.Bin(home.Program))), home.FirstUseCommand)
	cmd.Dir, cmd.Env, cmd.WaitDelay = string(h), h.Environ(), time.Second
	if said, err := cmd.CombinedOutput(); err != nil {
		line := fmt.Sprintf("Bailiff could not install itself in %s, so its records are not sealed: %v. %s", h, err, plain.Line(string(said), 200))
		_ = h.Alert(home.FirstUseFile, line) // the next session says so, and tries again
	}
}
