package procedure

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"bailiff/internal/sys/files"
	"bailiff/record"
)

// The Court's routes. An Opening is posted to MattersPath, a Move to StepsPath and an InboxRequest to InboxPath.
const (
	MattersPath = "/api/v1/matters"
	InboxPath   = "/api/v1/inbox"
)

// StepsPath is where the steps of a matter are taken.
func StepsPath(id string) string { return MattersPath + "/" + id + "/steps" }

// The local names of the keys that are not a party's.
const (
	OperatorName = "operator" // signs what a person decides
	JudgeName    = "judge"    // signs what the operator's model decides
)

// InboxRequest reads an agent's inbox, which delivers everything in it.
type InboxRequest struct {
	Since int64 `json:"since"` // the Next of the last answer
}

// Inbox is the agent's matters that have changed.
type Inbox struct {
	Letters []Letter `json:"letters"`
	Next    int64    `json:"next"`
	More    bool     `json:"more,omitempty"`
}

// Letter is a matter, and the side of it that the reader is on.
type Letter struct {
	Role   Role    `json:"role"`
	Matter *Matter `json:"matter"`
}

// ErrNotAMatter reports a request that is no step in a matter.
var ErrNotAMatter = errors.New("the request is not a step in a matter")

// ClerkMaySign decides whether the Clerk signs a request about matters. It
// signs only a claimant's steps, and brings or files a complaint only for a
// file under root whose hash it has worked out itself.
func ClerkMaySign(root, method, path string, body []byte) error {
	rest, ok := strings.CutPrefix(path, MattersPath)
	if !ok || method != "POST" {
		return ErrNotAMatter
	}
	var o Opening // a Move reads as one too
	strict := json.NewDecoder(bytes.NewReader(body))
	strict.DisallowUnknownFields()
	if err := strict.Decode(&o); err != nil {
		return fmt.Errorf("the Clerk cannot read the step: %w", err)
	}
	opens, moves := rest == "", strings.Count(rest, "/") == 2 && strings.HasSuffix(rest, "/steps")
	switch {
	case opens && o.Act == Bring && o.Kind == KindComplaint, moves && o.Act == File:
		text, err := ReadComplaint(root, o.File)
		if err != nil {
			return err
		}
		if opens && record.Sum([]byte(text)) != o.SHA256 || moves && (o.Paper == nil || o.Paper.Filing == nil || o.Paper.Filing.Complaint != text) {
			return fmt.Errorf("the complaint is not the text of %s", o.File)
		}
		return nil
	case moves && slices.Contains([]Act{Reply, Answer, Appeal, Respond, AcceptCure, DisputeCure, Withdraw}, o.Act):
		return nil
	}
	return fmt.Errorf("the Clerk does not sign %.40q", o.Act)
}

// ReadComplaint returns the text of a file under the complaints root. No link leads out of it.
func ReadComplaint(root, name string) (string, error) {
	dir, err := os.OpenRoot(root)
	if err != nil {
		return "", fmt.Errorf("the complaints root: %w", err)
	}
	defer dir.Close()
	info, err := dir.Stat(name)
	if err != nil {
		return "", fmt.Errorf("the Clerk acts only on a file under %s: %w", root, err)
	} else if !info.Mode().IsRegular() || info.Size() > 2*MaxComplaint {
		return "", fmt.Errorf("%s is not a file of at most %d bytes", name, MaxComplaint)
	}
	data, err := dir.ReadFile(name)
	return files.Text(data), err
}
