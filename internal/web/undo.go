package web

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"slices"

	hookundo "bailiff/internal/hook/undo"
	"bailiff/internal/sys/home"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/tree/undo"
)

// undoPage shows the plan of an undo, and carries out the one that was shown.
func (l *Local) undoPage(r *http.Request) (*page, error) {
	chosen := selectionIn(r)
	request, err := chosen.request()
	if err != nil {
		return nil, err
	}
	request.Force = r.FormValue("force") != ""
	l.undoing.Lock() // a second press finds the files as the first left them
	defer l.undoing.Unlock()
	plan, err := undo.Prepare(l.store(), request)
	if errors.Is(err, undo.ErrNothing) {
		return nil, courtapi.NotFound("%v.", err)
	} else if err != nil {
		return nil, err
	}
	d := data{
		"Plan": plan, "Chosen": chosen, "Force": request.Force, "Digest": digestOf(plan),
		"Forceable": slices.ContainsFunc(plan.Left, func(left undo.Left) bool { return left.Forceable }),
	}
	p := &page{Name: "undo", Title: "Undo", Tab: "/sessions", Data: d}
	if r.Method != http.MethodPost || plan.IsEmpty() {
		return p, nil
	}
	if r.PostFormValue("plan") != d["Digest"] {
		return p.refused(errors.New("the files have changed since that plan was shown, so nothing was done. This is the plan now"))
	}
	d["Done"], d["Err"] = true, hookundo.Carry(l.machine.Home, plan, hookundo.ByWeb, home.SessionID{}, l.now())
	return p, nil
}

// digestOf stands for all that a plan would do, and for the contents that it would replace.
func digestOf(plan *undo.Plan) string {
	sum := sha256.New()
	for _, step := range plan.Steps {
		fmt.Fprintf(sum, "%q %q", step.Action, step.Path)
		if !step.IsFolder {
			fmt.Fprintln(sum, step.Now.Content, step.Target.Content)
		}
	}
	for _, ref := range plan.Refs {
		fmt.Fprintln(sum, ref.Name, ref.From, ref.To)
	}
	fmt.Fprintf(sum, "%q", plan.Staged)
	return fmt.Sprintf("%x", sum.Sum(nil))
}
