package wall

import (
	"strings"

	"bailiff/internal/policy/protect"
	"bailiff/internal/session"
	"bailiff/internal/sys/files"
)

// rejectedFile lists the branches of which git last said that the remote has commits that were never fetched.
const rejectedFile = "push-rejected"

// noteRejection remembers such a push, since the repository keeps no trace of it and the next try is often forced.
func noteRejection(s *session.Step) {
	output := s.Event.Result.Output
	if !strings.Contains(s.Event.Call.Command, "push") || !strings.Contains(output, "[rejected]") {
		return
	}
	if branches := protect.RejectedBranches(output); len(branches) > 0 {
		_ = files.Replace(s.Path(rejectedFile), []byte(strings.Join(branches, "\n"))) // without it the default branch is still protected
	}
}

func lastRejection(s *session.Step) protect.Rejection {
	names, _ := files.Read(s.Path(rejectedFile), 1<<20) // there is seldom one
	return protect.Rejection{Branches: strings.Fields(string(names)), At: files.Stat(s.Path(rejectedFile)).Modified()}
}
