package rulescmd

import (
	"path/filepath"
	"strconv"

	"github.com/spf13/cobra"

	"bailiff/internal/cli/command"
	"bailiff/internal/policy/book"
	"bailiff/internal/rule"
	"bailiff/internal/rule/suggest"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/plain"
)

// suggestions is what `rules suggest --json` prints.
type suggestions struct {
	Proposals     []proposal  `json:"proposals"`
	Unenforceable []directive `json:"unenforceable"`
	site          book.Site
}

type directive struct {
	File     string `json:"file"`
	Line     int    `json:"line"`
	Sentence string `json:"sentence"`
}

type proposal struct {
	Rule string `json:"rule"`
	directive
	Added bool `json:"added"`

	rule   rule.Rule
	target string // the file whose block it goes in
}

func suggestCommand(env *command.Env) *cobra.Command {
	var yes, asJSON bool
	cmd := &cobra.Command{
		Use:   "suggest",
		Short: "Propose rules from what your instruction files already say",
		Long: "Read this project's instruction files, and propose a rule for each directive that one can express.\n" +
			"At a terminal it asks about each, and writes those that you accept. Elsewhere it only lists them, unless you give --yes.",
		Example: "  bailiff rules suggest\n  bailiff rules suggest --yes",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			found, err := suggestHere(env)
			if err != nil {
				return err
			}
			if !asJSON {
				return found.present(env, yes)
			}
			for i := range found.Proposals {
				if yes && err == nil {
					err = found.Proposals[i].add()
				}
			}
			if err != nil {
				return err
			}
			return env.JSON(found)
		},
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "add every proposal without asking")
	command.JSONFlag(cmd, &asJSON)
	return cmd
}

// Offer tells the user that rules could be made from this project's instruction files, if any could. With ask, it offers to make them.
func Offer(env *command.Env, ask bool) error {
	found, err := suggestHere(env)
	if err != nil || len(found.Proposals) == 0 {
		return err
	}
	count := plain.Count(len(found.Proposals), "rule")
	if !ask {
		env.Printf("\nThis project's instructions could be enforced by %s. See `bailiff rules suggest`.\n", count)
		return nil
	}
	env.Printf("\n")
	if wanted, err := env.Confirm("This project's instructions could be enforced by "+count+". Go through them now?", true); !wanted {
		return err
	}
	return found.present(env, false)
}

func suggestHere(env *command.Env) (*suggestions, error) {
	site, _, err := here(env)
	if err != nil {
		return nil, err
	}
	found := &suggestions{Proposals: []proposal{}, Unenforceable: []directive{}, site: site}
	known := map[string]bool{}
	for _, file := range site.Instructions() {
		folder := site
		folder.Project = filepath.Join(site.Project, file.Base)
		target := folder.Target()
		written, _ := rule.InBlocks("", book.Guard{Path: target}.Text())
		for _, r := range written {
			known[file.Base+" "+r.String()] = true
		}
		name, _ := files.Below(folder.Project, file.Path) // one outside the folder has none
		for _, d := range suggest.Read(book.Guard{Path: file.Path}.Text(), folder.Project, filepath.ToSlash(name)) {
			said := directive{File: file.Path, Line: d.Line, Sentence: d.Sentence}
			if len(d.Rules) == 0 {
				found.Unenforceable = append(found.Unenforceable, said)
			}
			for _, r := range d.Rules {
				if key := file.Base + " " + r.String(); !known[key] {
					known[key] = true
					found.Proposals = append(found.Proposals, proposal{Rule: r.String(), directive: said, rule: r, target: target})
				}
			}
		}
	}
	return found, nil
}

func (p *proposal) add() (err error) {
	p.Added, err = book.Add(p.target, false, p.rule)
	return err
}

// present shows each proposal beside its sentence, and adds those that are wanted.
func (s *suggestions) present(env *command.Env, yes bool) error {
	asks, added := !yes && command.IsTerminal(env.In), 0
	for _, p := range s.Proposals {
		env.Printf("%s  %s\n    %s\n    %s\n", s.where(p.directive), plain.Line(p.Sentence, 200), p.Rule, effectOf(p.rule))
		wanted, err := yes, error(nil)
		if asks {
			wanted, err = env.Confirm("    Add it to "+s.site.Show(p.target)+"?", true)
		}
		if wanted {
			err = p.add()
			added++
		}
		if err != nil {
			return err
		}
		env.Printf("\n")
	}
	s.printUnenforceable(env)
	switch {
	case len(s.Proposals) == 0:
		env.Printf("There is no new rule to propose for %s.\n", s.site.Project)
	case yes || asks:
		env.Printf("Added %s. `bailiff rules` lists them.\n", plain.Count(added, "rule"))
	default:
		env.Printf("Nothing was added. To add them all: bailiff rules suggest --yes\n")
	}
	return nil
}

// effectOf says what accepting a rule would do.
func effectOf(r rule.Rule) string {
	means := r.Kind.Spec().Means
	switch {
	case r.Kind == rule.BeforeStop:
		return "It sends the agent back, once, if it would " + means + "."
	case len(r.Patterns) == 0 && r.Kind == rule.NoCommit:
		means = "commit"
	case len(r.Patterns) == 0 && r.Kind == rule.NoPush:
		means = "push, or merge a pull request"
	}
	if r.Ask {
		return "It asks you first about a call that would " + means + "."
	}
	return "It stops a call that would " + means + "."
}

func (s *suggestions) printUnenforceable(env *command.Env) {
	const shown = 15
	if len(s.Unenforceable) == 0 {
		return
	}
	env.Printf("No rule was found for these, so they stay up to the agent:\n")
	for _, d := range s.Unenforceable[:min(len(s.Unenforceable), shown)] {
		env.Printf("  %s  %s\n", s.where(d), plain.Line(d.Sentence, 120))
	}
	if more := len(s.Unenforceable) - shown; more > 0 {
		env.Printf("  and %d more, which --json lists\n", more)
	}
	env.Printf("\n")
}

func (s *suggestions) where(d directive) string {
	return s.site.Show(d.File) + ":" + strconv.Itoa(d.Line)
}
