package undo

import (
	"bailiff/internal/session"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/plain"
	"bailiff/internal/sys/secret"
	"bailiff/internal/tree"
	"bailiff/internal/tree/history"
	"bailiff/internal/tree/undo"
)

// tellOfGaps says what is not covered, once for each path.
func (v *saver) tellOfGaps() {
	const most = 50
	gaps := v.gaps
	for _, state := range v.states {
		gaps = append(gaps, state.Gaps...)
	}
	var news []string
	for _, gap := range gaps {
		topic := gap.Path
		if gap.Why == tree.NoRoom {
			topic = ""
		}
		if len(news) < most && v.isNews(gap) && v.Tree().FirstTime(topic) {
			news = append(news, v.show(gap.Path)+" ("+gap.Why.String()+")")
		}
	}
	if len(news) > 0 {
		v.Notify("Bailiff does not save " + undo.Some(news) + ", so `bailiff undo` may not bring that back.")
	}
}

// isNews leaves out what nobody would miss, and what the next look will catch up on.
func (v *saver) isNews(gap tree.Gap) bool {
	if gap.Why.Expected() || gap.Why == tree.NoTime || !v.Tree().Limits.Enabled || isScratch(v.Step, gap.Path) {
		return false
	}
	info := files.Lstat(gap.Path)
	return info.Dir || gap.Why == tree.NoRoom || gap.Why == tree.TooLarge && info.Mode&0o100 == 0 && !undo.HasLitterName(gap.Path)
}

func (v *saver) show(path string) string { return show(v.Step, path) }

func show(s *session.Step, path string) string {
	if path != s.Project {
		path = history.NameIn(s.Project, path)
	}
	return secret.Note(plain.Tilde(s.Home.User(), path), 200)
}

// tellOfFailure says once in a session that saving does not work. The call goes on.
func tellOfFailure(s *session.Step, err error) {
	const told = "told-unsaved"
	if err != nil && !files.Stat(s.Path(told)).Exists() && files.Touch(s.Path(told)) == nil {
		s.Notify("Bailiff could not save your files around a call, so it may not be able to undo it: " + secret.Note(err.Error(), 300) + ".")
	}
}
