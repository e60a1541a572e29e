package link

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"bailiff/internal/hook/company"
	"bailiff/internal/rule"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/plain"
	"bailiff/internal/team/court/roll"
	"bailiff/internal/team/courtapi"
)

// lockRules keeps one fetch from saving an older answer over another's.
func (l *Link) lockRules() (unlock func(), err error) {
	return files.Lock(l.Home.Path(rule.CompanyFile+".lock"), time.Minute)
}

// FetchRules fetches the company's rules and nothing else, beside any drain that is under way. A hook may be waiting for it.
func (l *Link) FetchRules(ctx context.Context) error {
	unlock, err := l.lockRules()
	if err != nil {
		return err
	}
	defer unlock()
	state, err := ReadState(l.Home)
	if err != nil {
		return err
	} else if state.Joined == nil || l.state.Joined == nil {
		return company.StopChecking(l.Home)
	}
	err = l.AsAny(ctx, func(a *Agent) error {
		me, err := a.Me(ctx)
		if err != nil {
			return err
		}
		return l.adoptRules(me)
	})
	return errors.Join(err, company.NoteCheck(l.Home, err == nil))
}

func (l *Link) adoptRules(me courtapi.Me) error {
	var served rule.Company
	if me.CompanyRules != nil {
		served = me.CompanyRules.Company
	}
	held, _ := rule.LoadCompany(l.Home) // with none, nothing can have gone back
	if err := rule.SaveCompany(l.Home, served, l.Now()); err != nil {
		return err
	}
	if me.KeepDays != l.state.Joined.KeepDays {
		if err := l.amend(func(m *Membership) { m.KeepDays = me.KeepDays }); err != nil {
			return err
		}
	}
	switch {
	case held.Account == me.Account && served.Version <= held.Version && !slices.Equal(served.Rules, held.Rules):
		return l.noteRulesWentBack(held.Company, served)
	case served.Version != held.Version:
		return files.RemoveAll(l.Home.Path(wentBackFile))
	}
	return nil
}

// wentBackFile holds a notice, until the rules next change or a week has passed.
const wentBackFile = "rules-went-back"

func (l *Link) noteRulesWentBack(held, served rule.Company) error {
	notice := fmt.Sprintf("The company's rules went back from version %d to version %d, as happens when a Court is restored from a backup.",
		held.Version, served.Version)
	if lost := roll.Without(held.Rules, served.Rules); len(lost) > 0 {
		notice += " These no longer apply: " + plain.Line(strings.Join(lost, "; "), 400)
	}
	return errors.Join(files.Replace(l.Home.Path(wentBackFile), []byte(notice)), l.Home.Alert("rules", "Bailiff: "+notice))
}

// RulesNotice says that the company's rules lately went back to an earlier version, or is empty.
func (l *Link) RulesNotice() string {
	path := l.Home.Path(wentBackFile)
	info, err := os.Stat(path)
	if err != nil || l.state.Joined == nil || l.Now().Sub(info.ModTime()) > 7*24*time.Hour {
		return ""
	}
	notice, _ := files.Read(path, 1<<16)
	return string(notice)
}
