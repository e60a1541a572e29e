package daemon

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"strings"
	"time"

	"bailiff/internal/session/entry"
	"bailiff/internal/session/witness"
	"bailiff/internal/sys/home"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/team/procedure"
	"bailiff/record"
)

// maxSkew keeps a signature from being had now, while the presence file is there, for use later.
const maxSkew = 5 * time.Minute

// sign signs a step if it is one of the Clerk's own. It builds the message from
// the step that it judged, so there is no way to have it sign chosen bytes.
func (d *Daemon) sign(raw json.RawMessage) ([]byte, error) {
	var step courtapi.Step
	if err := json.Unmarshal(raw, &step); err != nil {
		return nil, refuse("the Clerk cannot read the step")
	}
	switch {
	case step.Request != nil:
		if err := d.mayRequest(step.Request); err != nil {
			return nil, err
		}
	case step.Vouch != nil: // for one of the machine's other agents
		if _, err := courtapi.ParseKeyID(step.Vouch.Key); err != nil || !record.ValidName(step.Vouch.Court) {
			return nil, refuse("the Clerk vouches only for a key, at a Court")
		}
	default:
		return nil, refuse("the Clerk signs no note or checkpoint")
	}
	return d.key.Sign(context.Background(), step)
}

func (d *Daemon) mayRequest(r *courtapi.Request) error {
	// A line break in one field could pass for the start of another, and an escape for a slash.
	unprintable := func(c rune) bool { return c <= ' ' || c > '~' }
	if strings.ContainsFunc(r.Method+r.Path+r.Query+r.Invite+r.Court+r.Nonce, unprintable) || strings.Contains(r.Path, "%") {
		return refuse("the request is not well formed")
	} else if d.Now().Sub(time.Unix(r.Created, 0)).Abs() > maxSkew {
		return refuse("the request is not dated now")
	}
	if r.Method == http.MethodGet && strings.HasPrefix(r.Path, courtapi.V1+"/") {
		return nil
	}
	switch r.Method + " " + r.Path {
	case "POST " + courtapi.V1 + "/install-approvals", "POST " + procedure.InboxPath, "POST " + courtapi.SummaryPath, "POST " + courtapi.LeavePath:
		return nil
	case "POST " + courtapi.V1 + "/enrol":
		var e courtapi.Enrolment
		if json.Unmarshal(r.Body, &e) != nil || e.Name != entry.Clerk {
			return refuse("the Clerk enrols only as itself")
		}
		return nil
	case "POST " + courtapi.V1 + "/agents/me/revoke":
		if _, err := os.Stat(d.Presence); d.Presence != "" && err != nil {
			return refuse("the Clerk withdraws its enrolment only while it can see %s", d.Presence)
		}
		return nil
	case "POST " + courtapi.V1 + "/notarise":
		return d.mayLodge(r.Body)
	}
	switch err := procedure.ClerkMaySign(d.Complaints, r.Method, r.Path, r.Body); {
	case err == nil:
		return nil
	case errors.Is(err, procedure.ErrNotAMatter):
		return refuse("the Clerk does not sign %.10s %.100s", r.Method, r.Path)
	case errors.Is(err, fs.ErrPermission):
		return &witness.Error{Code: witness.CodeUnreadable, Message: err.Error()}
	default:
		return refuse("%v", err)
	}
}

// mayLodge admits one mandate for each session that the Clerk attested, and that attestation.
func (d *Daemon) mayLodge(body []byte) error {
	var batch courtapi.LodgeRequest
	strict := json.NewDecoder(bytes.NewReader(body))
	strict.DisallowUnknownFields()
	if strict.Decode(&batch) != nil || strict.More() {
		return refuse("the Clerk cannot read the lodgements")
	}
	for _, l := range batch.Lodgements {
		id, ok := home.ParseRef(l.Ref)
		order := l.Kind == entry.LeafOrder && l.Ref == id.String()
		attestation := l.Kind == entry.LeafAttestation && l.Ref == id.String()+":witness"
		if !ok || !order && !attestation {
			return refuse("the Clerk does not lodge %.40q for %.100q", l.Kind, l.Ref)
		}
		if err := d.amend(id, func(r *witness.Record) error {
			switch {
			case r.Attestation == nil:
				return refuse("the Clerk did not witness %s", id)
			case l.Kind == entry.LeafAttestation && l.SHA256 != record.Sum(r.Attestation.Bytes()):
				return refuse("that is not what the Clerk saw of %s", id)
			case l.Kind == entry.LeafAttestation:
			case r.Mandate == record.Hash{}:
				r.Mandate = l.SHA256
			case r.Mandate != l.SHA256:
				return refuse("the Clerk has signed another mandate for %s", id)
			}
			return nil
		}); err != nil {
			return err
		}
	}
	return nil
}
